"""From a source to a dataset. Memory and the engines take the same steps; an engine only hands over fewer rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from auditor.arrays import Array
from auditor.population import engine_copies, in_engine
from auditor.population.cohort import cohort_of, exclusions
from auditor.population.data_rows import DataRows
from auditor.population.dataset import CohortRows, Dataset, SourceSummary, people_in
from auditor.population.definition import Cuts, Definition, row_weights
from auditor.population.expectations import check_expectations, expected_columns
from auditor.population.features import assign_roles, is_padding, read_columns
from auditor.population.flow import group_flows
from auditor.population.in_engine import Gathered
from auditor.population.named_columns import spelled_as_in
from auditor.population.per_id import one_row_each
from auditor.population.population import UNKNOWN, Population
from auditor.population.requirements import (
    require_auditable,
    require_distinct_groups,
    require_no_margins,
    require_references,
    require_split,
)
from auditor.population.rivals import read_rival
from auditor.population.roles import as_categories_if_coded
from auditor.population.sampling import draw_cases, sampling_chances
from auditor.population.screening import grouped_by, unnamed_columns
from auditor.reading import furniture, limits, names
from auditor.reading.raw import RawTable, release_memory
from auditor.reading.schema import Schema
from auditor.reading.source import Source
from auditor.spec import Spec

# The population again, with one entry a row of the source, a block at a time.
RowByRow = Callable[[], Iterator[Population]]
_FEWEST_TO_LEARN_FROM = 50  # rows of a sample that --exclude leaves. With fewer, types are learned from all
_FEWEST_AUDITED = 0.25  # of a large table's rows. Under that, its first sample holds too few of them


def prepare(source: Source, spec: Spec, with_model: bool) -> tuple[Dataset, RowByRow]:
    release_memory()
    spec, engine = spelled_as_in(spec, source.table.columns), source.engine
    own_model, trains = with_model and spec.supplied, with_model and not spec.supplied
    look = cohort_of(source.table, Schema(source.table, spec), furniture.totals_row(source.table))
    if engine and look.everyone and len(look) < _FEWEST_TO_LEARN_FROM:
        look = replace(look, at=look.everyone.at, cases=look.everyone.cases)
    cuts = Cuts.learn(look)
    if spec.per_id:
        source = replace(source, table=one_row_each(look, Definition.learn(look, cuts, None)))
        look = cohort_of(source.table, look.schema, furniture.totals_row(source.table))
    gathered = (
        in_engine.gather(engine, look, cuts, trains, own_model) if engine else Gathered.of(source.table, look, cuts)
    )
    require_auditable(gathered.selection, gathered.definition)
    if spec.count:
        require_no_margins(gathered.rows)
    if with_model and spec.test_from and spec.time:
        require_split(gathered.selection.population, spec)

    data = replace(_dataset(source, gathered, trains), calendar=cuts.calendar)
    if source.table.stands_for is not None:
        data = replace(data, rows_each=source.table.stands_for[data.sample.positions])
    if spec.expect:  # first on the sample, from which the columns' types are learned
        data = replace(data, expectations=check_expectations([look], spec))
    if engine is None:
        people = _people(data, gathered.rows.table, gathered.definition.schema)
        population = replace(data.population, clusters=_clusters(data, gathered, people))
        data = _with_flow(replace(data, population=population), gathered, people)
        return _finished(data, source, gathered, trains), lambda: iter([population])
    if spec.expect:
        every_row = in_engine.row_blocks(engine, gathered, expected_columns(spec))
        data = replace(data, expectations=check_expectations(every_row, spec))
    data = replace(data, engine_matches=engine_copies.count_copies(engine, gathered, data))
    if own_model or spec.dividing_columns or gathered.screened:
        gathered = engine_copies.with_clusters(engine, gathered, data)
    data = _with_flow(data, gathered, gathered.rows.table.clusters)

    def row_by_row() -> Iterator[Population]:
        return (gathered.definition.apply(rows).population for rows in in_engine.row_blocks(engine, gathered))

    population = replace(gathered.selection.population, clusters_are_people=data.population.clusters_are_people)
    if population.clusters is not None and data.clustered_by != "person":  # copies are sought among audited rows only
        audited = (population.outcome != UNKNOWN) | (data.target is None)
        population = replace(population, clusters=np.where(audited, population.clusters, UNKNOWN))
    return _finished(replace(data, population=population), source, gathered, trains), row_by_row


def _finished(data: Dataset, source: Source, gathered: Gathered, trains: bool) -> Dataset:
    spec = data.spec.model_copy(update={"reference": require_references(data)})
    require_distinct_groups(data.population)
    screened, cohort = _screened(data, source, gathered, trains), _with_unlabelled(data, source, gathered)
    return replace(data, spec=spec, screened=screened, with_unlabelled=cohort)


def _with_unlabelled(data: Dataset, source: Source, gathered: Gathered) -> CohortRows | None:
    spec, definition = data.spec, gathered.definition
    if not ((spec.time or spec.train is not None) and data.target and "no label" in data.summary.rows_left_out):
        return None
    rows = cohort_of(source.table, definition.schema, definition.totals_row)
    rows = rows if source.table.stands_for is None else rows.take(source.table.stands_for[rows.at] > 0)
    columns = read_columns(source.table, rows.at, definition.schema, [column.name for column in data.describing])
    columns = [replace(as_categories_if_coded(column), cases=rows.cases) for column in columns]
    time, labels = rows.read(spec.time, "time") if spec.time else None, data.target.labels(rows.raw(data.target.name))
    weights = np.array([rows.sizes * row_weights(rows) ** power for power in (1, 2)])
    return CohortRows(columns, time, weights, labels != UNKNOWN, rows.sizes)


def _screened(data: Dataset, source: Source, gathered: Gathered, trains: bool) -> Population | None:
    if not (unnamed := unnamed_columns(data)):
        return None
    if trains:
        columns = [column for column in data.columns if column.name in unnamed]
        return grouped_by(columns, replace(data.sample, clusters=data.clusters), {})
    schema, table, at, rows = gathered.definition.schema, gathered.rows.table, gathered.selection.at, data.population
    if source.engine and not gathered.screened.keys() >= set(unnamed):
        # Unlike the checks' sample, the first look has the rows without an outcome, which count in selection rates.
        table, look = source.table, gathered.definition.select(source.table)
        people, at = _people(data, table, schema), look.at
        clusters = None if people is None else people[at]
        rows = replace(look.population, clusters=clusters, clusters_are_people=rows.clusters_are_people)
    return grouped_by(read_columns(table, at, schema, unnamed), rows, gathered.screened)


def _with_flow(data: Dataset, gathered: Gathered, clusters: Array | None) -> Dataset:
    people = clusters if data.clustered_by == "person" and data.sample.clusters_are_people else None
    return replace(data, flow=group_flows(gathered.rows, gathered.definition, gathered.selection, people))


def _dataset(source: Source, gathered: Gathered, trains: bool) -> Dataset:
    definition, selection = gathered.definition, gathered.selection
    schema, population = definition.schema, selection.population
    table, at, sample = _sample(source, gathered, trains)
    spec, weights = schema.spec, sample.weight if np.ptp(sample.weight) else None
    wanted = [raw.name for raw in table.columns if not is_padding(raw, spec)]
    is_every_row = len(at) == len(table) and not spec.count
    columns = read_columns(table, None if is_every_row else at, schema, wanted)
    lines = round(gathered.rows.table.rows[selection.at[population.audited]].sum())
    roles = assign_roles(columns, spec, sample, weights, min(1, len(np.unique(at)) / lines) if source.engine else 1)
    summary = SourceSummary(
        name=source.name,
        sha256=source.sha256,
        size_bytes=source.size_bytes,
        lines=lines,
        rows_audited=round(population.rows[population.audited].sum()),
        positives=round(population.by_class(population.rows)[1]) if definition.target else None,
        rows_left_out=selection.left_out,
        exclusions=exclusions(gathered.rows),
        empty_rows=gathered.rows.empty,
        empty_columns=len(table.columns) - len(wanted),
        notes=source.table.notes,
    )
    types = {name: kind for (name, must_be), kind in schema.types.items() if must_be is None}
    flagged = definition.decided.positive_values if definition.decided else []
    if roles.subject_column and not spec.id and names.names_a_place(roles.subject_column.name):
        population, sample = (replace(rows, clusters_are_people=False) for rows in (population, sample))
    target, sampled = definition.target, DataRows(table, schema, at, None)
    rivals = {name: read_rival(sampled, name, target) for name in spec.versus} if target else {}
    return Dataset(
        spec, summary, target, flagged, population, sample, weights, types=types, rivals=rivals, **vars(roles)
    )


def _sample(source: Source, gathered: Gathered, trains: bool) -> tuple[RawTable, Array, Population]:
    """A table, the row of it for each sampled case, and those cases."""
    table, engine, selection = source.table, source.engine, gathered.selection
    population, seed, width = selection.population, gathered.definition.schema.spec.seed, len(table.columns)
    counted = gathered.definition.schema.spec.count
    cases = population.rows[population.audited].sum()
    fits = not engine and not (counted and limits.is_large(cases, width))
    chances = sampling_chances(population, cases if fits else limits.sample_rows(width, trains))
    of_rows = np.ones(2)
    if engine:  # it drew rows at the first look, and their cases are drawn here
        lines = gathered.rows.table.rows[selection.at[population.audited]].sum()
        is_sparse = lines < _FEWEST_AUDITED * engine.rows
        of_rows = np.minimum(1, len(table) / (lines if is_sparse else engine.rows) * chances / chances.min())
        if is_sparse:
            of_rows = of_rows if counted else chances
            table = in_engine.draw_audited(engine, gathered, of_rows, seed)
        elif np.ptp(of_rows):
            table = in_engine.draw(engine, gathered, of_rows, seed)
        selection, chances = gathered.definition.select(table), np.minimum(chances, of_rows) if counted else of_rows
    drawn = draw_cases(selection.population, chances / of_rows, seed)
    is_everyone = np.array_equal(drawn, np.arange(len(selection.population)))
    sample = selection.population if is_everyone else selection.population.take(drawn)
    if counted or np.ptp(chances):
        sample = sample.scaled(1 / sample.rows, chances.max() / chances[sample.outcome])
    if counted and of_rows.min() < 1:  # the cases of one row were drawn together
        sample = replace(sample, clusters=sample.positions)
    return table, selection.at[drawn], sample


def _people(data: Dataset, table: RawTable, schema: Schema) -> Array | None:
    """For each row of a table in memory, which may hold rows that the sample lacks."""
    if data.clustered_by != "person" or not data.subject_column:
        return None
    return people_in(read_columns(table, None, schema.for_all_rows, [data.subject_column.name])[0])


def _clusters(data: Dataset, gathered: Gathered, people: Array | None) -> Array | None:
    if people is not None:
        return np.asarray(people[gathered.selection.at])
    if data.clusters is None:
        return None
    clusters = np.full(len(data.population), UNKNOWN)
    clusters[data.population.audited] = data.clusters
    return clusters
