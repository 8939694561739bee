"""A table that stays in its engine. Only counts and a bounded sample come out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import pyarrow as pa


@dataclass(frozen=True)
class LargeTable:
    name: str
    columns: list[str]
    rows: int  # for a text file, an estimate
    frame: Any  # a lazy narwhals frame, whose columns have the plain names of `alias`
    collect: Callable[[Any], pa.Table]
    draw: Callable[[float, int], pa.Table]  # from a share of the rows, and a seed
    identify: Callable[[], tuple[str, int | None]]  # SHA-256 and size in bytes
    notes: list[str]
    loader: str | None = None
    separator: str | None = None
    on_cluster: bool = False

    def alias(self, column: str) -> str:
        return alias(self.columns.index(column))

    def sample(self, rows: int, seed: int) -> pa.Table:
        return self.draw(min(1, rows / max(self.rows, 1)), seed).rename_columns(self.columns)

    def rows_where(self, column: str, values: list[object], most: int) -> pa.Table:
        chosen = self.frame.filter(nw.col(self.alias(column)).is_in(values))
        return self.collect(chosen.head(most)).rename_columns(self.columns)


def alias(position: int) -> str:
    """Engines differ in the names that they can take, and all take these."""
    return f"c{position}"


CHECKSUM_NOTE = (
    "Its SHA-256 is of the column names and the engine's own checksum of the rows: it shows a change by accident, "
    "not one by design."
)


def checksum_hash(columns: list[str], rows: int, checksum: object) -> str:
    return hashlib.sha256(repr((columns, rows, str(checksum))).encode()).hexdigest()
