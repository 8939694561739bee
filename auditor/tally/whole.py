"""Counting a table that stays in its engine.

The engine groups rows by their values as spelled. The count table then goes through the same reading of
labels, groups and decisions as a small table's rows do.
"""

from dataclasses import replace
from itertools import pairwise

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor import words
from auditor.arrays import Array
from auditor.data import frames
from auditor.data.cases import Selection, select_cases
from auditor.data.column import PLACEHOLDERS, Column
from auditor.data.groups import round_quartiles
from auditor.data.large.table import LargeTable
from auditor.data.parse import Parser
from auditor.data.raw import Cells, RawTable
from auditor.errors import InputError
from auditor.spec import Spec
from auditor.tally.aggregate import count_by
from auditor.tally.bins import Bins, too_coarse
from auditor.tally.counts import Counts

_NUMBER = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
_MOST_SPELLINGS = 20_000
_MOST_CELLS = 300_000


def count_whole(table: LargeTable, sample: Parser, with_model: bool) -> tuple[Selection, Counts]:
    """Costs in the counts are those of cost columns, and otherwise 1 a row. All rows are in fold 1."""
    spec = sample.spec.model_copy(
        update={"time": None} | ({} if with_model else dict.fromkeys(("score", "prediction")))
    )
    sampled = {cells.name: cells for cells in sample.table.columns}
    typed = {name: sample.parse(sampled[name]) for name in spec.named_columns}
    bins = Bins.for_sample(sample.parse(sampled[spec.score], must_be="number").numbers) if spec.score else None
    for _ in range(3):
        selection, counts = _count(table, spec, typed, bins)
        if bins is None or len(counts.rows) > _MOST_CELLS or not too_coarse(counts.curve()):
            break
        bins = bins.finer()
    return selection, counts


def _count(table: LargeTable, spec: Spec, typed: dict[str, Column], bins: Bins | None) -> tuple[Selection, Counts]:
    keys: dict[str, nw.Expr] = {}
    amounts: dict[str, nw.Expr] = {}
    summaries: dict[str, nw.Expr] = {}
    edges = dict(spec.bins)
    for name in filter(None, (spec.target, spec.prediction, *spec.groups)):
        keys[table.alias(name)] = nw.col(table.alias(name))
        if len(typed[name].values) > _MOST_SPELLINGS:
            if typed[name].kind != "number" or name not in spec.groups:
                raise InputError(
                    f"{words.quoted(name)} has over {_MOST_SPELLINGS:,} values: too many for classes or groups. Use "
                    "a coarser column."
                )
            edges[name] = edges.get(name) or round_quartiles(typed[name], typed[name].counts)
            keys[table.alias(name)] = _band(_number(table, typed[name])[0], edges[name], typed[name].is_whole)
    for name in dict.fromkeys(filter(None, (spec.score, *spec.cost_columns))):
        alias = table.alias(name)
        amounts[f"{alias}_number"], keys[f"{alias}_unread"] = _number(table, typed[name], spec.missing)
        number = nw.col(f"{alias}_number")
        summaries |= {f"{alias}_min": number.min(), f"{alias}_max": number.max()}
        if name in spec.cost_columns:
            amounts[f"{alias}_square"] = amounts[f"{alias}_number"] ** 2
            summaries |= {f"{alias}_sum": number.sum(), f"{alias}_squares": nw.col(f"{alias}_square").sum()}
    frame = table.frame.select(**keys, **amounts) if keys else table.frame.select(nw.col("c0").is_null().alias("any"))
    names = list(keys) or ["any"]
    if spec.score and bins:
        score = nw.col(f"{table.alias(spec.score)}_number")
        frame, names = bins.added(frame, score), [*names, "bin"]
        if spec.threshold is not None:  # the threshold is an edge, so the counts at it are exact
            side = score > spec.threshold if spec.lower_is_positive else score >= spec.threshold
            frame, names = frame.with_columns(side=side), [*names, "side"]
    counted = table.collect(count_by(frame, names, summaries))
    counted = pa.table({name: frames.plain(counted[name]) for name in counted.column_names})
    return _read(
        table, spec.model_copy(update={"bins": edges}), counted.sort_by([(name, "ascending") for name in names])
    )


