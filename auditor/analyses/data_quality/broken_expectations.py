"""Rows that break the user's own rules."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.evidence import Evidence


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for column in data.spec.expect:
        if broken := [rule for rule in data.expectations if rule.column == column and not rule.holds]:
            yield Problem("review", [column], broken)


CHECK = Check("broken-expectation", find, ("expectations",), is_exact=always)
