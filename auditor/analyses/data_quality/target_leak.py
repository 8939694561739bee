"""Columns that give the outcome away."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import Leaks


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for kept in (False, True):
        leaks = {name: leak for name, leak in data.leaks.items() if (name in data.spec.keep) == kept}
        if leaks:
            yield Problem(
                "review",
                list(leaks),
                Leaks(leaks, "kept" if kept else "supplied_model" if data.spec.supplied else "left_out"),
            )


CHECK = Check("target-leak", find, ("outcomes",))