def _number(table: LargeTable, column: Column, missing: list[str] | None = None) -> tuple[nw.Expr, nw.Expr]:
    """The column's numbers, and its text wherever it holds none."""
    cell = nw.col(table.alias(column.name))
    if table.frame.collect_schema()[table.alias(column.name)].is_numeric():
        number = cell.cast(nw.Float64)
        readable = number.is_finite().fill_null(False)
    else:
        text = cell.cast(nw.String)
        if column.notation == "a decimal comma":
            text = text.str.replace_all(".", "", literal=True).str.replace_all(",", ".", literal=True)
        readable, number = text.str.contains(_NUMBER).fill_null(False), text.str.strip_chars().cast(nw.Float64)
    value = nw.when(readable).then(number)
    if sentinels := [float(token) for token in missing or [] if pc.match_substring_regex(token, _NUMBER).as_py()]:
        readable = readable & ~value.is_in(sentinels).fill_null(False)
        value = nw.when(readable).then(value)
    return value, nw.when(~readable).then(cell.cast(nw.String).fill_null(""))


def _band(number: nw.Expr, edges: list[float], whole: bool) -> nw.Expr:
    """One value inside each band stands for all of it."""
    inside = [edges[0] - 1, *(low / 2 + high / 2 for low, high in pairwise(edges)), edges[-1] + 1]
    band: nw.Expr = nw.when(~number.is_null()).then(nw.lit(float(np.floor(inside[0])) if whole else inside[0] - 0.123))
    for edge, value in zip(edges, inside[1:], strict=True):
        band = nw.when(number >= edge).then(nw.lit(float(np.ceil(edge)) if whole else value)).otherwise(band)
    return band


def _read(table: LargeTable, spec: Spec, counted: pa.Table) -> tuple[Selection, Counts]:
    def figures(name: str, part: str) -> Array:
        return np.asarray(counted[f"{table.alias(name)}_{part}"].cast(pa.float64()).to_numpy())

    rows = counted["rows"].to_numpy()
    columns = {
        name: Cells.of(name, counted[table.alias(name)])
        for name in filter(None, (spec.target, spec.prediction, *spec.groups))
    }
    for name in filter(None, (spec.score, *spec.cost_columns)):
        _refuse_unread(Cells.of(name, counted[f"{table.alias(name)}_unread"]), spec)
        lowest = figures(name, "min")
        columns[name] = Cells.of(name, pa.array(np.where(lowest < 0, lowest, figures(name, "max"))))
    spelled = RawTable(
        list(columns.values()) or [Cells.of("", pa.array(rows, pa.float64()))],
        [],
        separator=table.separator,
        locate=lambda _: "some row",
    )
    selection = select_cases(Parser(spelled, spec), rows)

    kept, cases = selection.rows, selection.cases
    positive = np.zeros(len(kept), bool) if cases.labels is None else cases.labels == 1
    cost, squared_cost = rows[kept].astype(float), rows[kept].astype(float)
    for column, side in ((spec.cost_fn, positive), (spec.cost_fp, ~positive)):
        if isinstance(column, str):
            cost[side], squared_cost[side] = (figures(column, part)[kept][side] for part in ("sum", "squares"))
    lows = highs = bins = np.zeros(len(kept)) if cases.decisions is None else cases.decisions.astype(float)
    if spec.score:
        sign = -1 if spec.lower_is_positive else 1
        lows, highs = (sign * figures(spec.score, part)[kept] for part in ("min", "max")[::sign])
        side = counted["side"].cast(pa.float64()).to_numpy()[kept] if "side" in counted.column_names else 0
        bins = sign * (2 * counted["bin"].cast(pa.float64()).to_numpy()[kept] + side)
    distinct, level = np.unique(-bins, return_inverse=True)
    scores, tops = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    np.minimum.at(scores, level, lows)
    np.maximum.at(tops, level, highs)
    decisions = None if cases.decisions is None else cases.decisions == 1
    folds = np.ones(len(kept), np.int8)
    return selection, Counts(
        scores, tops, level, positive, folds, rows[kept].astype(float), cost, squared_cost, cases.groups, decisions
    )


def _refuse_unread(unread: Cells, spec: Spec) -> None:
    tokens = {token.strip().lower() + ending for token in spec.missing for ending in ("", ".0")}
    wrong = ~unread.among(PLACEHOLDERS | tokens | {unread.name.lower()})
    if wrong.any():
        raise InputError(
            f"{words.quoted(unread.name)} holds {words.quoted(unread.texts[int(wrong.argmax())].as_py())}. In a "
            "table this large, scores "
            "and costs must be plain, finite numbers. Mend it, or mark it as absent with --missing."
        )


def dealt_to_folds(counts: Counts, folds: int, seed: int) -> Counts:
    """Splitting each cell's count at random does what dealing its rows would, without a pass over them."""
    dealt = np.random.default_rng(seed).multinomial(counts.rows.astype(np.int64), np.full(folds, 1 / folds))
    cell, fold = np.nonzero(dealt)
    spread, rows = counts.where(cell), dealt[cell, fold].astype(float)
    share = rows / spread.rows
    return replace(spread, fold=fold + 1, rows=rows, cost=spread.cost * share, squared_cost=spread.squared_cost * share)
