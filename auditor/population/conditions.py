"""The user's conditions on a column's values, such as age<18 or status=died,hospice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np
import pyarrow as pa

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.data_rows import DataRows
from auditor.population.groups import MISSING_GROUP
from auditor.reading import dates, numbers
from auditor.reading.categories import text_key
from auditor.reading.column import OPPOSITES, PLACEHOLDERS, Column
from auditor.reading.header import match_column, name_key
from auditor.reading.raw import RawColumn
from auditor.spec.fields import comma_separated

Operator = Literal["=", "!=", "<", "<=", ">", ">="]
_OPERATOR = re.compile("==|!=|<=|>=|=|<|>")


@dataclass(frozen=True)
class Condition:
    column: str
    operator: Operator
    values: tuple[str, ...]
    option: str  # as the user gave it, for errors

    @classmethod
    def parse(cls, rule: str, columns: Sequence[str], option: str) -> "Condition":
        """A column's name and a value may hold such signs too, so the table's names tell where the operator is."""
        if not (sign := _operator_after(rule, columns) or _OPERATOR.search(rule)):
            raise InputError(f"{option} {words.quoted(rule)} is no rule. Write one as status=died,hospice or age<18.")
        column = match_column(rule[: sign.start()].strip(), columns, option)
        operator, rest = cast(Operator, sign[0].replace("==", "=")), rule[sign.end() :].strip()
        values = (comma_separated(rest) or [""]) if operator in ("=", "!=") else [rest]
        return cls(column, operator, tuple(dict.fromkeys(values)), f"{option} {words.quoted(rule)}")

    @property
    def is_limit(self) -> bool:
        return self.operator not in ("=", "!=")

    def holds(self, rows: DataRows) -> Array:
        """A missing value is beyond no limit."""
        if not self.is_limit:
            return np.asarray((self.matched(rows) >= 0) == (self.operator == "="))
        column = rows.read(self.column, "time")
        if not len(column.values):
            return np.zeros(len(rows), bool)
        (start,), (end,) = self.spans(column)
        if np.isnan(start):
            example = "a date, written as 2024-12-31" if column.kind == "date" else "a plain number"
            raise InputError(f"{self.option} needs {example}, as {words.quoted(self.column)} holds {column.kind}s.")
        edge = start if self.operator in ("<", ">=") else end
        return np.asarray(column.numbers < edge if "<" in self.operator else column.numbers >= edge)

    def matched(self, rows: DataRows) -> Array:
        """For each row, which of the values it has, or -1."""
        column, raw = rows.read(self.column), rows.raw(self.column)
        meant = replace(self, values=tuple(_as_stored(value, column, raw) for value in self.values))
        keys = {text_key(value): at for at, value in enumerate(meant.values)}
        found, text = np.full(len(rows), -1), column.stray if column.is_ordered else column
        if column.is_ordered:
            of_value = np.full(len(column.values) + 1, -1)
            for at, (first, after) in enumerate(np.searchsorted(column.values, meant.spans(column)).T):
                of_value[first:after] = at
            found = of_value[column.codes]
        if raw.stored is not None:  # what is a label is not also a code
            labels = set(map(text_key, raw.texts.to_pylist()))
            codes = {key: at for key, at in keys.items() if key not in labels}
            found = raw.spread(_positions(raw.stored.to_pylist(), codes), -1)
        if text:
            found = np.where((by_text := np.append(_positions(text.values, keys), -1)[text.codes]) >= 0, by_text, found)
        no_value = {
            "",
            MISSING_GROUP,
            *map(text_key, rows.schema.spec.missing),
            *(PLACEHOLDERS if column.is_ordered else ()),
        }
        if gaps := [at for key, at in keys.items() if key in no_value]:
            found[column.missing & (text.missing if text else True)] = gaps[0]
        return found

    def spans(self, column: Column) -> Array:
        """Where each value starts on the column's scale, and where the next does: a date is a whole day. Or NaN."""
        texts = pa.array(self.values, pa.string())
        if column.kind == "date":
            starts = dates.parse_dates(texts, dayfirst=False)[0]
            starts[~numbers.matches(texts, r"^\d{4}-\d\d?-\d\d?")] = np.nan
            days = ~numbers.matches(texts, ":")
        else:
            starts, days = numbers.parse_numbers(texts, ".")[0], np.zeros(len(texts), bool)
        return np.array([starts, np.where(days, starts + 1, np.nextafter(starts, np.inf))])


def _as_stored(value: str, column: Column, raw: RawColumn) -> str:
    """A label on a scale as its code, and 1 or "true" as the column's own word for yes."""
    own = {text_key(column.spell(code)) for code in range(len(column.values))} if len(column.values) <= 2 else set()
    for same in (OPPOSITES.keys(), OPPOSITES.values()):
        if text_key(value) in same and text_key(value) not in own and own.intersection(same) and raw.stored is None:
            return min(own.intersection(same))
    return raw.marks.get(value.lower(), value)


def _positions(texts: Sequence[str] | Array, keys: dict[str, int]) -> Array:
    return np.array([keys.get(text_key(text), -1) for text in texts], np.intp)


def names_a_column(rule: str, columns: Sequence[str]) -> bool:
    return _operator_after(rule, columns) is not None


def _operator_after(rule: str, columns: Sequence[str]) -> re.Match[str] | None:
    keys = set(map(name_key, columns))
    return next((sign for sign in _OPERATOR.finditer(rule) if name_key(rule[: sign.start()]) in keys), None)
