"""Merging the rows that no rule can tell apart, so that only a small table leaves the engine.

Each set comes out as its first row, with its totals. A value that is at all unusual is never merged with an ordinary
one, so the rules see it just as they would in memory.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array, combined
from auditor.reading import frames, furniture
from auditor.reading.column_type import ColumnType
from auditor.reading.engines.bins import Bins
from auditor.reading.engines.engine import POSITION, Engine, folded_text, is_text
from auditor.reading.raw import Merged, RawTable, amounts

_REST = "\0the other columns"
_BLANK = "[\\s\\x00\u00a0\u200b\ufeff]*"


@dataclass(frozen=True)
class Scale:
    """A column of numbers or dates, whose values are merged between its edges."""

    column: str
    type: ColumnType
    edges: tuple[float, ...] = ()
    apart: tuple[float, ...] = ()


@dataclass(frozen=True)
class Clusters:
    """Rows that agree in these columns are one cluster. With few buckets, many clusters share a number."""

    columns: Mapping[str, bool]  # see `Engine.with_pattern`
    buckets: int
    no_values: tuple[str, ...] = ()  # lower-case values of a lone column whose rows stand alone
    no_hashes: tuple[int, ...] = ()  # and the same, by their hash


@dataclass(frozen=True)
class Grain:
    """What must be kept apart."""

    spelled: tuple[str, ...]
    scales: Mapping[str, Scale]  # by role: score, weight, count, miss_cost, alarm_cost, time, or a group's number
    bins: Bins | None = None
    clusters: Clusters | None = None
    reads_rest: bool = False  # whether the other columns are looked at, to tell an empty row from a sparse one


def merged(engine: Engine, grain: Grain) -> tuple[RawTable, dict[str, pa.ChunkedArray]]:
    """The sets, in the order of their first rows; and the spelled columns in the engine's own types."""
    frame, shown = _rows(engine, grain)
    keys = [alias for name, alias in shown.items() if name in grain.spelled or alias.startswith("outline")]
    firsts = [alias for alias in shown.values() if alias not in keys]
    added: dict[str, nw.Expr] = {}
    for role, scale in grain.scales.items():
        frame = frame.with_columns(_ordinary(frame, engine, role, scale).alias(role))
        added[f"{role}_unread"] = nw.when(nw.col(role).is_null()).then(nw.col(engine.alias(scale.column)))
        edges = [_as_stored(frame, engine, scale, edge) for edge in scale.edges]
        sides = [nw.col(role) >= edge for edge in edges]
        if role == "score":  # a threshold may flag from either side
            sides += [nw.col(role) > edge for edge in edges]
        added[f"{role}_band"] = nw.sum_horizontal(side.cast(nw.Int32) for side in (~nw.col(role).is_null(), *sides))
    if "count" in grain.scales:
        added["is_fraction"] = nw.col("count") != nw.col("count").floor()
    summed = _amounts(grain)
    each = {f"{name}_each": amount for name, amount in summed.items()}
    frame = frame.with_columns(**added, **each) if added else frame
    keys += [*added, *(["cluster"] if grain.clusters else [])]
    totals = {"size": "count(*)", "first_row": f"min({POSITION})", "last_row": f"max({POSITION})"}
    totals |= {f"{name}_sum": f"sum({name}_each)" for name in summed}
    totals |= {alias: f"min_by({alias}, {POSITION})" for alias in firsts}
    if grain.bins:
        frame, keys = grain.bins.added(engine, frame, "score"), keys + grain.bins.keys
        totals |= {"lowest": "min(score)", "highest": "max(score)"}
    fetched = (
        engine.collect(engine.grouped(frame, keys, totals)).rename_columns({"first_row": POSITION}).sort_by(POSITION)
    )
    rows = _floats(fetched["size"])
    sums = {name: np.nan_to_num(_floats(fetched[f"{name}_sum"])) for name in summed}
    sums = dict.fromkeys(("cases", "weight", "squared_weight", "fourth_weight"), rows) | sums
    ranges = _score_ranges(fetched, engine, grain) if grain.bins else None
    table, spelled = _raw(engine, fetched, shown), {name: fetched[shown[name]] for name in grain.spelled}
    return replace(table, merged=Merged(rows, fetched["last_row"].to_numpy(), sums, ranges)), spelled


def blocks(engine: Engine, grain: Grain, share: float = 1, seed: int = 0) -> Iterator[RawTable]:
    """The same columns, row by row. Each row has the chance `share` to be among them."""
    frame, shown = _rows(engine, replace(grain, scales={}), [scale.column for scale in grain.scales.values()])
    selected = frame.select(POSITION, *shown.values(), *(["cluster"] if grain.clusters else []))
    selected = engine.drawn(selected, share, seed) if share < 1 else selected
    return (_raw(engine, fetched, shown) for fetched in engine.stream(selected))


def _raw(engine: Engine, fetched: pa.Table, shown: Mapping[str, str]) -> RawTable:
    clusters = fetched["cluster"].to_numpy() if "cluster" in fetched.column_names else None
    return replace(engine.raw(fetched, shown), clusters=clusters)


