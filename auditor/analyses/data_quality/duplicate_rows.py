"""Rows that are copies of other rows."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.population.copies import MANY_COPIES, UNLIKELY, UNLIKELY_IN_EVERY_COLUMN
from auditor.population.dataset import Alike, Dataset
from auditor.results.facts.data import Copies


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    copies, apart_from = _copies(data, "all", UNLIKELY_IN_EVERY_COLUMN), []
    # Different people can match in all else, so it takes many such rows to be a finding.
    if (renumbered := _copies(data, "renumbered", UNLIKELY)) > max(copies, MANY_COPIES):
        copies, apart_from = renumbered, data.row_numbers
    if copies:
        facts = Copies(round(copies * data.summary.lines), copies, apart_from)
        yield Problem("review" if copies > MANY_COPIES else "note", [], facts)


def _copies(data: Dataset, alike: Alike, most_by_chance: float) -> float:
    """As a share of the rows."""
    if not (matches := data.matches(alike)):
        return 0.0
    copied = matches.copied(most_by_chance)
    return (matches.rows_in(copied) - matches.sets_in(copied)) / matches.rows


CHECK = Check("duplicate-rows", find, is_exact=lambda data: data.counts_every_row("all"))
