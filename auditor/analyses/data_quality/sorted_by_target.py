"""A file whose rows are in the order of their labels."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.results.facts.data import LabelChanges


def find(data: Dataset) -> Iterator[Problem]:
    rate = data.labels.mean()
    expected = 2 * rate * (1 - rate) * data.independent_rows.sum()
    switches = int((np.diff(data.labels) != 0).sum())
    if expected >= 15 and switches <= 0.1 * expected:
        yield Problem("note", [str(data.spec.target)], LabelChanges(switches, float(expected)))


CHECK = Check("sorted-by-target", find, ("target",))
