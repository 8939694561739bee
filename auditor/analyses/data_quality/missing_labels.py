"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import left_out_by_group
from auditor.population.dataset import Dataset
from auditor.results.facts.data import Unlabelled

MANY = 0.05


def find(data: Dataset) -> Iterator[Problem]:
    summary = data.summary
    if not (missing := summary.rows_left_out.get("no label")):
        return
    share = missing / (summary.rows_audited + sum(summary.rows_left_out.values()))
    losses, uneven = left_out_by_group(summary.unlabelled)
    yield Problem(
        "review" if uneven or share > MANY else "note", [str(data.spec.target)], Unlabelled(missing, share, losses)
    )


CHECK = Check("missing-labels", find, ("target",), exact=True)
