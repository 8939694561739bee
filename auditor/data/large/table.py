"""A table that stays in its engine. Only counts and a bounded sample come out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

# Sampling keeps a row when its hash, modulo this, is small enough.
DRAWS = 2**30


@dataclass(frozen=True)
class LargeTable:
    name: str
    columns: list[str]
    rows: int  # for a text file, an estimate
    frame: Any  # a lazy narwhals frame, whose columns have the plain names of `alias`
    collect: Callable[[Any], pa.Table]
    # From a share of the rows, the position of a column that keeps rows together (or None), and a seed.
    draw: Callable[[float, int | None, int], pa.Table]
    identify: Callable[[], tuple[str, int | None]]  # SHA-256 and size in bytes
    notes: list[str]
    loader: str | None = None
    separator: str | None = None
    on_cluster: bool = False

    def alias(self, column: str) -> str:
        return alias(self.columns.index(column))

    def sample(self, rows: int, together: str | None, seed: int) -> pa.Table:
        position = self.columns.index(together) if together else None
        return self.draw(min(1, rows / max(self.rows, 1)), position, seed).rename_columns(self.columns)


def alias(position: int) -> str:
    """Engines differ in the names that they can take, and all take these."""
    return f"c{position}"


CHECKSUM_NOTE = (
    "Its SHA-256 is of the column names and the engine's own checksum of the rows: it shows a change by accident, "
    "not one by design."
)


def checksum_hash(columns: list[str], rows: int, checksum: object) -> str:
    return hashlib.sha256(repr((columns, rows, str(checksum))).encode()).hexdigest()
