"""Writes measured tables into the manual, so that no figure is copied by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def write(page: str | Path, name: str, markdown: str) -> None:
    """Print `markdown`, and put it between `<!-- name -->` and `<!-- /name -->` in `page`, a path from docs/."""
    print(markdown, end="\n\n", flush=True)  # first, so that a missing marker does not lose a long measurement
    path = DOCS / page
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    text = path.read_text(encoding="utf-8")
    if text.count(start) != 1 or text.count(end) != 1 or text.index(end) < text.index(start):
        raise ValueError(f"{path} must hold {start} and then {end}, once each.")
    before, after = text[: text.index(start)], text[text.index(end) :]
    path.write_text(f"{before}{start}\n\n{markdown.strip()}\n\n{after}", encoding="utf-8")
