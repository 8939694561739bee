"""Delimited text, which Arrow parses block by block. DuckDB gets its cells only to merge them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array
from auditor.reading import limits
from auditor.reading.delimited import TextRows
from auditor.reading.engines.engine import POSITION
from auditor.reading.engines.on_duckdb import OnDuckDB
from auditor.reading.raw import RawTable, encoded_columns

_DRAWN_AT_ONCE = 4_000_000


@dataclass
class OnText(OnDuckDB):
    text: TextRows
    _kept: list[pa.RecordBatch] = field(default_factory=list, init=False)  # if few, so that they are parsed once
    _guarded: bool = field(default=False, init=False)

    def every_row(self) -> RawTable:
        self._kept = []
        return replace(self.blank, columns=encoded_columns(self.columns, self.text.read().columns))

    def draw(self, share: float, seed: int, more: tuple[nw.Expr, float] | None = None) -> pa.Table:
        if more:
            return super().draw(share, seed, more)
        drawn, reached = np.zeros(0, np.int64), 0

        def drawn_before(stop: int) -> Array:
            nonlocal drawn, reached
            if stop > reached:
                start, reached = reached, stop + _DRAWN_AT_ONCE
                positions = nw.from_native(self.connection.sql(f"FROM range({start}, {reached}) AS t({POSITION})"))
                drawn = np.append(drawn, np.sort(self.collect(self.drawn(positions, share, seed))[POSITION]))
            return drawn

        return self._taken(drawn_before)

    def rows_at(self, positions: Array) -> pa.Table:
        wanted = np.unique(positions)
        return self._taken(lambda _: wanted)

    def _taken(self, wanted: Callable[[int], Array]) -> pa.Table:
        """`wanted` gives sorted positions, among them all that come before some row."""
        taken, stop = [], 0
        for block in self._with_added(self.columns):
            start, stop = stop, stop + len(block)
            positions = wanted(stop)
            taken.append(block.take(positions[slice(*np.searchsorted(positions, [start, stop]))] - start))
        return pa.Table.from_batches(taken)

    def _blocks(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        no_rows = pa.record_batch(dict.fromkeys(columns, pa.array([], pa.string())))  # gives the schema without a read
        rows = 0
        for block in chain([no_rows], self._cells(columns)):
            positions = pa.array(np.arange(rows, rows := rows + len(block)))
            yield block.rename_columns(list(map(self.alias, columns))).append_column(POSITION, positions)
        self.rows = rows

    def _cells(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        if self._kept:
            yield from (block.select(columns) for block in self._kept)
            return
        is_first = not self._guarded and len(columns) == len(self.text.layout.names)
        kept, size, rows = list[pa.RecordBatch](), 0.0, 0
        for block in self.text.batches(columns, is_first):
            size, rows = size + block.nbytes, rows + len(block)
            if is_first and size * max(rows, self.rows) <= limits.MOST_TEXT_BYTES * rows:
                kept.append(block)
            else:
                kept, size = [], math.inf
            yield block
        self._kept, self._guarded = kept, self._guarded or is_first
