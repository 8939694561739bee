"""Rows and people that are in the training file and in the audited one."""

import numpy as np

from auditor.arrays import Array
from auditor.population.copies import find_matches
from auditor.population.dataset import Dataset
from auditor.population.joining import shared_columns
from auditor.reading import names
from auditor.reading.column import Column
from auditor.results.facts import RawFinding
from auditor.results.stability import Overlap

_MANY = 0.01  # of the audited rows
_RARE = 3  # rows of one pattern


def find_overlap(data: Dataset, train: Dataset) -> Overlap:
    earlier = len(train)
    overlap = Overlap(rows=len(data), copies=0, alike=0)
    if columns := shared_columns(data, data.features + data.columns_left_out("group", "leak")):
        matches = find_matches(columns, np.zeros(earlier + len(data)))
        alike = _seen_before(matches.pattern, earlier)
        unlikely = int((alike & matches.copied()[matches.pattern[earlier:]]).sum())
        overlap = Overlap(
            rows=len(data), copies=max(unlikely, _beyond_chance(matches.pattern, earlier)), alike=int(alike.sum())
        )
        unique = [c for c in data.columns_left_out("identifier") if c.name in data.row_numbers]
        by_number = (_same_by_number(number, columns, earlier) for number in shared_columns(data, unique))
        overlap = overlap.model_copy(update={"copies": max(overlap.copies, *by_number, 0)})
    marks = _marks_of_people(data, train)
    if (person := data.subject_column) and any(person is mark for mark in marks) and not train.column(person.name):
        overlap = overlap.model_copy(update={"lacks": person.name})
    for column in shared_columns(data, marks):
        theirs = _seen_before(column.codes, earlier) & ~column.absent[earlier:]
        if theirs.sum() > (-1 if overlap.their_rows is None else overlap.their_rows):
            people = len(np.unique(column.codes[earlier:][theirs]))
            found = {"id_column": column.name, "people": people, "their_rows": int(theirs.sum())}
            overlap = overlap.model_copy(update=found)
    return overlap


def overlap_finding(overlap: Overlap, sampled: bool) -> RawFinding:
    shared = max(overlap.copies, overlap.their_rows or 0)
    columns = [overlap.id_column] if overlap.id_column and overlap.people else []
    if shared >= _MANY * overlap.rows:
        return RawFinding("train-overlap", "review", overlap, columns, sampled=sampled)
    if overlap.lacks and not shared:
        return RawFinding("train-overlap", "inconclusive", overlap, [overlap.lacks], sampled=sampled)
    cannot_tell = overlap.id_column is None and 2 * overlap.alike > overlap.rows
    return RawFinding("train-overlap", "note" if shared or cannot_tell else "pass", overlap, columns, sampled=sampled)


def _beyond_chance(pattern: Array, earlier: int) -> int:
    """A new row should match a rare training row about as often as another training row does."""
    before, after = (np.bincount(part, minlength=pattern.max() + 1) for part in np.split(pattern, [earlier]))
    matched = after[(before > 0) & (before <= _RARE) & (after <= _RARE)].sum()
    rows, chance = after.sum(), before[(before > 1) & (before <= _RARE + 1)].sum() / earlier
    noise = np.sqrt(rows * (chance + 1 / earlier) * (1 + 3 * rows / earlier))
    return round((matched - rows * chance) / (1 - chance)) if matched - rows * chance > 4 * noise else 0


def _same_by_number(number: Column, columns: list[Column], earlier: int) -> int:
    """Rows that have one identifier in both files, if they then agree far more than any two rows do."""
    _, before, after = np.intersect1d(number.codes[:earlier], number.codes[earlier:], return_indices=True)
    if len(before) < 2 * _RARE:
        return 0
    paired, others = (
        np.mean([column.codes[rows] == column.codes[earlier + after] for column in columns])
        for rows in (before, np.roll(before, len(before) // 2))
    )
    return len(before) if 1 - paired < (1 - others) / 4 else 0


def _seen_before(codes: Array, earlier: int) -> Array:
    return np.isin(codes[earlier:], codes[:earlier])


def _marks_of_people(data: Dataset, train: Dataset) -> list[Column]:
    """Unless the user names it, a column that only numbers each file's rows from the start marks nobody."""
    person = data.subject_column if data.sample.clusters_are_people else None
    if data.spec.id:
        return [person] if person else []
    found = [c for c in data.columns_left_out("identifier", "ignored") if c is person or names.names_a_subject(c.name)]
    return [c for c in found if not (_counts_from_the_start(c) and _counts_from_the_start(train.column(c.name)))]


def _counts_from_the_start(column: Column | None) -> bool:
    if not (column and column.is_integer and len(column.values) == column.present):
        return False
    return bool(column.values[0] <= 1 and column.values[-1] <= 1.1 * len(column.values))
