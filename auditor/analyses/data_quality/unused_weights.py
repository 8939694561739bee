"""A column that looks like a weight or a count, though the user did not name it."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array, ratio_of
from auditor.metrics.rates import RATES, RateName
from auditor.population.groups import Grouping
from auditor.population.population import UNKNOWN
from auditor.population.weight_columns import WeightKind
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.facts.data import RateShift, UnusedWeights
from auditor.stats.intervals import z_for

LEAST_SHIFT = 0.02
_LEVEL = 0.01


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if data.spec.weight or data.spec.count:  # a survey's other weights are alternatives to the one that was named
        return
    for column in (column for column in data.columns if column.name in data.unused_weights):
        kind = data.unused_weights[column.name]
        shifts = list(_shifts(evidence, np.nan_to_num(column.numbers / column.values[-1]), kind, column.values[-1]))
        z = z_for(1 - _LEVEL / max(len(shifts), 1))
        real = [shift for shift, error in shifts if shift.size > max(LEAST_SHIFT, z * error)]
        largest = max(real, key=lambda shift: shift.size, default=None)
        yield Problem("review" if largest else "note", [column.name], UnusedWeights(column.name, kind, largest))


def _shifts(evidence: Evidence, factor: Array, kind: WeightKind, unit: float) -> Iterator[tuple[RateShift, float]]:
    """Each rate, overall and by group, without the column and with it; and the standard error of the difference."""
    data = evidence.data
    rows, flags = data.sample, evidence.model.sample_flags if evidence.model else np.full(len(data), UNKNOWN)
    names: list[RateName] = ["outcome", "recall", "fpr", "precision"] if data.target else []
    groupings = [Grouping((), [""], np.zeros(len(data), np.intp)), *data.pooled_groups]
    for name in [*names, "selection"]:
        judged = (flags != UNKNOWN) | (name == "outcome")
        among, hit = judged & RATES[name].among(rows.outcome, flags == 1), RATES[name].counted(rows.outcome, flags == 1)
        for attribute, groups, codes in ((g.attribute, g.names, g.codes) for g in groupings):
            plain, weighted = rows.weight * among, rows.weight * among * factor
            totals = [np.bincount(codes, weights, len(groups)) for weights in (plain, weighted)]
            before, after = (
                ratio_of(np.bincount(codes, weights * hit, len(groups)), total, 0)
                for weights, total in zip((plain, weighted), totals, strict=True)
            )
            if kind == "count":  # the lines are no sample, so only the cases have noise
                cases = np.bincount(codes, among * factor * unit, len(groups))
                variance = ratio_of(after * (1 - after), cases, 0)
            else:  # if the weights had nothing to do with the rate
                cases = np.bincount(codes, among, len(groups))
                moved = ratio_of(weighted, totals[1][codes], 0) - ratio_of(plain, totals[0][codes], 0)
                rate = np.where(np.abs(before - 0.5) < np.abs(after - 0.5), before, after)
                variance = rate * (1 - rate) * np.bincount(codes, moved**2, len(groups))
            for at in np.flatnonzero((cases >= SMALLEST_SHOWN) & (totals[1] > 0)):
                yield RateShift(name, attribute, groups[at], float(before[at]), float(after[at])), variance[at] ** 0.5


CHECK = Check("unused-weights", find)
