"""A value whose rows never have the outcome, such as patients who died and so cannot be readmitted."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.population.population import rarer_class
from auditor.results.facts.data import RuledOut, ValueRows

FEWEST_EXPECTED = 25


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    rare = rarer_class(data.share(data.labels))
    labels = data.labels == rare
    found: dict[str, ValueRows] = {}
    for column in data.features:
        if column.is_discrete and column.name not in data.leaks:
            never = column.count_where(labels) == 0
            weight = column.count_where(data.independent_rows, data.sample.weight)
            expected = np.where(never, weight * labels.sum() / data.sample.weight.sum(), 0)
            if expected.max(initial=0) >= FEWEST_EXPECTED:
                code = int(expected.argmax())
                found[column.name] = ValueRows(column.spell(code), int(column.counts[code]))
    if found:
        yield Problem("note", list(found), RuledOut("positive" if rare else "negative", found))


CHECK = Check("outcome-ruled-out", find, ("outcomes",))
