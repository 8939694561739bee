"""Counting a table that stays in its engine.

The engine groups rows by their values as spelled. The count table then goes through the same reading of
labels, groups and decisions as a small table's rows do.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor import words
from auditor.arrays import Array
from auditor.counting.aggregate import count_by
from auditor.counting.bins import Bins, too_coarse
from auditor.counting.counts import Counts
from auditor.errors import InputError
from auditor.population.cases import TOTALS, TOTALS_ROW, Selection, select_cases
from auditor.population.groups import Grouping, gets_bands, group_by, round_quartiles, stand_ins
from auditor.reading import frames
from auditor.reading.column import PLACEHOLDERS, Column
from auditor.reading.engines.expressions import EngineColumn
from auditor.reading.engines.table import LargeTable, alias
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.schema import Parser
from auditor.spec import Spec

_MOST_SPELLINGS = 20_000
_BANDED_BEYOND = 500  # values of a group column, past which the engine makes the bands
_MOST_CELLS = 300_000
_MOST_PASSES = 4
_TOTALS_AS_SPELLED = [
    case(word) + end
    for word in TOTALS
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":")
]


@dataclass(frozen=True)
class Whole:
    selection: Selection
    counts: Counts  # costs are those of cost columns, and otherwise 1 a row; all rows are in fold 1
    rare_labels: list[object]  # the rarer class, in the engine's own values
    notes: list[str]


def count_whole(table: LargeTable, sample: Parser, with_model: bool) -> Whole:
    spec = sample.spec if with_model else sample.spec.model_copy(update=dict.fromkeys(("score", "prediction")))
    sampled = {cells.name: cells for cells in sample.table.columns}
    columns = {name: EngineColumn(table, sample.parse(sampled[name]), spec.missing) for name in spec.named_columns}
    query = _Query(table, spec, columns)
    if not spec.score:
        return query.run(None)
    bins = Bins.for_sample(sample.parse(sampled[spec.score], must_be="number").numbers)
    for _ in range(_MOST_PASSES):
        whole = query.run(bins)
        curve = whole.counts.curve()
        if not (coarse := too_coarse(curve, spec.capacity)).any():
            return whole
        bins = bins.refined(curve, coarse, query.sign)
        if len(whole.counts.rows) > _MOST_CELLS and not bins.splits:
            break
    note = "Some score bins are coarse, so AUC-PR may be off by more than 0.001."
    return replace(whole, notes=[note]) if too_coarse(curve, None).any() else whole


@dataclass(frozen=True)
class _Query:
    table: LargeTable
    spec: Spec
    columns: dict[str, EngineColumn]

    @property
    def sign(self) -> int:
        return -1 if self.spec.lower_is_positive else 1

    @cached_property
    def edges(self) -> dict[str, list[float]]:
        """For the group columns that have too many values to come out of the engine one by one."""
        samples = {name: self.columns[name].sample for name in self.spec.groups}
        return {
            name: self.spec.bins.get(name) or round_quartiles(sample, sample.counts)
            for name, sample in samples.items()
            if len(sample.values) > _BANDED_BEYOND
            and (self.spec.bins.get(name, gets_bands(sample)))
            and (sample.kind == "number" or (sample.kind == "date" and name not in self.spec.bins))
            and not (sample.notation or "").endswith("dates")
        }

    @property
    def spelled(self) -> list[str]:
        """The columns that come out as they are spelled."""
        named = (self.spec.target, self.spec.prediction, *(g for g in self.spec.groups if g not in self.edges))
        return list(dict.fromkeys(filter(None, named)))

    @property
    def numeric(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.spec.score, *self.spec.cost_columns))))

    def run(self, bins: Bins | None) -> Whole:
        counted = self._counted(bins)
        totals = counted["totals"].to_numpy(zero_copy_only=False)
        has_totals = counted["rows"].to_numpy()[totals].sum() == 1
        whole = self._read(counted.filter(~totals) if has_totals else counted, bins)
        left_out = {TOTALS_ROW: 1} if has_totals else {}
        return replace(whole, selection=replace(whole.selection, left_out=left_out | whole.selection.left_out))

    def _keys(self) -> dict[str, nw.Expr]:
        first = nw.col(alias(0))
        in_text = self.table.separator is not None
        keys = {
            "totals": first.is_in(_TOTALS_AS_SPELLED).fill_null(False) if in_text else first.is_null() & nw.lit(False)
        }
        for column in map(self.columns.__getitem__, self.spelled):
            if len(column.sample.values) > _MOST_SPELLINGS:
                raise InputError(
                    f"{words.quoted(column.sample.name)} has over {_MOST_SPELLINGS:,} values: too many for classes or "
                    "groups in a table this large. Use a coarser column, or write dates as year-month-day."
                )
            keys[column.alias] = nw.col(column.alias)
        for name, edges in self.edges.items():
            column = self.columns[name]
            apart = tuple(stand_ins(column.sample, column.sample.counts))
            keys[f"{column.alias}_band"], keys[f"{column.alias}_rest"] = column.band(edges, apart)
        if self.spec.time:
            keys["time"] = self.columns[self.spec.time].time_or_why_not()
        return keys

    def _counted(self, bins: Bins | None) -> pa.Table:
        spec, keys = self.spec, self._keys()
        amounts: dict[str, nw.Expr] = {}
        summaries: dict[str, nw.Expr] = {}
        for name in self.numeric:
            at = self.columns[name].alias
            amounts[f"{at}_number"], keys[f"{at}_unread"] = self.columns[name].number()
            number = nw.col(f"{at}_number")
            summaries |= {f"{at}_min": number.min(), f"{at}_max": number.max()}
            if name in spec.cost_columns:
                amounts[f"{at}_square"] = amounts[f"{at}_number"] ** 2
                summaries |= {f"{at}_sum": number.sum(), f"{at}_squares": nw.col(f"{at}_square").sum()}
        if spec.id:
            amounts["unit_rows"], summaries["units"] = (
                self.columns[spec.id].rows_of_its_unit(),
                nw.col("unit_rows").sum(),
            )
        frame, names = self.table.frame.select(**keys, **amounts), list(keys)
        if spec.score and bins:
            column = self.columns[spec.score]
            score = nw.col(f"{column.alias}_number")
            frame, names = bins.added(frame, score), [*names, *bins.keys]
            if spec.threshold is not None:  # the threshold is an edge, so the counts at it are exact
                edge = column.as_stored(spec.threshold)
                frame = frame.with_columns(side=score > edge if spec.lower_is_positive else score >= edge)
                names.append("side")
        counted = self.table.collect(count_by(frame, names, summaries))
        order = pa.table({name: frames.plain(counted[name]) for name in names})
        return counted.take(pc.sort_indices(order, [(name, "ascending") for name in names]))

    def _figures(self, counted: pa.Table, name: str, part: str) -> Array:
        column = self.columns[name]
        values = counted[f"{column.alias}_{part}"].cast(pa.float64())
        if column.kind == nw.Float32 and part in ("min", "max"):
            values = frames.plain(values.cast(pa.float32()))
        return np.asarray(values.to_numpy())

    def _select(self, counted: pa.Table) -> Selection:
        spec, rows = self.spec, counted["rows"].to_numpy()
        cells = {name: RawColumn.of(name, frames.plain(counted[self.columns[name].alias])) for name in self.spelled}
        for name in self.numeric:
            _refuse_unread(RawColumn.of(name, frames.plain(counted[f"{self.columns[name].alias}_unread"])), spec)
            lowest = self._figures(counted, name, "min")
            cells[name] = RawColumn.of(
                name, pa.array(np.where(lowest < 0, lowest, self._figures(counted, name, "max")))
            )
        time = spec.time and f"{spec.time} "  # under a name of its own, as it may be a group column too
        if time:
            cells[time] = RawColumn.of(time, frames.plain(counted["time"]))
        table = RawTable(
            list(cells.values()) or [RawColumn.of("", pa.array(rows, pa.float64()))],
            [],
            separator=self.table.separator,
            locate=lambda _: "some row",
        )
        parser = Parser(table, spec.model_copy(update={"time": time}))
        return select_cases(parser, rows, {name: self._banded(counted, name, parser) for name in self.edges})

    def _banded(self, counted: pa.Table, name: str, parser: Parser) -> Grouping:
        """A value just inside each band stands for all of it. What the engine could not read is read here."""
        sample, at, edges = self.columns[name].sample, self.columns[name].alias, self.edges[name]
        spelled = frames.plain(counted[f"{at}_rest"])
        if sample.notation in ("a decimal point", "a decimal comma"):
            mark = "," if sample.notation.endswith("comma") else "."
            parser = replace(parser, spec=parser.spec.model_copy(update={"decimal": mark}))
        rest = parser.parse(RawColumn.of(name, spelled), must_be=sample.kind)
        inside = np.append(np.nextafter(edges[0], -np.inf), np.nextafter(edges, np.inf))
        band = counted[f"{at}_band"].fill_null(0).to_numpy()
        numbers = np.where(spelled.is_null().to_numpy(), inside[band], rest.numbers)
        column = replace(Column.of_numbers(name, sample.kind, np.arange(len(band)), numbers), stray=rest.stray)
        return group_by(column, edges, like=sample)

    def _read(self, counted: pa.Table, bins: Bins | None) -> Whole:
        spec, selection = self.spec, self._select(counted)
        counted, cases = counted.take(selection.rows), selection.cases
        rows = counted["rows"].to_numpy().astype(float)
        positive = np.zeros(len(rows), bool) if cases.labels is None else cases.labels == 1
        cost, squared_cost = rows.copy(), rows.copy()
        for name, side in ((spec.cost_fn, positive), (spec.cost_fp, ~positive)):
            if isinstance(name, str):
                cost[side], squared_cost[side] = (
                    self._figures(counted, name, part)[side] for part in ("sum", "squares")
                )
        lows = highs = np.zeros(len(rows)) if cases.decisions is None else cases.decisions.astype(float)
        place = lows[:, None]
        if spec.score and bins:
            lows, highs = (
                self.sign * self._figures(counted, spec.score, part) for part in ("min", "max")[:: self.sign]
            )
            keys = ["side"] * (spec.threshold is not None) + bins.keys
            place = self.sign * np.column_stack([counted[key].cast(pa.float64()).to_numpy() for key in keys])
        distinct, level = np.unique(-place + 0.0, axis=0, return_inverse=True)
        scores, tops = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
        np.minimum.at(scores, level, lows)
        np.maximum.at(tops, level, highs)
        decisions = None if cases.decisions is None else cases.decisions == 1
        folds = np.ones(len(rows), np.int8)
        counts = Counts(scores, tops, level, positive, folds, rows, cost, squared_cost, cases.groups, decisions)
        if spec.id:
            counts = replace(counts, rows_per_unit=counted["units"].to_numpy() / rows)
        rare = positive == (counts.positive_rate <= 0.5)
        labels = counted[self.columns[spec.target].alias].filter(rare).to_pylist() if spec.target else []
        return Whole(selection, counts, list(dict.fromkeys(labels)), [])


def _refuse_unread(unread: RawColumn, spec: Spec) -> None:
    tokens = {token.strip().lower() + ending for token in spec.missing for ending in ("", ".0")}
    wrong = ~unread.among(PLACEHOLDERS | tokens | {unread.name.lower()})
    if wrong.any():
        raise InputError(
            f"{words.quoted(unread.name)} holds {words.quoted(unread.texts[int(wrong.argmax())].as_py())}. In a table "
            "this large, scores and costs must be plain, finite numbers. Mend it, or mark it as absent with --missing."
        )
