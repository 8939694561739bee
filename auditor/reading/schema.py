"""Giving each column its type."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import dates, names, numbers
from auditor.reading.column import FEW_VALUES, OPPOSITES, PLACEHOLDERS, Column
from auditor.reading.raw import RawColumn, RawTable
from auditor.results.data import Kind
from auditor.spec import Spec

MOST_STRAY = 0.10
# Above this the values are identifiers or prose, where letter case may tell two apart.
_MOST_CATEGORIES_MERGED = 5_000
Convention = TypeVar("Convention")


def text_key(text: str) -> str:
    """Spellings with one key are one category."""
    key = unicodedata.normalize("NFKC", " ".join(_unquoted(text).split())).casefold()
    return key[:-1] if key.endswith(".") and key[-3:-1].isalpha() and len(key) > 2 else key


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' and text.count('"') == 2 else text


@dataclass(frozen=True)
class Parser:
    """What a column leaves open is settled by the user's options, and then by the file's other columns."""

    table: RawTable
    spec: Spec

    def parse(self, cells: RawColumn, must_be: Kind | None = None) -> Column:
        """With `must_be`, all that is not of that kind is stray text, however much of it there is."""
        cells = self.without_missing(cells)
        if not cells.is_text:
            return Column.of_numbers(cells.name, "number", cells.codes, cells.values.to_numpy())
        stated = cells.without(cells.among(PLACEHOLDERS))
        if not len(stated.values):
            return text_column(cells) if len(cells.values) > 1 and not must_be else text_column(stated)
        if must_be != "number" and dates.look_like_dates(stated.values):
            dayfirst = self._dayfirst(stated)
            column = _with_strays(stated, "date", dates.parse_dates(stated.values, dayfirst))
            if dates.has_day_order(stated.values):
                column = replace(column, notation="day-first dates" if dayfirst else "month-first dates")
            return column if must_be or _mostly_read(column) else text_column(cells)
        if not must_be and 2 * numbers.matches(stated.values[:200], r"\d").sum() < len(stated.values[:200]):
            return text_column(cells)
        mark = self._decimal_mark(stated)
        values, plain = numbers.parse_numbers(stated.values, mark)
        if not must_be and (np.isnan(values).all() or numbers.are_codes(stated.values, values)):
            return text_column(cells)
        if not must_be and names.names_a_diagnosis(cells.name) and len(np.unique(values)) < len(values):
            return text_column(cells)  # 250.1 and 250.10 are two codes
        percent = np.zeros(len(values), bool) if plain else numbers.matches(stated.values, "%$")
        if percent.any() and 1 < np.nanmax(np.abs(values[~percent]), initial=0) <= 100:  # 20 beside 20% lost its sign
            values[~percent] /= 100
        column = _with_strays(stated, "number", values)
        if not plain:
            column = replace(
                column, in_percent=bool(percent.any()), notation="a decimal comma" if mark == "," else "a decimal point"
            )
        return column if must_be or _mostly_read(column) else text_column(cells)

    def without_missing(self, cells: RawColumn) -> RawColumn:
        if not self.spec.missing:
            return cells
        tokens = frozenset(token.strip().lower() for token in self.spec.missing)
        whole = frozenset(f"{token}.0" for token in tokens)
        return cells.without(cells.among(tokens | whole))

    def _decimal_mark(self, cells: RawColumn) -> numbers.Mark:
        proved, doubtful = numbers.marks_used(cells.values)
        if mark := self.spec.decimal or proved:
            return mark
        if doubtful is None:
            return "."
        if self._file_mark:
            return self._file_mark
        separator = self.table.separator
        if separator == ";" or (separator in ("\t", "|") and "," in doubtful):
            raise self._ambiguous(cells, doubtful, "has either decimals or thousands", "--decimal . or --decimal ,")
        return "."

    def _dayfirst(self, cells: RawColumn) -> bool:
        proved, doubtful = dates.order_used(cells.values)
        known = next((order for order in (self.spec.dayfirst, proved) if order is not None), None)
        if known is None and doubtful is not None:
            known = self._file_dayfirst
            if known is None:
                raise self._ambiguous(
                    cells, doubtful, "has either the day or the month first", "--dayfirst or --monthfirst"
                )
        return bool(known)

    def _ambiguous(self, cells: RawColumn, value: str, doubt: str, options: str) -> InputError:
        whole = next(column for column in self.table.columns if column.name == cells.name)
        row = int(np.argmax(whole.codes == whole.values.index(value).as_py()))
        return InputError(
            f"{words.quoted(value)} in {words.quoted(cells.name)} ({self.table.locate(row)}) {doubt}, "
            f"and nothing in the file shows which. Settle it with {options}"
        )

    @cached_property
    def _file_mark(self) -> numbers.Mark | None:
        return _agreed(numbers.marks_used(cells.values)[0] for cells in self.table.columns if cells.is_text)

    @cached_property
    def _file_dayfirst(self) -> bool | None:
        return _agreed(dates.order_used(cells.values)[0] for cells in self.table.columns if cells.is_text)


def _agreed(evidence: Iterable[Convention | None]) -> Convention | None:
    found = {item for item in evidence if item is not None}
    return found.pop() if len(found) == 1 else None


def _with_strays(cells: RawColumn, kind: Kind, values: Array) -> Column:
    column = Column.of_numbers(cells.name, kind, cells.codes, values)
    unread = np.isnan(values)
    return replace(column, stray=text_column(cells.without(~unread))) if unread.any() else column


def _mostly_read(column: Column) -> bool:
    """Whether the text among the values is a blemish, and not the rest of a set of codes such as 3+ or V57."""
    if column.stray is None:
        return True
    strays = column.stray.values
    coded = len(strays) > 3 and sum(text[0].isalpha() and text[1:2].isdigit() for text in strays) > len(strays) / 2
    share = column.stray.present / len(column.codes)
    few_words = len(strays) <= 3 and len(column.values) > 30 and share <= 0.5
    return not coded and (len(column.values) > FEW_VALUES or share <= 0.01) and (share <= MOST_STRAY or few_words)


def text_column(cells: RawColumn) -> Column:
    """Spellings that differ only in case, spacing or a final full stop are one category, named by the commonest."""
    texts: list[str] = cells.texts.to_pylist()
    keys = list(map(text_key, texts)) if len(texts) <= _MOST_CATEGORIES_MERGED else texts
    categories = {key: code for code, key in enumerate(sorted(set(keys)))}
    category = np.array([categories[key] for key in keys], np.int32)
    rows = cells.rows_per_value
    values, commonest = np.empty(len(categories), object), np.zeros(len(categories), np.int64)
    for at in sorted(range(len(texts)), key=lambda at: (-rows[at], texts[at]), reverse=True):
        values[category[at]], commonest[category[at]] = unicodedata.normalize("NFC", _unquoted(texts[at])), rows[at]
    is_pair = any(set(categories) == set(pair) for pair in OPPOSITES.items()) if len(categories) == 2 else False
    kind: Kind = "boolean" if is_pair else "text" if texts else "empty"
    return Column(cells.name, kind, cells.spread(category, -1), values, respelled=int(rows.sum() - commonest.sum()))
