"""Rows that are copies of other rows."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.copies import find_matches
from auditor.population.dataset import Dataset
from auditor.reading.column import Column
from auditor.results.facts.data import Copies

MANY = 0.02


def find(data: Dataset) -> Iterator[Problem]:
    copies, apart_from = _copies(data.columns, len(data), 0.01), []
    row_numbers = [c.name for c in data.columns_left_out("identifier") if len(c.values) >= 0.9 * c.present]
    if row_numbers:
        # Different people can match in all else, so it takes many such rows to be a finding.
        renumbered = _copies([c for c in data.columns if c.name not in row_numbers], len(data), 1e-5)
        if renumbered > max(copies, MANY * len(data)):
            copies, apart_from = renumbered, row_numbers
    if copies:
        yield Problem(
            "review" if copies > MANY * len(data) else "note", [], Copies(copies, copies / len(data), apart_from)
        )


def _copies(columns: list[Column], rows: int, most_by_chance: float) -> int:
    matches = find_matches(columns, rows)
    return int((matches.size[matches.copied(most_by_chance)] - 1).sum())


CHECK = Check("duplicate-rows", find, needs_all_rows=True)
