"""Counting the rows that repeat, in several sets of columns at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from auditor.arrays import Array
from auditor.reading.engines.engine import POSITION, Engine
from auditor.reading.raw import RawTable

MOST_PATTERNS = 50_000  # for each set. Beyond that, a random part of them stands for all
# Counting more rows than this would take longer than the rest of the audit. A part that is chosen by its hash keeps
# each pattern whole, and stands for the rest.
MOST_ROWS = 20_000_000
_COMMON = 0.005


@dataclass(frozen=True)
class Repeats:
    """The patterns that occur more than once."""

    rows: Array  # for each, where its first row is in the table that comes with it
    hashes: Array
    size: Array
    positives: Array
    stands_for: Array
    is_exact: bool


def find_repeats(
    engine: Engine, sets: Mapping[str, Mapping[str, bool]], outcome: tuple[str, list[object], list[object]] | None
) -> tuple[dict[str, Repeats], RawTable]:
    """Each set is as in `Engine.with_pattern`.

    `outcome` is the target with its positive and negative values. Rows with any other do not count.
    """
    frame = engine.frame([*(name for columns in sets.values() for name in columns), *(outcome[:1] if outcome else ())])
    positive = nw.lit(0)
    if outcome:
        target = nw.col(engine.alias(outcome[0]))
        frame, positive = frame.filter(target.is_in(outcome[1] + outcome[2])), target.is_in(outcome[1]).cast(nw.Int32)
    for name, columns in sets.items():
        frame = engine.with_pattern(frame, f"in_{name}", columns)
    hashes = frame.select(POSITION, *(f"in_{name}" for name in sets), positive=positive).unpivot(
        index=[POSITION, "positive"], variable_name="columns", value_name="pattern"
    )
    parts, size = -(-engine.rows // MOST_ROWS), nw.col("size")
    patterns = (
        hashes.filter(nw.col("pattern") % parts == 0)
        .group_by("columns", "pattern")
        .agg(size=nw.len(), positives=nw.col("positive").sum(), first_row=nw.col(POSITION).min())
        .filter(size > 1)
        .with_columns(is_rare=size < _COMMON * engine.rows)
        .with_columns(
            copies=(size - 1).sum().over("columns", "is_rare"),
            turn=nw.col("pattern").rank("ordinal").over("columns", "is_rare"),
        )
        .filter(nw.col("turn") <= MOST_PATTERNS)
    )
    fetched = engine.collect(patterns).sort_by("pattern")
    found = {name: fetched[name].cast("int64").to_numpy() for name in fetched.column_names if name != "columns"}
    table = engine.whole_rows(engine.rows_at(np.unique(found["first_row"]))) if len(fetched) else engine.blank
    repeats = {}
    for name in sets:
        own = {key: values[fetched["columns"].to_numpy() == f"in_{name}"] for key, values in found.items()}
        seen = np.bincount(own["is_rare"], own["size"] - 1)[own["is_rare"]]
        rows = np.searchsorted(table.positions, own["first_row"])
        repeats[name] = Repeats(
            rows, own["pattern"], own["size"], own["positives"], parts * own["copies"] / seen, parts == 1
        )
    return repeats, table
