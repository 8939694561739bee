"""Groups with too few rows of a class for their rates to say much."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.population.groups import POOL
from auditor.results.facts.data import SmallGroups, ValueRows

FEWEST = 30


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        rows = grouping.sum()
        fewest = rows
        if data.target:
            positives = grouping.sum(data.labels)
            fewest = np.minimum(positives, rows - positives)
        small = [name for name, count in zip(grouping.names, fewest, strict=True) if count < FEWEST and name != POOL]
        pool = ValueRows(POOL, int(rows[-1])) if POOL in grouping.names else None
        if small or pool:
            yield Problem(
                "note", [grouping.attribute], SmallGroups(grouping.attribute, small, FEWEST, bool(data.target), pool)
            )


CHECK = Check("small-groups", find, ("groups",), needs_all_rows=True)
