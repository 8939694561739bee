"""Rows that have a label but could not be audited."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import left_out_by_group
from auditor.population.dataset import Dataset

MANY = 0.01


def find(data: Dataset) -> Iterator[Problem]:
    reasons = {reason: rows for reason, rows in data.summary.rows_left_out.items() if reason != "no label"}
    if rows := sum(reasons.values()):
        by_group, uneven = left_out_by_group(data.summary.unscored)
        yield Problem(
            "review" if uneven or rows > MANY * data.summary.rows_audited else "note",
            [],
            f"{words.counted(rows, 'row')} could not be audited and {words.agree(rows, 'was', 'were')} left out.",
            f"By reason: {'; '.join(f'{reason}, {count:,}' for reason, count in reasons.items())}. {by_group}",
            "Fill in what is missing, or confirm that these rows are like the rest.",
        )


CHECK = Check(
    "rows-left-out", "rows left out", "No row was left out for want of a score, decision or time.", find, exact=True
)
