"""A file whose rows are in the order of their labels."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    rate = data.labels.mean()
    expected = 2 * rate * (1 - rate) * data.independent_rows.sum()
    switches = int((np.diff(data.labels) != 0).sum())
    if expected >= 15 and switches <= 0.1 * expected:
        yield Problem(
            "note",
            [str(data.spec.target)],
            "The rows are sorted by the target.",
            f"The label changes {words.counted(switches, 'time')} down the file, where about {expected:,.0f} changes "
            "are expected. The audit's folds do not depend on the order.",
            "Shuffle before any split of your own, and check that the classes came from the same source.",
        )


CHECK = Check("sorted-by-target", "the order of rows", "The rows are not sorted by the target.", find, ("target",))
