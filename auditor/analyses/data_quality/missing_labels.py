"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import left_out_by_group
from auditor.population.dataset import Dataset

MANY = 0.05


def find(data: Dataset) -> Iterator[Problem]:
    summary = data.summary
    if not (missing := summary.rows_left_out.get("no label")):
        return
    share = missing / (summary.rows_audited + sum(summary.rows_left_out.values()))
    evidence, uneven = left_out_by_group(summary.unlabelled)
    yield Problem(
        "review" if uneven or share > MANY else "note",
        [str(data.spec.target)],
        f"{words.counted(missing, 'row')} ({words.percent(share)}) had no label and "
        f"{words.agree(missing, 'was', 'were')} left out.",
        evidence,
        "Find out why these outcomes are unknown. Unless it is by chance, every rate here is skewed.",
    )


CHECK = Check("missing-labels", "missing labels", "Every row has a label.", find, ("target",), exact=True)