def _rows(engine: Engine, grain: Grain, also: Iterable[str] = ()) -> tuple[Any, dict[str, str]]:
    """The frame, and where it has each column that the rules read. Of the leading ones they need only an outline."""
    named = [*grain.spelled, *(scale.column for scale in grain.scales.values()), *also]
    leading = engine.columns[: furniture.LEADING_COLUMNS]
    rest = [name for name in engine.columns if name not in (*leading, *named)] if grain.reads_rest else []
    clustered = grain.clusters.columns if grain.clusters else ()
    frame = engine.frame(
        [*leading, *named, *rest, *clustered], {role: (s.column, s.type) for role, s in grain.scales.items()}
    )
    types = frame.collect_schema()
    shown = {name: engine.alias(name) for name in (*leading, *named)}
    outlines = {}
    for name in (name for name in leading if name not in named):
        outlines[f"outline_{shown[name]}"] = _outline(name, shown[name], types[shown[name]])
        shown[name] = f"outline_{shown[name]}"
    if rest:
        filled = (_is_filled(alias, types[alias]) for alias in map(engine.alias, rest))
        outlines["outline"], shown[_REST] = nw.when(nw.any_horizontal(*filled, ignore_nulls=True)).then(1), "outline"
    frame = frame.with_columns(**outlines) if outlines else frame
    return _with_clusters(frame, engine, grain.clusters) if grain.clusters else frame, shown


def _is_filled(alias: str, kind: nw.dtypes.DType) -> nw.Expr:
    if is_text(kind):
        return ~nw.col(alias).cast(nw.String).str.contains(f"^{_BLANK}$")
    return ~nw.col(alias).is_nan() if kind.is_float() else ~nw.col(alias).is_null()


def _outline(name: str, alias: str, kind: nw.dtypes.DType) -> nw.Expr:
    """A cell that might be a heading or a total as it is, and of any other only whether it is filled."""
    if not is_text(kind):
        return nw.when(_is_filled(alias, kind)).then(nw.lit(1, nw.Float64 if kind.is_float() else nw.Int32))
    text = nw.col(alias).cast(nw.String)
    words, filled = furniture.telling_words(name), nw.lit("…")
    telling = f"(?i)^{_BLANK}({'|'.join(map(re.escape, words))})?{_BLANK}$"
    outline = nw.when(text.is_null() | text.str.contains(telling)).then(text).otherwise(filled)
    if any(word[:1].isdigit() for word in words):
        return outline
    # The pattern takes longer than the rest of a merge, and what starts with a digit needs none.
    return nw.when((text >= nw.lit("0")) & (text < nw.lit(":"))).then(filled).otherwise(outline)


def _with_clusters(frame: Any, engine: Engine, clusters: Clusters) -> Any:
    alone = nw.col("cluster").is_in(clusters.no_hashes) if clusters.no_hashes else nw.col("cluster") < 0
    if clusters.no_values:
        alone = folded_text(engine.alias(next(iter(clusters.columns)))).is_in(clusters.no_values)
    frame = engine.with_pattern(frame, "cluster", clusters.columns)
    return frame.with_columns(cluster=nw.when(alone).then(-1).otherwise(nw.col("cluster") % clusters.buckets))


def _is_single(frame: Any, engine: Engine, scale: Scale) -> bool:
    return bool(frame.collect_schema()[engine.alias(scale.column)] == nw.Float32)


def _as_stored(frame: Any, engine: Engine, scale: Scale, value: float) -> float:
    """Single precision holds 0.35 as a little less, so a limit is rounded in the same way."""
    return float(np.float32(value)) if _is_single(frame, engine, scale) and abs(value) < 1e38 else value


def _ordinary(frame: Any, engine: Engine, role: str, scale: Scale) -> nw.Expr:
    number = nw.col(role)
    set_aside = [_as_stored(frame, engine, scale, value) for value in (*scale.type.missing_numbers, *scale.apart)]
    return nw.when(number.is_finite() & ~number.is_in(set_aside) if set_aside else number.is_finite()).then(number)


def _amounts(grain: Grain) -> dict[str, nw.Expr]:
    given = {role: nw.col(role) for role in ("count", "weight", "miss_cost", "alarm_cost") if role in grain.scales}
    if not given:
        return {}
    count, weight = (given.pop(role, nw.lit(1.0, nw.Float64)) for role in ("count", "weight"))
    return amounts(count, weight, given)


def _floats(array: pa.ChunkedArray) -> Array:
    return np.asarray(array.cast(pa.float64()).to_numpy())


def _score_ranges(fetched: pa.Table, engine: Engine, grain: Grain) -> tuple[Array, Array]:
    assert grain.bins
    lows, highs = fetched["lowest"], fetched["highest"]
    if pa.types.is_float32(fetched[engine.alias(grain.scales["score"].column)].type):
        lows, highs = (frames.plain(end.cast(pa.float32())) for end in (lows, highs))
    keys = ("score_band", *grain.bins.keys)
    of_row = combined([np.unique(_floats(fetched[key]), return_inverse=True)[1] for key in keys])
    lowest, highest = np.full((2, of_row.max(initial=0) + 1), np.nan)
    np.fmin.at(lowest, of_row, _floats(lows))
    np.fmax.at(highest, of_row, _floats(highs))
    scored = fetched["lowest"].is_valid().to_numpy()
    return np.where(scored, lowest[of_row], np.nan), np.where(scored, highest[of_row], np.nan)
