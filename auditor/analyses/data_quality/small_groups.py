"""Groups with too few rows of a class for their rates to say much."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.evidence import Evidence
from auditor.population.groups import POOL
from auditor.results.facts.data import SmallGroups, ValueRows

FEWEST = 30


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    counts = evidence.rows
    for grouping in counts.pooled_groups:
        rows = grouping.sum(counts.rows)
        fewest = rows
        if data.target:
            positives = grouping.sum(counts.rows * counts.positive)
            fewest = np.minimum(positives, rows - positives)
        small = [name for name, count in zip(grouping.names, fewest, strict=True) if count < FEWEST and name != POOL]
        pool = ValueRows(POOL, int(rows[-1])) if POOL in grouping.names else None
        if small or pool:
            yield Problem(
                "note", [grouping.attribute], SmallGroups(grouping.attribute, small, FEWEST, bool(data.target), pool)
            )


CHECK = Check("small-groups", find, ("groups",), always)
