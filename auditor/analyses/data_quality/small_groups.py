"""Groups with too few rows of a class for their rates to say much."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.population.groups import POOL
from auditor.results.basics import SMALLEST_SHOWN

FEWEST = 30


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        rows = grouping.sum()
        fewest, what = rows, "rows"
        if data.target:
            positives = grouping.sum(data.labels)
            fewest, what = np.minimum(positives, rows - positives), "positives or negatives"
        small = [name for name, count in zip(grouping.names, fewest, strict=True) if count < FEWEST and name != POOL]
        evidence = [f"Fewer than {FEWEST} {what}: {words.names(small, 6)}."] if small else []
        if POOL in grouping.names:
            evidence.append(
                f"Groups under {SMALLEST_SHOWN} rows are pooled, unnamed, as {POOL}: "
                f"{words.counted(int(rows[-1]), 'row')}."
            )
        if evidence:
            title = f"Some groups of {words.short(grouping.attribute)} are too small to say much about."
            yield Problem(
                "note",
                [grouping.attribute],
                title,
                " ".join(evidence),
                "Do not read silence as equal treatment. Collect more rows for the groups that matter.",
            )


CHECK = Check(
    "small-groups",
    "the size of groups",
    "Every group is large enough to show its rates.",
    find,
    ("groups",),
    needs_all_rows=True,
)
