"""Rows that have a label but could not be audited."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.data_quality.comparisons import left_out_by_group
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import Unaudited

MANY = 0.01


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    reasons = {
        str(reason): rows
        for reason, rows in data.summary.rows_left_out.items()
        if reason not in ("excluded", "same id", "no label")
    }
    if rows := sum(reasons.values()):
        losses, uneven = left_out_by_group(
            data, {"no score", "no prediction", "no time"}, before={"excluded", "same id", "zero weight", "no label"}
        )
        yield Problem(
            "review" if uneven or rows - reasons.get("zero weight", 0) > MANY * data.summary.rows_audited else "note",
            [],
            Unaudited(reasons, losses),
        )


CHECK = Check("rows-left-out", find, is_exact=always)
