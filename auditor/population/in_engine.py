"""Asking an engine for what a population needs, at the coarsest grain that changes no finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array
from auditor.population.cohort import cohort_of, exclusion_rules
from auditor.population.conditions import Condition
from auditor.population.copies import (
    UNLIKELY,
    UNLIKELY_IN_EVERY_COLUMN,
    Matches,
    could_hold_copies,
    counts_in_whole,
    expected_rows,
)
from auditor.population.data_rows import LARGEST, MOST_CASES, SMALLEST, DataRows
from auditor.population.dataset import Alike, Dataset
from auditor.population.definition import Cuts, Definition, Selection
from auditor.population.features import read_columns
from auditor.population.groups import Bands
from auditor.population.periods import PERIODS
from auditor.population.population import AUDITED, UNKNOWN, Population
from auditor.population.screening import countable_columns
from auditor.reading import furniture
from auditor.reading.categories import MOST_MERGED, text_key
from auditor.reading.column import NO_ANSWER, Column
from auditor.reading.engines.bins import Bins
from auditor.reading.engines.engine import Engine
from auditor.reading.engines.merge import Clusters, Grain, Scale, blocks, merged
from auditor.reading.engines.repeats import Repeats, find_repeats
from auditor.reading.raw import RawTable
from auditor.reading.schema import Demand

MOST_ENTRIES = 500_000  # that are aimed for. Many group columns can make more
_USUAL_BINS = 500
_MOST_PASSES = 4
_FEWEST_BUCKETS = 50
_MOST_SPELLINGS = 20_000
_FEW_SPELLINGS = 30  # of a column in a rule, which are then simply all kept apart


@dataclass(frozen=True)
class Gathered:
    """A table's population, with what it was made from."""

    rows: DataRows
    definition: Definition
    selection: Selection
    grain: Grain | None = None
    fetched: dict[str, pa.ChunkedArray] | None = None  # the spelled columns, in the engine's own types
    screened: dict[str, Bands | None] = field(default_factory=dict)  # the unnamed columns that the engine keeps apart

    @classmethod
    def of(cls, table: RawTable, look: DataRows, cuts: Cuts) -> "Gathered":
        totals_row = furniture.totals_row(table)
        rows = look if table is look.table else cohort_of(table, look.schema, totals_row)
        definition = Definition.learn(rows, cuts, totals_row)
        return cls(rows, definition, definition.apply(rows))


def gather(engine: Engine, look: DataRows, cuts: Cuts, trains: bool, own_model: bool) -> Gathered:
    spec = look.schema.spec
    periods = PERIODS + len(cuts.calendar.starts) * own_model if cuts.calendar else 1
    sets_each = 4 * (_USUAL_BINS if own_model and spec.score else 1) * periods
    screened = {} if trains else countable_columns(look, 2 * MOST_ENTRIES / sets_each)
    grain = _first_grain(look, cuts, screened, own_model)
    if any(_spellings(look, name, grain) > _MOST_SPELLINGS for name in look.schema.spec.named_columns):
        Gathered.of(look.table, look, cuts)  # that is nearly always an error, and the sample shows it sooner
    median = 0.5 if spec.favourable or spec.wants_posting or not spec.target else None  # for scoring rates
    for passes in range(1, _MOST_PASSES + 1):
        table, fetched = merged(engine, grain)
        if furniture.is_empty(table).any() and not grain.reads_rest:
            table, fetched = merged(engine, grain := replace(grain, reads_rest=True))
        gathered = replace(Gathered.of(table, look, cuts), grain=grain, fetched=fetched, screened=screened)
        coarse = coarse_bins(gathered.selection.population, spec.capacity or median)
        if not (grain.bins and len(coarse)) or passes == _MOST_PASSES:
            break
        grain = replace(grain, bins=grain.bins.refined(np.sort(spec.score_sign * coarse)))
        if len(table) > MOST_ENTRIES and grain.bins and not grain.bins.splits:
            break
    return gathered


def _spellings(look: DataRows, name: str, grain: Grain) -> int:
    """How many values of a column would come out one by one."""
    if scale := next((scale for scale in grain.scales.values() if scale.column == name), None):
        stray = scale.type.read(look.raw(name)).stray
        return len(stray.values) if stray else 0
    return len(look.table[name].values) * (name in grain.spelled)


