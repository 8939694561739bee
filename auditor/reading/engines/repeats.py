"""Counting the rows that repeat, in several sets of columns at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from auditor.arrays import Array
from auditor.reading.engines.engine import POSITION, Engine
from auditor.reading.raw import RawTable

MOST_PATTERNS = 20_000  # of a set that are fetched. Beyond about that, a random part of them stands for all
# Counting more rows than this would take longer than the rest of the audit. A part that is chosen by its hash keeps
# each pattern whole, and stands for the rest.
MOST_ROWS = 20_000_000
_COMMON = 0.005  # of the rows. Such a pattern is always fetched
_OTHERS = -1  # the patterns that are only counted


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
    engine: Engine,
    sets: Mapping[str, Mapping[str, bool]],
    outcome: tuple[str, list[object], list[object]] | None,
    expected: Mapping[str, float],
) -> tuple[dict[str, Repeats], RawTable]:
    """Each set is as in `Engine.with_pattern`.

    `outcome` is the target with its positive and negative values. Rows with any other do not count.
    `expected` is a guess at each set's number of patterns that repeat.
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
    parts, size, pattern = -(-engine.rows // MOST_ROWS), nw.col("size"), nw.col("pattern")
    every = {f"in_{name}": parts * max(1, round(expected[name] / parts / MOST_PATTERNS)) for name in sets}
    is_drawn = nw.any_horizontal(
        *((nw.col("columns") == name) & (pattern % n == 0) for name, n in every.items()), ignore_nulls=True
    )
    is_common = size >= _COMMON * engine.rows
    patterns = (
        hashes.filter(pattern % parts == 0)
        .group_by("columns", "pattern")
        .agg(size=nw.len(), positives=nw.col("positive").sum(), first_row=nw.col(POSITION).min())
        .filter(size > 1)
        .with_columns(pattern=nw.when(is_common | is_drawn).then(pattern).otherwise(_OTHERS))
        .with_columns(copies=size - 1)
        .group_by("columns", "pattern")
        .agg(nw.col("size", "copies", "positives").sum(), nw.col("first_row").min())
    )
    fetched = engine.collect(patterns).sort_by("pattern")
    found = {name: fetched[name].cast("int64").to_numpy() for name in fetched.column_names if name != "columns"}
    named = found["pattern"] != _OTHERS
    table = engine.whole_rows(engine.rows_at(np.unique(found["first_row"][named]))) if named.any() else engine.blank
    repeats = {}
    for name in sets:
        of_set = fetched["columns"].to_numpy() == f"in_{name}"
        own = {key: values[of_set & named] for key, values in found.items()}
        rare = own["size"] < _COMMON * engine.rows
        seen, others = own["copies"][rare].sum(), found["copies"][of_set & ~named].sum()
        stands_for = parts * np.where(rare, 1 + others / max(seen, 1), 1)
        rows = np.searchsorted(table.positions, own["first_row"])
        repeats[name] = Repeats(rows, own["pattern"], own["size"], own["positives"], stands_for, parts == 1)
    return repeats, table
