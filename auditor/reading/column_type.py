"""How one column is written. Once that is known, any part of the column reads alike, whoever fetched it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Array
from auditor.reading import dates, frames, numbers
from auditor.reading.categories import text_column, text_key
from auditor.reading.column import PLACEHOLDERS, Column
from auditor.reading.raw import RawColumn


def without_missing(raw: RawColumn, missing: tuple[str, ...]) -> RawColumn:
    missing = tuple(raw.marks.get(token.strip().lower(), token) for token in missing)
    tokens = frozenset(token.strip().lower() + zeros for token in missing for zeros in ("", ".0", ".00"))
    return raw.without(raw.among(tokens)) if tokens else raw


@dataclass(frozen=True)
class ColumnType:
    kind: Literal["number", "date", "text"]
    missing: tuple[str, ...] = ()  # the user's tokens
    decimal: numbers.Mark | None = None  # None where every number is plain
    in_percent: bool = False
    unsigned_percent: bool = False  # 20 beside 20% has lost its sign
    dayfirst: bool | None = None  # None where no date could be read either way
    latest_year: int | None = None  # for years of two digits
    spellings: Mapping[str, str] | None = field(default_factory=dict)  # see `text_column`
    singled_out: tuple[str, ...] = ()  # keys of text; see `numbers`

    @property
    def missing_numbers(self) -> list[float]:
        """Among numbers, a token is missing however it is written."""
        if not self.missing:
            return []
        values = numbers.parse_numbers(pa.array([token.strip() for token in self.missing], pa.string()), ".")[0]
        return values[np.isfinite(values)].tolist() if self.kind == "number" else []

    def stated(self, raw: RawColumn) -> RawColumn:
        """Without the values that mean "no value"."""
        raw = without_missing(raw, self.missing)
        return raw.without(raw.among(PLACEHOLDERS)) if self.kind != "text" and raw.is_text else raw

    def read(self, raw: RawColumn) -> Column:
        raw = self.stated(raw)
        return text_column(raw, self.spellings) if self.kind == "text" else self.column(raw, self._values(raw))

    def column(self, raw: RawColumn, values: Array) -> Column:
        """From one number for each of the raw values. What gave none is stray text."""
        unread, values = np.isnan(values), np.where(np.isin(values, self.missing_numbers), np.nan, values)
        stray = text_column(raw.without(~unread), self.spellings) if unread.any() else None
        return replace(Column.of_numbers(raw.name, self.kind, raw.codes, values), stray=stray, cases=raw.cases)

    def numbers(self, array: pa.Array) -> Array:
        """For a block of a stream: each cell's number, or NaN. Text is 0, unless it is missing or singled out."""
        if self.kind == "text":
            raw = self.stated(RawColumn.of("", frames.plain(pa.chunked_array([array]))))
            wanted = set(self.singled_out)
            return raw.spread(
                np.array([np.nan if text_key(t) in wanted else 0.0 for t in raw.texts.to_pylist()]), np.nan
            )
        if self.kind == "number" and self.decimal is None and pa.types.is_string(array.type):
            with suppress(pa.ArrowInvalid):  # some cell is not plain, so the block takes the long way
                may_have_gaps = (pc.min(pc.binary_length(array)).as_py() or 0) <= len("NA")
                cells = pc.if_else(pc.is_in(array, pa.array(["", "NA"])), None, array) if may_have_gaps else array
                values = cells.cast(pa.float64())
                return np.asarray(values.to_numpy(zero_copy_only=False))
        return self.read(RawColumn.of("", frames.plain(pa.chunked_array([array])))).numbers

    def scaled(self, texts: pa.Array, values: Array) -> Array:
        return np.where(numbers.matches(texts, "%$"), values, values / 100) if self.unsigned_percent else values

    def _values(self, raw: RawColumn) -> Array:
        if not raw.is_text:
            return np.asarray(raw.values.to_numpy())
        if self.kind == "date":
            return dates.parse_dates(raw.values, bool(self.dayfirst), self.latest_year)[0]
        return self.scaled(raw.values, numbers.parse_numbers(raw.values, self.decimal or ".")[0])
