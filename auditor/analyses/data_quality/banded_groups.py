"""Whole numbers that were put into bands, though they might be codes."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.population.groups import gets_bands
from auditor.reading import names
from auditor.results.facts.data import Banded


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for column in data.columns:
        unasked = column.name in data.spec.groups and column.name not in data.spec.bins
        if unasked and column.is_integer and gets_bands(column) and "age" not in names.tokens(column.name):
            yield Problem("note", [column.name], Banded(column.name, len(column.values)))


CHECK = Check("banded-groups", find, ("groups",))
