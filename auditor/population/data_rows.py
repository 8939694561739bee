"""The rows of a table that hold cases, and strict reading of the columns that the user named."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import furniture
from auditor.reading.column import Column
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.schema import Demand, Schema

# Amounts are squared, so one outside this range could not be summed.
SMALLEST, LARGEST = 1e-60, 1e60
MOST_CASES = 1e12  # in one row
_INFINITE = frozenset({"inf", "-inf", "+inf", "infinity", "-infinity"})


@dataclass(frozen=True)
class DataRows:
    table: RawTable
    schema: Schema
    at: Array  # where they are in the table
    cases: Array | None  # how many each stands for, if not one
    empty: int = 0  # these three count the rows that are left out
    headers: int = 0
    totals: int = 0

    @classmethod
    def of(cls, table: RawTable, schema: Schema, totals_row: int | None) -> "DataRows":
        kinds = furniture.is_empty(table), furniture.repeats_header(table), table.positions == totals_row
        at = np.flatnonzero(~np.logical_or.reduce(kinds))
        rows = cls(table, schema, at, None, *(round(table.rows[kind].sum()) for kind in kinds))
        cases = table.merged.amounts["cases"][at] if table.merged else None
        if not schema.spec.count:
            return replace(rows, cases=cases)
        counts = rows.amount(schema.spec.count, "--count", "is no count. Give a whole number", whole=True)
        rows.refuse(schema.spec.count, counts >= MOST_CASES, "--count", "is too large to count exactly")
        return replace(rows, at=at[counts > 0], cases=(counts if cases is None else cases)[counts > 0])

    def __len__(self) -> int:
        return len(self.at)

    @cached_property
    def sizes(self) -> Array:
        return np.ones(len(self)) if self.cases is None else self.cases

    def raw(self, name: str) -> RawColumn:
        column = self.table[name] if len(self) == len(self.table) else self.table[name].take(self.at)
        return self.schema.without_missing(replace(column, cases=self.cases))

    def read(self, name: str, must_be: Demand | None = None) -> Column:
        return self.schema.read(self.raw(name), must_be)

    def strict(self, name: str, must_be: Demand, option: str) -> Column:
        raw = self.raw(name)
        column = self.schema.read(raw, must_be)
        unreadable = column.stray.codes >= 0 if column.stray else np.zeros(len(self), bool)
        if column.infinite:
            unreadable |= raw.spread(raw.among(_INFINITE), False)
        expected = "a finite number" if must_be == "number" else "a date or a number"
        fix = "Mend it" + ", or mark it as absent with --missing" * (option in ("--score", "--time"))
        self.refuse(name, unreadable, option, f"is not {expected}. {fix}")
        return column

    def amount(self, name: str, option: str, fix: str, needed: Array | bool = True, whole: bool = False) -> Array:
        """A weight, a count or a cost. It is zero where it is not needed."""
        values = self.strict(name, "number", option).numbers
        self.refuse(name, needed & (values >= LARGEST), option, "is too large to add up. Rescale the column")
        valid = (values >= 0) & ((values == np.floor(values)) | (not whole))
        self.refuse(name, needed & ~valid, option, f"{fix} that is zero or more")
        return np.where(needed & (values >= SMALLEST), values, 0.0)

    def refuse(self, name: str, wrong: Array, option: str, fix: str) -> None:
        """Names the first of these rows."""
        if not wrong.any():
            return
        raw, at = self.table[name], self.at[wrong]
        code, rows = int(raw.codes[at[0]]), self.table.rows[at].sum()
        value = words.quoted(raw.texts[code].as_py()) if code >= 0 else "the empty cell"
        more = f" ({words.counted(rows, 'row')} in all)" if rows > 1 else ""
        place = self.table.locate(int(self.table.positions[at[0]]))
        raise InputError(f"{option} {words.quoted(name)}: {value} on {place}{more} {fix}.")
