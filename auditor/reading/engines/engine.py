"""What DuckDB and Spark must each provide. Every query is written once, on top of this."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array
from auditor.reading import frames, limits
from auditor.reading.column_type import ColumnType
from auditor.reading.raw import RawTable

POSITION = "row_position"  # from 0
DRAWS = 2**30  # a row is drawn when its hash, modulo this, is small enough
CHECKSUM_NOTE = (
    "Its SHA-256 is of the column names and the engine's own checksum of the rows: it shows a change by accident, "
    "not one by design."
)


def checksum_hash(columns: list[str], rows: int, checksum: object) -> str:
    return hashlib.sha256(repr((columns, rows, str(checksum))).encode()).hexdigest()


def _limit(chance: float) -> int:
    return math.ceil(chance * DRAWS)


def is_text(kind: nw.dtypes.DType) -> bool:
    return kind in (nw.String, nw.Categorical, nw.Enum)


def folded_text(alias: str) -> nw.Expr:
    return nw.col(alias).cast(nw.String).str.strip_chars().str.to_lowercase().fill_null("")


@dataclass
class Engine(ABC):
    columns: list[str]
    rows: int  # for a text file, an estimate until it has been read once
    blank: RawTable  # no rows: only how the source was read

    takes_columns: ClassVar[bool] = True  # see `add`

    @abstractmethod
    def frame(self, columns: Iterable[str], scales: Mapping[str, tuple[str, ColumnType]] = {}) -> Any:
        """A lazy narwhals frame of `POSITION` and these columns, each under its `alias`.

        Each entry of `scales` adds one of them as numbers, under a name of its own: null or NaN where there is none.
        """

    @abstractmethod
    def hashed(self, frame: Any, name: str, aliases: Sequence[str], seed: int = 0) -> Any:
        """With a hash of these columns added, which is never negative."""

    @abstractmethod
    def computed(self, frame: Any, name: str, sql: str) -> Any:
        """With one more column, from SQL that both engines speak. For arithmetic that narwhals would spell slowly."""

    @abstractmethod
    def grouped(self, frame: Any, keys: Sequence[str], totals: Mapping[str, str]) -> Any:
        """`totals` are in SQL that both engines speak, since narwhals has no `min_by` for Spark."""

    @abstractmethod
    def collect(self, frame: Any) -> pa.Table: ...

    @abstractmethod
    def stream(self, frame: Any) -> Iterator[pa.Table]:
        """The rows in their order, a block at a time."""

    @abstractmethod
    def add(self, name: str, values: pa.Array) -> None:
        """One more column, with a value for each row."""

    @abstractmethod
    def rows_at(self, positions: Array) -> pa.Table: ...

    def fits(self, sample_rows: int) -> bool:
        """Whether all the rows may simply be fetched."""
        return not limits.is_large(self.rows, len(self.columns))

    def alias(self, column: str) -> str:
        """Engines differ in the names that they can take, and all take these."""
        return f"c{self.columns.index(column)}"

    def with_pattern(self, frame: Any, name: str, columns: Mapping[str, bool]) -> Any:
        """With a hash that rows share if they agree in these columns; where one says so, ignoring case and spaces."""
        types, aliases = frame.collect_schema(), {column: self.alias(column) for column in columns}
        texts = [column for column, folds in columns.items() if folds and is_text(types[aliases[column]])]
        if folded := {f"{aliases[column]}_folded": folded_text(aliases[column]) for column in texts}:
            frame = frame.with_columns(**folded)
        return self.hashed(frame, name, [alias + "_folded" * (column in texts) for column, alias in aliases.items()])

    def raw(self, fetched: pa.Table, aliases: Mapping[str, str]) -> RawTable:
        """`aliases` gives the fetched column for each name."""
        columns = frames.arrow_cells(fetched.select(list(aliases.values())).rename_columns(list(aliases)))
        return replace(self.blank, columns=columns, drawn_from=np.asarray(fetched[POSITION].to_numpy(), np.int64))

    def draw(self, share: float, seed: int, more: tuple[nw.Expr, float] | None = None) -> pa.Table:
        """Each row, with this chance. The rows for which `more` holds have the chance that it gives."""
        return self.collect(self.drawn(self.frame(self.columns), share, seed, more)).sort_by(POSITION)

    def drawn(self, frame: Any, share: float, seed: int, more: tuple[nw.Expr, float] | None = None) -> Any:
        """The same of any frame, still in the engine."""
        limit = nw.when(more[0]).then(_limit(more[1])).otherwise(_limit(share)) if more else _limit(share)
        frame = self.computed(self.hashed(frame, "hashed", [POSITION], seed), "draw", f"hashed & {DRAWS - 1}")
        return frame.filter(nw.col("draw") < limit).drop("hashed", "draw")

    def every_row(self) -> RawTable:
        return self.whole_rows(self.collect(self.frame(self.columns)).sort_by(POSITION))

    def blocks(self) -> Iterator[RawTable]:
        """Every row, with all its columns."""
        return map(self.whole_rows, self.stream(self.frame(self.columns)))

    def whole_rows(self, fetched: pa.Table) -> RawTable:
        return self.raw(fetched, {name: f"c{at}" for at, name in enumerate(self.columns)})
