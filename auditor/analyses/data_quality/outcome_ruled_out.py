"""A value whose rows never have the outcome, such as patients who died and so cannot be readmitted."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.results.facts.data import RuledOut, ValueRows

FEWEST_EXPECTED = 25


def find(data: Dataset) -> Iterator[Problem]:
    rare = int(data.labels.mean() <= 0.5)
    labels = data.labels == rare
    found: dict[str, ValueRows] = {}
    for column in data.features:
        if column.is_discrete and column.name not in data.leaks:
            never = column.count_where(labels) == 0
            expected = np.where(never, column.count_where(data.independent_rows) * labels.mean(), 0)
            if expected.max(initial=0) >= FEWEST_EXPECTED:
                code = int(expected.argmax())
                found[column.name] = ValueRows(column.spell(code), int(column.counts[code]))
    if found:
        yield Problem("note", list(found), RuledOut("positive" if rare else "negative", found))


CHECK = Check("outcome-ruled-out", find, ("target",))
