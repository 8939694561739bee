"""Rows that belong to the file and not to the data: empty ones, a repeated header, and a last row of totals."""

import re

import numpy as np

from auditor.arrays import Array, total_by_code
from auditor.reading.header import name_key
from auditor.reading.raw import RawColumn, RawTable

LEADING_COLUMNS = 5  # a heading or a total is told by these
_TOTALS = frozenset(word + end for word in ("total", "totals", "grand total", "sum") for end in ("", ":"))


def telling_words(column: str) -> list[str]:
    """The cells of a leading column that these rules react to."""
    return sorted({*_headings(column), *_TOTALS, column})


def _headings(column: str) -> frozenset[str]:
    """How the header has it, which may be without the number that tells two columns of one name apart."""
    return frozenset({name_key(column), name_key(re.sub(r" \(\d+\)$", "", column))})


def is_empty(table: RawTable) -> Array:
    empty = np.ones(len(table), bool)
    for column in table.columns:
        empty &= column.codes < 0
    return empty


def repeats_header(table: RawTable) -> Array:
    """Where two exports were joined, the second one's header is among the rows."""
    leading = [c for c in table.columns[:LEADING_COLUMNS] if c.is_text and not re.fullmatch(r"column \d+", c.name)]
    own_names = [column.among(_headings(column.name)) for column in leading]
    if len(leading) < 2 or not all(own.any() for own in own_names):
        return np.zeros(len(table), bool)
    hits = [column.spread(own, False) for column, own in zip(leading, own_names, strict=True)]
    found: Array = np.logical_and.reduce(hits)
    # A ticked box may hold its own name too, but then also in rows that are no header.
    return found & any((hit == found).all() for hit in hits)


def margin_words(column: RawColumn) -> Array:
    return column.among(_TOTALS | {"all", "overall"}) if column.is_text else np.zeros(len(column.values), bool)


def margin(column: RawColumn, cases: Array) -> str | None:
    """A value such as Total or All whose rows repeat the cases of all the others, as in a published table."""
    totals = total_by_code(column.codes, len(column.values), cases)
    found = np.flatnonzero(margin_words(column) & (2 * totals == cases.sum()))
    return column.texts[int(found[0])].as_py() if len(found) and len(column.values) > 2 else None


def totals_row(table: RawTable) -> int | None:
    """The position of the last row, if it alone starts with a word such as Total."""
    ends = np.where(is_empty(table), -1, table.merged.last_positions if table.merged else table.positions)
    if ends.max(initial=0) <= 0:
        return None
    last = int(ends.argmax())
    first = next((column for column in table.columns[:LEADING_COLUMNS] if column.codes[last] >= 0), None)
    if first is None or not first.is_text or not first.among(_TOTALS)[code := first.codes[last]]:
        return None
    return int(ends[last]) if total_by_code(first.codes, len(first.values), table.rows)[code] == 1 else None