def _first_grain(look: DataRows, cuts: Cuts, screened: dict[str, Bands | None], needs_scores: bool) -> Grain:
    spec = look.schema.spec

    def scale(column: str, must_be: Demand | None, edges: list[float], apart: list[float] | None = None) -> Scale:
        look.read(column, must_be)
        return Scale(column, look.schema.types[column, must_be], tuple(edges), tuple(apart or ()))

    amounts = {"weight": spec.weight, "count": spec.count, "miss_cost": spec.cost_fn, "alarm_cost": spec.cost_fp}
    scales = {
        role: scale(name, "number", [0, SMALLEST, MOST_CASES if role == "count" else LARGEST])
        for role, name in amounts.items()
        if isinstance(name, str)
    }
    banded = cuts.bands | {name: bands for name, bands in screened.items() if bands}
    for at, (name, bands) in enumerate(banded.items()):
        scales[f"group_{at}"] = scale(name, None, bands.all_edges, bands.apart)
    if spec.time and cuts.periods and cuts.calendar:
        edges = [*cuts.periods.starts, *[cuts.periods.test_from] * bool(spec.test_from)]
        scales["time"] = scale(spec.time, "time", edges + cuts.calendar.starts * needs_scores)
    bins = None
    if spec.score:
        scales["score"] = scale(spec.score, "number", [] if spec.threshold is None else [spec.threshold])
        bins = Bins.for_sample(look.read(spec.score, "number").numbers) if needs_scores else None
    spelled = [
        spec.target,
        spec.prediction,
        *(name for name in (*spec.dividing_columns, *screened) if name not in banded),
    ]
    for at, rule in enumerate(exclusion_rules(look.schema)):
        if 0 < len(look.table[rule.column].values) <= _FEW_SPELLINGS:
            spelled.append(rule.column)
        else:
            scales[f"rule_{at}"] = _scale_of(rule, look)
    if spec.count:
        spelled += [column.name for column in look.table.columns if furniture.margin_words(column).any()]
    return Grain(tuple(dict.fromkeys(filter(None, spelled))), scales, bins)


def _scale_of(rule: Condition, look: DataRows) -> Scale:
    """It keeps apart what the rule tells apart."""
    assert look.everyone is not None
    must_be: Demand | None = "time" if rule.is_limit else None
    column, written = look.everyone.read(rule.column, must_be), look.everyone.schema.types[rule.column, must_be]
    if written.kind == "text":
        return Scale(rule.column, replace(written, singled_out=tuple(map(text_key, rule.values))))
    starts, ends = (side[np.isfinite(side)].tolist() for side in rule.spans(column))
    edges = starts + ends if rule.is_limit or written.kind == "date" else []
    return Scale(rule.column, written, tuple(edges), tuple(starts))


def row_blocks(engine: Engine, gathered: Gathered, also: Sequence[str] = ()) -> Iterator[DataRows]:
    """The cohort, row by row, with the columns that define it and these others."""
    assert gathered.grain
    grain, definition = replace(gathered.grain, spelled=(*gathered.grain.spelled, *also)), gathered.definition
    return (cohort_of(block, definition.schema, definition.totals_row) for block in blocks(engine, grain))


def draw_audited(engine: Engine, gathered: Gathered, chances: Array, seed: int) -> RawTable:
    """A sample of the audited rows alone, with its own chance for each class."""
    random, drawn = np.random.default_rng(seed), []
    for rows in row_blocks(engine, gathered):
        block = gathered.definition.apply(rows).population
        audited = (block.outcome != UNKNOWN) | (gathered.definition.target is None)
        drawn.append(block.positions[audited & (random.random(len(block)) < chances[block.outcome])])
    return engine.whole_rows(engine.rows_at(np.concatenate(drawn)))


def coarse_bins(population: Population, capacity: float | None) -> Array:
    """The lowest and highest score of the bins whose unknown order could move AUC-PR by a fraction of 0.001, or
    leave 1% of the capacity unused."""
    output = population.outputs.get(AUDITED)
    if output is None or output.scores is None or output.tops is None or np.isnan(output.scores).all():
        return np.zeros((0, 2))
    scored = np.flatnonzero(~np.isnan(output.scores))
    _, first, level = np.unique(-output.scores[scored], return_index=True, return_inverse=True)
    weight, outcome = population.weight[scored], population.outcome[scored]
    positives, labelled, decided = (np.bincount(level, weight * kind) for kind in (outcome == 1, outcome >= 0, 1))
    precision = np.cumsum(positives) / np.maximum(np.cumsum(labelled), SMALLEST)
    coarse = positives * np.abs(np.diff(precision, prepend=1)) > 0.0002 * positives.sum()
    if capacity:
        places, reached = capacity * decided.sum(), np.cumsum(decided)
        coarse |= (reached - decided < 0.99 * places) & (places < reached)
    ranges = np.column_stack([output.scores[scored][first], output.tops[scored][first]])
    return np.asarray(ranges[coarse & (ranges[:, 1] > ranges[:, 0])])


def draw(engine: Engine, gathered: Gathered, chances: Array, seed: int) -> RawTable:
    """A sample with its own chance for each class."""
    rare = int(chances.argmax())
    name, *values = _target_values(gathered)
    more = nw.col(engine.alias(name)).is_in(values[1 - rare]), float(chances[rare])
    return engine.whole_rows(engine.draw(float(chances.min()), seed, more))


