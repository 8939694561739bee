"""A file whose rows are in the order of their labels."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import LabelChanges


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    rate, lines = data.labels.mean(), data.sample.positions[data.independent_rows]
    expected = 2 * rate * (1 - rate) * (1 + np.count_nonzero(np.diff(lines)))  # a line's cases are one
    switches = int((np.diff(data.labels) != 0).sum())
    if expected >= 15 and switches <= 0.1 * expected:
        yield Problem("note", [str(data.spec.target)], LabelChanges(switches, float(expected)))


CHECK = Check("sorted-by-target", find, ("outcomes",))
