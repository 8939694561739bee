"""Groups with too few rows of a class for their rates to say much."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.population.pooling import pooled
from auditor.population.population import UNKNOWN
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.facts.data import SmallGroups, ValueRows
from auditor.results.groups import POOL

FEWEST = 30


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    population = data.population
    # A model's tables name a group by its rows with a decision, whether or not they have an outcome.
    shown = population.rows * ((population.outcome != UNKNOWN) | (data.target is None) | (evidence.model is not None))
    people = population.people(shown)
    classes = [shown * (population.outcome == label) for label in (0, 1)]
    for grouping in (pooled(grouping, people) for grouping in population.groups):
        fewest = rows = grouping.sum(shown)
        if data.target:
            fewest = np.minimum(*map(grouping.sum, classes))
        small = [name for name, count in zip(grouping.names, fewest, strict=True) if count < FEWEST and name != POOL]
        pool = ValueRows(POOL, int(rows[-1])) if POOL in grouping.names else None
        joined = ValueRows(*grouping.join) if grouping.join else None
        # A few people with many rows can hide much of the table in another group.
        hides_much = joined is not None and joined.rows >= max(SMALLEST_SHOWN, SMALL_SHARE * shown.sum())
        if small or pool or joined:
            yield Problem(
                "inconclusive" if hides_much else "note",
                [grouping.attribute],
                SmallGroups(grouping.attribute, small, FEWEST, bool(data.target), pool, joined),
            )


CHECK = Check("small-groups", find, ("groups",), always)