def _target_values(gathered: Gathered) -> tuple[str, list[object], list[object]]:
    """Its name, and its positive and negative values as the engine has them."""
    target, rows = gathered.definition.target, gathered.rows
    assert target and gathered.fetched is not None
    values, labels = gathered.fetched[target.name].take(rows.at), target.labels(rows.raw(target.name))
    positive, negative = (list(dict.fromkeys(values.filter(labels == label).to_pylist())) for label in (1, 0))
    return target.name, positive, negative


def _compared(data: Dataset, columns: list[Column]) -> dict[str, bool]:
    """For each, whether its spellings are merged."""
    return {column.name: not column.is_ordered and len(column.values) <= MOST_MERGED for column in columns}


def count_copies(engine: Engine, gathered: Gathered, data: Dataset) -> dict[Alike, Matches]:
    sets: dict[str, dict[str, bool]] = {}
    expected: dict[str, float] = {}
    rows = data.summary.lines
    for alike, columns in data.alike_in.items():
        limit = UNLIKELY_IN_EVERY_COLUMN if alike == "all" else UNLIKELY
        if could_hold_copies(columns, seen := data.sample_matches(columns), rows, limit):
            sets[alike] = _compared(data, columns)
            expected[alike] = _repeated_patterns(seen, rows)
    if not sets:
        return {}
    repeats, table = find_repeats(engine, sets, _target_values(gathered) if data.target else None, expected)
    audited, columns = np.zeros(0, np.intp), []
    if len(table):
        selection = gathered.definition.select(table)
        audited = selection.at[selection.population.audited]
        columns = read_columns(table, None, gathered.rows.schema, [column.name for column in data.columns])
    typed = {column.name: column for column in columns}
    return {
        alike: replace(
            _matches(repeats[alike], audited, typed, compared, rows),
            is_crowded=data.sample_matches(compared).is_crowded,
        )
        for alike, compared in data.alike_in.items()
        if alike in sets
    }


def _repeated_patterns(sample: Matches, rows: int) -> float:
    """A pair is in the sample only if both of its rows are. But there are no more patterns than the sample suggests."""
    times = max(1.0, rows / sample.rows)
    return float(min((sample.size > 1).sum() * times**2, rows / 2, (sample.size == 1).sum() * times + len(sample.size)))


def _matches(repeats: Repeats, audited: Array, typed: dict[str, Column], sampled: list[Column], rows: int) -> Matches:
    kept = np.isin(repeats.rows, audited)
    size, stands_for = repeats.size[kept], repeats.stands_for[kept]
    counts = [
        counts_in_whole(column, _codes_in(column, typed[column.name])[repeats.rows[kept]], size, rows)
        for column in (sampled if kept.any() else [])
    ]
    # The rows that repeat nothing are one more pattern, unless they may be only the error of an estimate.
    singles = rows - float(size @ stands_for)
    more = slice(int(singles > (0.5 if (stands_for == 1).all() else 0.01 * rows)))
    return Matches(
        np.append(size, np.ones(1, np.int64)[more]),
        np.append(repeats.positives[kept], [0][more]),
        np.append(expected_rows(counts, rows, len(size)), [1][more]),
        np.append(stands_for, [singles][more]),
        repeats.hashes[kept],
        repeats.is_exact,
    )


def _codes_in(sample: Column, other: Column) -> Array:
    """Each of the other's rows, by the sample's codes; -2 for a value that the sample lacks."""
    codes = {value: code for code, value in enumerate(sample.values.tolist())}
    values = (other if other.is_ordered == sample.is_ordered else other.as_codes()).values.tolist()
    return np.array([*(codes.get(value, -2) for value in values), -1])[other.codes]


def with_clusters(engine: Engine, gathered: Gathered, data: Dataset) -> Gathered:
    """Counted again with people, or copies, kept apart.

    Where there are too many, each falls into one of a number of buckets. The variance between buckets estimates
    that between people.
    """
    assert gathered.grain
    room = MOST_ENTRIES // len(gathered.rows.table)
    buckets = 2**62 if engine.rows <= MOST_ENTRIES else max(room, _FEWEST_BUCKETS)
    alike, person = data.clustered_by, data.subject_column
    if alike == "person" and person:
        no_values = {"", "nan", *NO_ANSWER, *(token.strip().lower() for token in data.spec.missing)}
        no_values |= {text.lower() for text in (person.stray.values if person.stray else ())}  # read as missing
        clusters = Clusters(_compared(data, [person]), buckets, tuple(sorted(no_values)))
    elif alike and alike != "person" and (matches := data.engine_matches.get(alike)):
        by_chance = matches.pattern[~matches.copied()[: len(matches.pattern)]]
        clusters = Clusters(_compared(data, data.alike_in[alike]), buckets, no_hashes=tuple(by_chance.tolist()))
    else:
        return gathered
    grain = replace(gathered.grain, clusters=clusters)
    rows = cohort_of(merged(engine, grain)[0], gathered.rows.schema, gathered.definition.totals_row)
    return Gathered(rows, gathered.definition, gathered.definition.apply(rows), grain, screened=gathered.screened)
