"""Each column's type: learned from the first values that are read, and applied to all later ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import dates, names, numbers
from auditor.reading.categories import MOST_MERGED, text_key
from auditor.reading.column import FEW_VALUES, Column
from auditor.reading.column_type import ColumnType, without_missing
from auditor.reading.raw import RawColumn, RawTable
from auditor.spec import Spec

MOST_STRAY = 0.10
# What an option needs its column to be. A time is a date or a number.
Demand = Literal["number", "time", "text"]
Convention = TypeVar("Convention")


@dataclass(frozen=True)
class Schema:
    """What a column leaves open is settled by the user's options, and then by the table's other columns."""

    table: RawTable
    spec: Spec
    types: dict[tuple[str, Demand | None], ColumnType] = field(default_factory=dict)
    # A column that an option names is asked for by several rules in turn.
    _last_read: dict[tuple[str, Demand | None], tuple[Array, Column]] = field(default_factory=dict, init=False)

    def read(self, raw: RawColumn, must_be: Demand | None = None) -> Column:
        """With `must_be`, all that is not of that kind is stray text, however much of it there is."""
        codes, column = self._last_read.get((raw.name, must_be), (None, None))
        if column is None or codes is not raw.codes or column.cases is not raw.cases:
            column = self._typed(raw, must_be)
            self._last_read[raw.name, must_be] = raw.codes, column
        return column

    def _typed(self, raw: RawColumn, must_be: Demand | None) -> Column:
        if must_be in ("number", "time"):
            raw = self.without_missing(raw).coded
        if known := self.types.get((raw.name, must_be)):
            return known.read(raw)
        learned, column = self._learn_scale(raw, must_be) or self._learn_text(raw)
        text = column.stray if column.is_ordered else column
        if text and learned.spellings is not None:
            learned = replace(learned, spellings={text_key(name): name for name in text.values})
        self.types[raw.name, must_be] = learned
        return column

    @cached_property
    def for_all_rows(self) -> "Schema":
        """A second schema, for reading the rows that are left out without learning from them."""
        return Schema(self.table, self.spec)

    def without_missing(self, raw: RawColumn) -> RawColumn:
        return without_missing(raw, tuple(self.spec.missing))

    def _learn_text(self, raw: RawColumn) -> tuple[ColumnType, Column]:
        text = ColumnType("text", tuple(self.spec.missing), spellings={} if len(raw.values) <= MOST_MERGED else None)
        return text, text.read(raw)

    def _learn_scale(self, raw: RawColumn, must_be: Demand | None) -> tuple[ColumnType, Column] | None:
        """None for text."""
        number = ColumnType("number", tuple(self.spec.missing))
        if not raw.is_text:
            return number, number.read(raw)
        if must_be == "text" or raw.stored is not None:
            return None
        given = self.without_missing(raw)
        values = numbers.plain_numbers(given.values) if len(given.values) else None
        if values is not None and self._decimal_mark(given) == ".":  # so there is no placeholder, date or sign to seek
            return (number, number.column(given, values)) if must_be or not _are_codes(given, values) else None
        stated = number.stated(raw)
        if not len(stated.values):
            several_placeholders = len(given.values) > 1
            return None if several_placeholders and not must_be else (number, number.read(raw))
        spelled = dates.periods_as_dates(stated.values[:200]) if must_be == "time" else stated.values
        if must_be != "number" and dates.look_like_dates(spelled):
            dayfirst = self._dayfirst(stated) if dates.has_day_order(stated.values) else None
            values, latest_year = dates.parse_dates(stated.values, bool(dayfirst))
            scale = replace(number, kind="date", dayfirst=dayfirst, latest_year=latest_year)
        elif must_be or 2 * numbers.matches(stated.values[:200], r"\d").sum() >= len(stated.values[:200]):
            mark = self._decimal_mark(stated)
            values, plain = numbers.parse_numbers(stated.values, mark)
            if not must_be and _are_codes(stated, values):
                return None
            percent = np.zeros(len(values), bool) if plain else numbers.matches(stated.values, "%$")
            unsigned = bool(percent.any() and 1 < np.nanmax(np.abs(values[~percent]), initial=0) <= 100)
            decimal = None if plain and mark == "." else mark
            scale = replace(number, decimal=decimal, in_percent=bool(percent.any()), unsigned_percent=unsigned)
            values = scale.scaled(stated.values, values)
        else:
            return None
        column = scale.column(stated, values)
        return (scale, column) if must_be or _mostly_read(column) else None

    def _decimal_mark(self, raw: RawColumn) -> numbers.Mark:
        proved, doubtful = numbers.marks_used(raw.values)
        if mark := self.spec.decimal or proved:
            return mark
        if doubtful is None:
            return "."
        if self._file_mark:
            return self._file_mark
        separator = self.table.separator
        is_whole = raw.name == self.spec.count and "." in doubtful  # so 1.000 is more likely a thousand
        if is_whole or separator == ";" or (separator in ("\t", "|") and "," in doubtful):
            raise self._ambiguous(raw, doubtful, "has either decimals or thousands", "--decimal . or --decimal ,")
        return "."

    def _dayfirst(self, raw: RawColumn) -> bool:
        proved, doubtful = dates.order_used(raw.values)
        known = next((order for order in (self.spec.dayfirst, proved) if order is not None), None)
        if known is None and doubtful is not None:
            known = self._file_dayfirst
            if known is None:
                raise self._ambiguous(
                    raw, doubtful, "has either the day or the month first", "--dayfirst or --monthfirst"
                )
        return bool(known)

    def _ambiguous(self, raw: RawColumn, value: str, doubt: str, options: str) -> InputError:
        seen = self.table[raw.name]
        code = seen.values.index(value).as_py()
        place = f" on {self.table.locate(self.table.positions[np.argmax(seen.codes == code)])}" if code >= 0 else ""
        return InputError(
            f"A value in {words.quoted(raw.name)}{place}, written like {words.shape(value)}, {doubt}, "
            f"and nothing in the file shows which. Settle it with {options}"
        )

    @cached_property
    def _file_mark(self) -> numbers.Mark | None:
        return _agreed(numbers.marks_used(raw.values)[0] for raw in self.table.columns if raw.is_text)

    @cached_property
    def _file_dayfirst(self) -> bool | None:
        return _agreed(dates.order_used(raw.values)[0] for raw in self.table.columns if raw.is_text)


def _agreed(evidence: Iterable[Convention | None]) -> Convention | None:
    found = {item for item in evidence if item is not None}
    return found.pop() if len(found) == 1 else None


def _are_codes(raw: RawColumn, values: Array) -> bool:
    if np.isnan(values).all() or numbers.are_codes(raw.values, values):
        return True
    return names.names_a_diagnosis(raw.name) and len(np.unique(values)) < len(values)  # 250.1 and 250.10 are two


def _mostly_read(column: Column) -> bool:
    """Whether the text among the values is a blemish, and not the rest of a set of codes such as 3+ or V57."""
    if column.stray is None:
        return True
    strays = column.stray.values
    coded = len(strays) > 3 and sum(text[0].isalpha() and text[1:2].isdigit() for text in strays) > len(strays) / 2
    share = column.stray.present / (len(column.codes) if column.cases is None else column.cases.sum())
    few_words = len(strays) <= 3 and len(column.values) > 30 and share <= 0.5
    return not coded and (len(column.values) > FEW_VALUES or share <= 0.01) and (share <= MOST_STRAY or few_words)
