"""Last touches to filled templates. They match only our own tags, as the user's text is escaped by then."""

import re

from markupsafe import Markup, escape

from auditor import words

# Drawings are made in these colours, each of which is also a variable in common.css.
COLOURS = {
    "accent": "#1b4f8a",
    "soft": "#6f93bd",
    "ink": "#1c2430",
    "muted": "#535d6a",
    "rule": "#c9cfd6",
    "faint": "#e3e7eb",
    "paper": "#ffffff",
}
_OPTION = re.compile(r"(?<![^\s(])--[a-z][a-z-]*[a-z]|\[{1,2}(?:expect|policy\.accept)\]{1,2}|\baudit\.toml")
_RIGHT_TO_LEFT = re.compile(r"<code.*?</code>|([\u0590-\u08ff])(?!\s*[\u0590-\u08ff])")
_DRAWING = re.compile(r"<svg .*?</svg>", re.DOTALL)
_TABLE = re.compile(r'<table class="[^"]*\bwide\b.*?</table>', re.DOTALL)


def code(text: str) -> Markup:
    """A sentence with its options in a fixed-width face."""
    escaped = text if isinstance(text, Markup) else escape(words.printable(text))
    return Markup(_OPTION.sub(r"<code>\g<0></code>", str(escaped)))


def drawing(kind: str, description: str, width: int, height: int, shapes: str) -> Markup:
    title = escape(words.printable(description))
    return Markup(f'<svg class="{kind}" role="img" viewBox="0 0 {width} {height}"><title>{title}</title>{shapes}</svg>')


def recoloured(html: str, colours: dict[str, str]) -> str:
    """`colours` has CSS values, by our names."""
    new = {COLOURS[name]: value for name, value in colours.items()}
    return _DRAWING.sub(lambda svg: re.sub("#[0-9a-f]{6}", lambda old: new.get(old[0], old[0]), svg[0]), html)


def with_labelled_cells(html: str) -> str:
    """On a phone each row of a wide table becomes a card, whose figures need their column's name."""

    def label(table: re.Match[str]) -> str:
        head, _, body = table[0].partition("</thead>")
        names = [re.sub("<[^>]*>", "", name) for name in re.findall(r"<th [^>]*>(.*?)</th>", head, re.DOTALL)]
        rows = []
        for row in body.split("<tr"):
            before, *cells = re.split(r"(?=<t[dh][ >])", row)
            rows.append(
                before + "".join(f'{c[:3]} data-label="{name}"{c[3:]}' for c, name in zip(cells, names, strict=False))
            )
        return f"{head}</thead>{'<tr'.join(rows)}"

    return _TABLE.sub(label, html)


def left_to_right(html: str) -> str:
    """A mark after each Arabic or Hebrew name, or the figures beside it would change places. Code is left as typed."""
    return _RIGHT_TO_LEFT.sub(lambda found: found[0] + "\u200e" * bool(found[1]), html)
