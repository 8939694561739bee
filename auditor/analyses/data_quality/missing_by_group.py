"""Values that are missing more often for some groups than for others."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import LEVEL, Check, Problem
from auditor.analyses.data_quality.evidence import LARGE_SPREAD, each, uneven_absence
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        found = uneven_absence(data, grouping.codes, grouping.names, LEVEL / len(data.pooled_groups))
        if found:
            yield Problem(
                "review" if max(spread.width for spread in found.values()) >= LARGE_SPREAD else "note",
                [*found, grouping.attribute],
                f"Values of {words.names(found, 3)} are missing more often for some groups of "
                f"{words.short(grouping.attribute)}.",
                f"Share missing: {each(found, str, 3)}.",
                "Find out why. A model knows less about a group with more gaps, and can read the group from them.",
            )


CHECK = Check(
    "missing-by-group",
    "missing values by group",
    "Missing values are no commoner in one group than in another.",
    find,
    ("groups",),
)
