"""Asking an engine for what a population needs, at the coarsest grain that changes no finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array
from auditor.population.cohort import cohort_of
from auditor.population.data_rows import SMALLEST, DataRows
from auditor.population.definition import Cuts, Definition, Selection
from auditor.population.grain import first_grain, spellings
from auditor.population.groups import Bands
from auditor.population.periods import PERIODS
from auditor.population.population import AUDITED, UNKNOWN, Population
from auditor.population.screening import countable_columns
from auditor.reading import furniture
from auditor.reading.engines.engine import Engine
from auditor.reading.engines.merge import Grain, blocks, merged
from auditor.reading.raw import RawTable

MOST_ENTRIES = 500_000  # that are aimed for. Many group columns can make more
_USUAL_BINS = 500
_MOST_PASSES = 4
_MOST_SPELLINGS = 20_000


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
    grain = first_grain(look, cuts, screened, own_model)
    if any(spellings(look, name, grain) > _MOST_SPELLINGS for name in look.schema.spec.named_columns):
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


def row_blocks(engine: Engine, gathered: Gathered, also: Sequence[str] = (), share: float = 1) -> Iterator[DataRows]:
    """The cohort, row by row, with the columns that define it and these others; or a share of it."""
    assert gathered.grain
    grain, definition = replace(gathered.grain, spelled=(*gathered.grain.spelled, *also)), gathered.definition
    drawn = blocks(engine, grain, share, definition.schema.spec.seed)
    return (cohort_of(block, definition.schema, definition.totals_row) for block in drawn)


def draw_audited(engine: Engine, gathered: Gathered, chances: Array, seed: int) -> RawTable:
    """A sample of the audited rows alone, with its own chance for each class."""
    random, drawn = np.random.default_rng(seed), []
    for rows in row_blocks(engine, gathered, share=chances.max()):  # so that few rows leave the engine
        block = gathered.definition.apply(rows).population
        audited = (block.outcome != UNKNOWN) | (gathered.definition.target is None)
        drawn.append(block.positions[audited & (random.random(len(block)) < (chances / chances.max())[block.outcome])])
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
    name, *values = target_values(gathered)
    more = nw.col(engine.alias(name)).is_in(values[1 - rare]), float(chances[rare])
    return engine.whole_rows(engine.draw(float(chances.min()), seed, more))


def target_values(gathered: Gathered) -> tuple[str, list[object], list[object]]:
    """Its name, and its positive and negative values as the engine has them."""
    target, rows = gathered.definition.target, gathered.rows
    assert target and gathered.fetched is not None
    values, labels = gathered.fetched[target.name].take(rows.at), target.labels(rows.raw(target.name))
    positive, negative = (list(dict.fromkeys(values.filter(labels == label).to_pylist())) for label in (1, 0))
    return target.name, positive, negative
