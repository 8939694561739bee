"""Copies and people among all the rows that an engine holds."""

from dataclasses import replace

import numpy as np

from auditor.arrays import Array
from auditor.population.cohort import cohort_of
from auditor.population.copies import (
    UNLIKELY,
    UNLIKELY_IN_EVERY_COLUMN,
    Matches,
    could_hold_copies,
    counts_in_whole,
    expected_rows,
)
from auditor.population.dataset import Alike, Dataset
from auditor.population.features import read_columns
from auditor.population.in_engine import MOST_ENTRIES, Gathered, target_values
from auditor.reading.categories import MOST_MERGED
from auditor.reading.column import NO_ANSWER, Column
from auditor.reading.engines.engine import Engine
from auditor.reading.engines.merge import Clusters, merged
from auditor.reading.engines.repeats import Repeats, find_repeats

_FEWEST_BUCKETS = 50


def _compared(columns: list[Column]) -> dict[str, bool]:
    """For each, whether its spellings are merged."""
    return {column.name: not column.is_ordered and len(column.values) <= MOST_MERGED for column in columns}


def count_copies(engine: Engine, gathered: Gathered, data: Dataset) -> dict[Alike, Matches]:
    sets: dict[str, dict[str, bool]] = {}
    expected: dict[str, float] = {}
    rows = data.summary.lines
    for alike, columns in data.alike_in.items():
        limit = UNLIKELY_IN_EVERY_COLUMN if alike == "all" else UNLIKELY
        if could_hold_copies(columns, seen := data.sample_matches(columns), rows, limit):
            sets[alike] = _compared(columns)
            expected[alike] = _repeated_patterns(seen, rows)
    if not sets:
        return {}
    repeats, table = find_repeats(engine, sets, target_values(gathered) if data.target else None, expected)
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
        clusters = Clusters(_compared([person]), buckets, tuple(sorted(no_values)))
    elif alike and alike != "person" and (matches := data.engine_matches.get(alike)):
        by_chance = matches.pattern[~matches.copied()[: len(matches.pattern)]]
        clusters = Clusters(_compared(data.alike_in[alike]), buckets, no_hashes=tuple(by_chance.tolist()))
    else:
        return gathered
    grain = replace(gathered.grain, clusters=clusters)
    rows = cohort_of(merged(engine, grain)[0], gathered.rows.schema, gathered.definition.totals_row)
    return Gathered(rows, gathered.definition, gathered.definition.apply(rows), grain, screened=gathered.screened)
