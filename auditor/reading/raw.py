"""A table as its source spells it, before any value has a type."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Array, total_by_code
from auditor.errors import InputError
from auditor.reading import limits


@dataclass(frozen=True)
class RawColumn:
    """One column as its distinct values, so that each is parsed once. Code -1 is an empty cell."""

    name: str
    codes: Array
    values: pa.Array  # trimmed text, or float64 where the source had numbers already
    cases: Array | None = None  # how many each row stands for, if not one
    stored: pa.Array | None = None  # where `values` are a file's value labels: the codes behind them, as text
    marks: Mapping[str, str] = field(default_factory=dict)  # on a scale with a few labels: their codes, by lower case
    written: pa.Array | None = None  # the values untrimmed and in their own type, where that differs

    @classmethod
    def of(cls, name: str, array: pa.Array | pa.ChunkedArray) -> "RawColumn":
        encoded = array.dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):  # its chunks share one dictionary, so only their codes are copied
            encoded = encoded.combine_chunks()
        codes, values = encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary
        if pa.types.is_floating(values.type):
            empty = pc.is_nan(values)
        else:
            values = _trimmed(values.cast(pa.string()))
            empty = pc.equal(values, "")
            limits.check_cells(name, values)
        written = None if pa.types.is_floating(values.type) or values.equals(encoded.dictionary) else encoded.dictionary
        return cls(name, codes, values, written=written).without(empty.to_numpy(zero_copy_only=False))

    @property
    def is_text(self) -> bool:
        return not pa.types.is_floating(self.values.type)

    @property
    def texts(self) -> pa.Array:
        return self.values.cast(pa.string())

    @property
    def rows_per_value(self) -> Array:
        return total_by_code(self.codes, len(self.values), self.cases)

    def among(self, tokens: frozenset[str]) -> Array:
        """Which values are one of these lower-case tokens, or have one as their code."""
        found = pc.is_in(pc.utf8_lower(self.texts), pa.array(sorted(tokens), pa.string()))
        by_text: Array = found.to_numpy(zero_copy_only=False)
        return by_text if self.stored is None else by_text | self.coded.among(tokens)

    @property
    def coded(self) -> "RawColumn":
        """Without value labels."""
        return self if self.stored is None else replace(self, values=self.stored, stored=None)

    def without(self, dropped: Array) -> "RawColumn":
        """The same column with these values emptied."""
        if not dropped.any():
            return self
        renumbered = np.append(np.where(dropped, -1, np.cumsum(~dropped) - 1), -1).astype(np.int32)
        kept = pa.array(~dropped)
        stored, written = (None if values is None else values.filter(kept) for values in (self.stored, self.written))
        return replace(
            self, codes=renumbered[self.codes], values=self.values.filter(kept), stored=stored, written=written
        )

    def take(self, rows: Array) -> "RawColumn":
        """Without the values that only other rows hold, so that a footer cannot change a type."""
        taken = replace(self, codes=self.codes[rows], cases=None if self.cases is None else self.cases[rows])
        return taken.without(total_by_code(taken.codes, len(self.values)) == 0)

    def spread(self, per_value: Array, empty: object) -> Array:
        """One entry a row, from one entry a value."""
        return np.append(per_value, np.array([empty], dtype=per_value.dtype))[self.codes]


def _trimmed(texts: pa.Array) -> pa.Array:
    characters = np.frombuffer(texts.buffers()[2] or b"", np.int8)  # signed, so all that is not ASCII is negative
    if characters.min(initial=127) > ord(" "):
        return texts
    return pc.utf8_trim(pc.utf8_trim_whitespace(texts), "\0\u200b\ufeff")


def as_texts(values: list[object]) -> pa.Array:
    if not set(map(type, values)) <= {str, type(None)}:
        values = [None if value is None else as_text(value) for value in values]
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:
        raise InputError(
            "A value holds half of a Unicode character (a lone surrogate). Export the data again."
        ) from None


def as_text(value: object) -> str:
    if isinstance(value, dict) and list(value) == ["left", "right"]:  # how Arrow holds a band from pandas.cut
        return f"{value['left']} to {value['right']}"
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def encoded_columns(names: list[str], arrays: list[Any]) -> list[RawColumn]:
    """Empties `arrays`, so that each column's text is freed once it is encoded."""

    def encode(at: int) -> RawColumn:
        array, arrays[at] = arrays[at], None
        return RawColumn.of(names[at], array)

    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:  # more threads would mostly add memory
        return list(pool.map(encode, range(len(names))))


def release_memory() -> None:
    """Arrow's allocator and the system's both hold on to what a large table's text and its copies took."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


@dataclass(frozen=True)
class Merged:
    """Where an engine merged the rows that no rule can tell apart: the totals behind the first row of each set."""

    rows: Array
    last_positions: Array
    amounts: dict[str, Array]  # see `amounts`
    score_range: tuple[Array, Array] | None  # the lowest and highest score in each row's bin


Amount = TypeVar("Amount", bound=Any)


def amounts(count: Amount, weight: Amount, costs: dict[str, Amount]) -> dict[str, Amount]:
    """What is summed over rows. The operands are arrays in memory, and expressions in an engine."""
    summed = {"cases": count, "weight": count * weight, "squared_weight": count * weight * weight}
    summed["fourth_weight"] = summed["squared_weight"] * weight * weight
    for name, cost in costs.items():
        summed |= {name: summed["weight"] * cost, f"squared_{name}": summed["squared_weight"] * cost * cost}
    return summed


def row_number(position: int) -> str:
    return f"row {position + 1:,}"


@dataclass(frozen=True)
class RawTable:
    columns: list[RawColumn]
    notes: list[str] = field(default_factory=list)  # how the source was read, for the report
    separator: str | None = None
    locate: Callable[[int], str] = row_number  # from a position, for an error message
    drawn_from: Array | None = None  # where these are not all the source's rows: their positions
    merged: Merged | None = None
    clusters: Array | None = None  # as an engine numbered them; -1 for a row that stands alone
    stands_for: Array | None = None  # with --per-id: all the rows of its id for one of them, and 0 for the others

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    def __getitem__(self, name: str) -> RawColumn:
        return next(column for column in self.columns if column.name == name)

    @property
    def positions(self) -> Array:
        """0 is the source's first data row."""
        return np.arange(len(self)) if self.drawn_from is None else self.drawn_from

    @property
    def rows(self) -> Array:
        """How many of the source's rows each one stands for."""
        return self.merged.rows if self.merged else np.ones(len(self))
