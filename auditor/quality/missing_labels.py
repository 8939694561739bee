"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import LEVEL, Check, Problem
from auditor.quality.evidence import each
from auditor.results.basics import SMALLEST_SHOWN
from auditor.stats.tests import rates_differ

MANY = 0.05


def find(data: Dataset) -> Iterator[Problem]:
    census = data.census
    if not (missing := census.rows_left_out.get("no label")):
        return
    share = missing / (census.rows_audited + sum(census.rows_left_out.values()))
    evidence, uneven = [], False
    for column, groups in census.unlabelled.items():
        shown = {name: counts for name, counts in groups.items() if counts[1] >= SMALLEST_SHOWN}
        without, rows = np.array(list(shown.values()), int).reshape(-1, 2).T
        differs = rates_differ(without, rows) < LEVEL / len(census.unlabelled)
        uneven |= differs
        worst_first = dict(
            sorted(((name, c) for name, c in shown.items() if c[0]), key=lambda item: -item[1][0] / item[1][1])
        )
        if worst_first:
            by_group = each(worst_first, lambda counts: f"{counts[0]:,} of {counts[1]:,}")
            evidence.append(f"By {words.short(column)}{', unevenly beyond chance' if differs else ''}: {by_group}.")
    yield Problem(
        "review" if uneven or share > MANY else "note",
        [str(data.spec.target)],
        f"{words.counted(missing, 'row')} ({words.percent(share)}) had no label and "
        f"{words.agree(missing, 'was', 'were')} left out.",
        " ".join(evidence),
        "Find out why these outcomes are unknown. Unless it is by chance, every rate here is skewed.",
    )


CHECK = Check("missing-labels", "missing labels", "Every row has a label.", find, ("target",), uses_census=True)
