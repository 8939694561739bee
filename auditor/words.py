"""Names and counts as they read in an error message. The report uses them too, beside `report.phrases`."""

import difflib
import re
from collections.abc import Iterable
from decimal import Decimal

UNDEFINED = "–"
# Control characters, and the marks that would reverse the text around a value.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def short(text: str, limit: int = 44) -> str:
    """A user's name or value on one line. Both ends stay, as long names often differ only at the end."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    tail = limit // 3 - 1
    word = len(text) - 1 - text.rfind(" ", 0, len(text) - tail)
    tail = word if word <= limit // 2 else tail  # half a word could be either of two
    return f"{text[: limit - 1 - tail]}…{text[-tail:]}"


def quoted(text: str) -> str:
    return f"“{short(text, 70)}”"


def shape(text: str) -> str:
    """How a value is written, without telling what it is."""
    return quoted(re.sub(r"\d", "#", re.sub(r"[^\W\d]", "x", text)))


def without_values(message: str) -> str:
    """A library's error, up to where it may begin to quote the data."""
    return re.split(r"""[\n"]|(?<!\w)'|(?<!rror): """, message.strip(), maxsplit=1)[0].strip(" :.")[:300]


def listing(items: Iterable[str], most: int = 5, last: str = "and") -> str:
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}"


def comma_joined(items: Iterable[str]) -> str:
    """As the user would type them in one option."""
    return ",".join('"' + item.replace('"', '""') + '"' if {",", '"'} & set(item) else item for item in items)


def names(items: Iterable[str], most: int = 5) -> str:
    return listing(map(quoted, items), most)


def count(number: float | None) -> str:
    return UNDEFINED if number is None else f"{number:,.0f}"


def counted(number: float, singular: str, plural: str | None = None) -> str:
    return f"{count(number)} {singular if number == 1 else plural or singular + 's'}"


def agree(number: float, singular: str, plural: str) -> str:
    return singular if number == 1 else plural


def exact(value: float | None) -> str:
    """Every digit of a value that someone may type back in, such as a threshold."""
    if value is None:
        return UNDEFINED
    if value and not 1e-6 <= abs(value) < 1e16:
        return repr(float(value))
    return format(Decimal(repr(float(value) + 0.0)).normalize(), "f")


def nearest(word: str, choices: Iterable[str]) -> str:
    """A "Did you mean" sentence, or nothing when no choice is close."""
    by_key = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.strip().casefold(), by_key, n=1, cutoff=0.6)
    return f" Did you mean {quoted(by_key[close[0]])}?" if close else ""
