"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem
from auditor.quality.evidence import left_out_by_group

MANY = 0.05


def find(data: Dataset) -> Iterator[Problem]:
    census = data.census
    if not (missing := census.rows_left_out.get("no label")):
        return
    share = missing / (census.rows_audited + sum(census.rows_left_out.values()))
    evidence, uneven = left_out_by_group(census.unlabelled)
    yield Problem(
        "review" if uneven or share > MANY else "note",
        [str(data.spec.target)],
        f"{words.counted(missing, 'row')} ({words.percent(share)}) had no label and "
        f"{words.agree(missing, 'was', 'were')} left out.",
        evidence,
        "Find out why these outcomes are unknown. Unless it is by chance, every rate here is skewed.",
    )


CHECK = Check("missing-labels", "missing labels", "Every row has a label.", find, ("target",), uses_census=True)
