"""Rows that are alike in everything but their label."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import Conflicts

MANY = 0.02


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if not (matches := data.matches("described")):
        return
    conflicting = matches.copied() & (matches.positives > 0) & (matches.positives < matches.size)
    if share := matches.rows_in(conflicting) / matches.rows:
        # One person's rows may well repeat with different outcomes.
        yield Problem(
            "review" if share > MANY and data.subject_column is None else "note",
            [str(data.spec.target)],
            Conflicts(matches.rows_in(conflicting), share, matches.sets_in(conflicting)),
        )


CHECK = Check(
    "conflicting-labels", find, ("outcomes",), lambda data: data.counts_every_row("described"), lacks=without_features
)
