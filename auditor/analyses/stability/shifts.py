"""The population stability index of the scores and of each column, on bins that the earlier rows fix."""

from collections.abc import Callable

import numpy as np

from auditor.analyses import budget
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.rates import rates
from auditor.population.dataset import Dataset
from auditor.population.joining import against_training
from auditor.reading.column import Column
from auditor.results.stability import NOTED_PSI, ColumnShift
from auditor.stats.drift import Shift, decile_edges, shift

_COMMONEST = 20  # categories with a bin of their own


def score_shift(baseline: Counts) -> Callable[[Counts], Shift]:
    values = np.unique(baseline.score)
    edges = values if len(values) <= 10 else decile_edges(baseline.score, baseline.weight)

    def binned(counts: Counts) -> tuple[Array, float]:
        weights = np.bincount(np.searchsorted(edges, counts.score), counts.weight, len(edges) + 1)
        return weights, float(rates(counts, "selection", counts.score > edges[(len(edges) - 1) // 2]).effective[0])

    before, size = binned(baseline)

    def against(counts: Counts) -> Shift:
        after, other_size = binned(counts)
        return shift(before, after, (size, other_size))

    return against


def has_shifted(found: Shift, comparisons: int) -> bool:
    return found.psi >= NOTED_PSI and found.p_value < budget.DRIFT / comparisons


def column_shifts(data: Dataset, before: list[str] | None, after: list[str] | None) -> list[ColumnShift]:
    """Between these of the calendar's periods. None stands for the training rows, and then for all audited ones."""
    rows = data.cohort

    def weights_in(periods: list[str] | None) -> Array:
        if periods is None or not (data.calendar and rows.time):
            return rows.weights
        grouping = data.calendar.of(rows.time)
        return np.asarray(rows.weights * np.isin(grouping.names, periods)[grouping.codes])

    columns, early, late, effect = rows.columns, weights_in(before), weights_in(after), data.design_effect
    if before is None and data.train:
        columns, early, (late,), effect = against_training(data, columns, [late])
    if not (early.any() and late.any()):
        return []
    first, second = (float(weight.sum() ** 2 / squared.sum() / effect) for weight, squared in (early, late))
    found = []
    for column in columns:
        bins = _frozen_bins(column, early[0])
        moved = shift(np.bincount(bins, early[0]), np.bincount(bins, late[0]), (first, second))
        found.append(ColumnShift(column=column.name, psi=moved.psi, has_shifted=has_shifted(moved, len(columns))))
    return sorted(found, key=lambda each: -each.psi)


def _frozen_bins(column: Column, weight: Array) -> Array:
    """Each row's. Missing values have a bin of their own."""
    earlier = np.bincount(column.codes + 1, weight, len(column.values) + 1)[1:]
    if column.is_ordered and not column.is_discrete and earlier.any():
        of_value = np.searchsorted(decile_edges(column.values, earlier), column.values)
    else:
        of_value = np.minimum(np.argsort(np.argsort(-earlier, kind="stable")), _COMMONEST)
    return np.asarray(np.append(of_value + 1, 0)[column.codes])
