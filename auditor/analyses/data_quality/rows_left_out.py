"""Rows that have a label but could not be audited."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import left_out_by_group
from auditor.population.dataset import Dataset
from auditor.results.facts.data import Unaudited

MANY = 0.01


def find(data: Dataset) -> Iterator[Problem]:
    reasons = {reason: rows for reason, rows in data.summary.rows_left_out.items() if reason != "no label"}
    if rows := sum(reasons.values()):
        losses, uneven = left_out_by_group(data.summary.unscored)
        yield Problem(
            "review" if uneven or rows > MANY * data.summary.rows_audited else "note", [], Unaudited(reasons, losses)
        )


CHECK = Check("rows-left-out", find, exact=True)
