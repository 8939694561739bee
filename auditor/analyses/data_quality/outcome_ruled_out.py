"""A value whose rows never have the outcome, such as patients who died and so cannot be readmitted."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array, ratio_of
from auditor.population.population import rarer_class
from auditor.results.facts.data import RuledOut

FEWEST_EXPECTED = 25
_MOST_CODES = 200  # whole numbers that may be codes, whatever their column is called
_NEIGHBOURS = 3


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    rare = rarer_class(data.share(data.labels))
    labels, weights = data.labels == rare, data.sample.weight
    found: dict[str, dict[str, int]] = {}
    for column in data.features:
        may_be_codes = column.is_integer and len(column.values) <= _MOST_CODES
        if not (column.is_discrete or may_be_codes) or column.name in data.leaks:
            continue
        hits, rate = column.count_where(labels), labels.sum() / weights.sum()
        if not column.is_discrete:  # the end of a scale may lack the outcome honestly, and then its neighbours do too
            rate = np.minimum(rate, _rate_nearby(hits, column.count_where(labels >= 0, weights)))
        expected = (hits == 0) * column.count_where(data.independent_rows, weights) * rate
        if len(codes := np.flatnonzero(expected >= FEWEST_EXPECTED)):
            found[column.name] = {column.spell(at): int(column.counts[at]) for at in codes if data.may_name(column)[at]}
    if found := {name: values for name, values in found.items() if values}:
        yield Problem("note", list(found), RuledOut("positive" if rare else "negative", found))


def _rate_nearby(hits: Array, rows: Array) -> Array:
    """The lower of the rates just below each value and just above."""

    def before(part: Array, way: int) -> Array:
        return np.convolve(part[::way], [0] + [1] * _NEIGHBOURS)[: len(part)][::way]

    below, above = (ratio_of(before(hits, way), before(rows, way)) for way in (1, -1))
    return np.asarray(np.fmin(below, above))


CHECK = Check("outcome-ruled-out", find, ("outcomes",), lacks=without_features)
