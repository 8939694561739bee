"""A table as its source spells it, before any value has a type."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import limits


@dataclass(frozen=True)
class RawColumn:
    """One column as its distinct values, so that each is parsed once. Code -1 is an empty cell."""

    name: str
    codes: Array
    values: pa.Array  # trimmed text, or float64 where the source had numbers already

    @classmethod
    def of(cls, name: str, array: pa.Array | pa.ChunkedArray) -> "RawColumn":
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        encoded = array.dictionary_encode()
        codes, values = encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary
        if pa.types.is_floating(values.type):
            empty = pc.is_nan(values)
        else:
            values = pc.utf8_trim(pc.utf8_trim_whitespace(values.cast(pa.string())), "\0\u200b\ufeff")
            empty = pc.equal(values, "")
            if (pc.max(pc.utf8_length(values)).as_py() or 0) > limits.CELL_CHARACTERS:
                raise InputError(
                    f"A cell in {words.quoted(name)} is longer than the limit of "
                    f"{limits.CELL_CHARACTERS:,} characters. Look for an unclosed quote, or drop the column."
                )
        return cls(name, codes, values).without(empty.to_numpy(zero_copy_only=False))

    @property
    def is_text(self) -> bool:
        return not pa.types.is_floating(self.values.type)

    @property
    def texts(self) -> pa.Array:
        return self.values.cast(pa.string())

    @property
    def rows_per_value(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def among(self, tokens: frozenset[str]) -> Array:
        """Which values are one of these lower-case tokens."""
        found = pc.is_in(pc.utf8_lower(self.texts), pa.array(sorted(tokens), pa.string()))
        return np.asarray(found.to_numpy(zero_copy_only=False))

    def without(self, dropped: Array) -> "RawColumn":
        """The same column with these values emptied."""
        if not dropped.any():
            return self
        renumbered = np.append(np.where(dropped, -1, np.cumsum(~dropped) - 1), -1).astype(np.int32)
        return RawColumn(self.name, renumbered[self.codes], self.values.filter(pa.array(~dropped)))

    def take(self, rows: Array) -> "RawColumn":
        if len(rows) == len(self.codes):
            return self
        taken = RawColumn(self.name, self.codes[rows], self.values)
        return taken.without(taken.rows_per_value == 0)

    def spread(self, per_value: Array, empty: object) -> Array:
        """One entry a row, from one entry a value."""
        return np.append(per_value, np.array([empty], dtype=per_value.dtype))[self.codes]


def as_texts(values: list[object]) -> pa.Array:
    if not set(map(type, values)) <= {str, type(None)}:
        values = [None if value is None else str(value) for value in values]
    return pa.array(values, pa.string())


def encoded_columns(names: list[str], arrays: list[Any]) -> list[RawColumn]:
    """Empties `arrays`, so that each column's text is freed once it is encoded."""

    def encode(at: int) -> RawColumn:
        array, arrays[at] = arrays[at], None
        return RawColumn.of(names[at], array)

    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:  # more threads would mostly add memory
        return list(pool.map(encode, range(len(names))))


@dataclass(frozen=True)
class RawTable:
    columns: list[RawColumn]
    notes: list[str]  # how the source was read, for the report
    loader: str | None = None  # a pandas call that reads the same table from `{path}`
    separator: str | None = None
    locate: Callable[[int], str] = field(default=lambda row: f"row {row + 1:,}")

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0
