"""The rows of a table that hold cases, and strict reading of the columns that the user named."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.people import People
from auditor.population.roles import repeats_a_subject
from auditor.reading import furniture, names
from auditor.reading.categories import text_key
from auditor.reading.column import OPPOSITES, PLACEHOLDERS, Column
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.schema import Demand, Schema
from auditor.results.basics import SMALLEST_SHOWN

# Amounts are squared, so one outside this range could not be summed.
SMALLEST, LARGEST = 1e-60, 1e60
MOST_CASES = 1e12  # in one row
_INFINITE = frozenset({"inf", "-inf", "+inf", "infinity", "-infinity"})
_NOBODYS = {*PLACEHOLDERS, *OPPOSITES, *OPPOSITES.values(), *_INFINITE, "-1"}  # values that can point to no one


@dataclass(frozen=True)
class DataRows:
    table: RawTable
    schema: Schema
    at: Array  # where they are in the table
    cases: Array | None  # how many each stands for, if not one
    empty: int = 0  # these three count the rows that are left out
    headers: int = 0
    totals: int = 0
    everyone: "DataRows | None" = None  # with --exclude: the rows before it, and for each the rule that took it, or -1
    excluded_by: Array | None = None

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
        return replace(rows, cases=counts if cases is None else cases).take(counts > 0)

    def __len__(self) -> int:
        return len(self.at)

    def take(self, chosen: Array) -> "DataRows":
        return replace(self, at=self.at[chosen], cases=None if self.cases is None else self.cases[chosen])

    @cached_property
    def sizes(self) -> Array:
        return np.ones(len(self)) if self.cases is None else self.cases

    def raw(self, name: str) -> RawColumn:
        column = self.table[name] if len(self) == len(self.table) else self.table[name].take(self.at)
        return self.schema.without_missing(replace(column, cases=self.cases))

    def read(self, name: str, must_be: Demand | None = None) -> Column:
        return self.schema.read(self.raw(name), must_be)

    def unreadable(self, column: Column) -> Array:
        """The rows with text or an infinity in place of a number or a date."""
        found = ~column.stray.missing if column.stray else np.zeros(len(self), bool)
        if column.infinite:
            raw = self.raw(column.name)
            found |= raw.spread(raw.among(_INFINITE), False)
        return found

    def strict(self, name: str, must_be: Demand, option: str) -> Column:
        column = self.read(name, must_be)
        unreadable = self.unreadable(column)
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
        value = "the empty cell"
        if code >= 0:
            text = raw.texts[code].as_py()
            is_shared = self.shared(name, {text: self.sizes[raw.codes[self.at] == code].sum()})
            value = words.quoted(text) if is_shared else f"the value like {words.shape(text)}"
        is_whole = self.table.merged or len(self.table) > self.table.positions[-1]  # and no sample
        more = f" ({words.counted(rows, 'row')} in all)" if rows > 1 and is_whole else ""
        place = self.table.locate(int(self.table.positions[at[0]]))
        raise InputError(f"{option} {words.quoted(name)}: {value} on {place}{more} {fix}.")

    def listed(self, name: str, rows: dict[str, int]) -> str:
        """A column's values with their rows, for an error message."""
        shared = self.shared(name, rows)
        parts = [f"{words.quoted(text)} ({words.counted(rows[text], 'row')})" for text in shared[:11]]
        parts += [f"{len(shared) - 11:,} more"] * (len(shared) > 11)
        if rare := rows.keys() - shared:
            raw = self.raw(name)
            first = self.at[raw.spread(np.isin(raw.texts.to_pylist(), [*rare]), False).argmax()]
            place = self.table.locate(int(self.table.positions[first]))
            parts.append(f"{words.counted(len(rare), 'value')} of too few people to name (see {place})")
        return words.listing(parts, 13)

    def shared(self, name: str, rows: Mapping[str, float]) -> list[str]:
        """Those of a column's values that an error may name. It can come before the roles of the columns are known."""
        table, spec = self.schema.table, self.schema.spec
        raw, too_few = table[name], set()
        for key in table.columns:
            is_key = names.names_a_key(key.name) or names.names_a_full_name(key.name)
            is_key &= not names.names_a_place(key.name)
            if key.name == spec.id or (is_key and repeats_a_subject(self.schema.read(key, "text"), None)):
                people = People.of(table.rows, key.codes).by(raw.codes, len(raw.values))
                enough = set(map(text_key, raw.texts.filter(pa.array(people >= SMALLEST_SHOWN)).to_pylist()))
                too_few |= {text for text in rows if text_key(text) not in enough}
        return [
            text
            for text, count in rows.items()
            if text_key(text) in _NOBODYS or (count >= SMALLEST_SHOWN and text not in too_few)
        ]
