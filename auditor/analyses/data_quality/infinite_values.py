"""Infinities, which usually come from a division by zero."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if found := {column.name: column.infinite for column in data.columns if column.infinite}:
        yield Problem("note", list(found), found)


CHECK = Check("infinite-values", find)
