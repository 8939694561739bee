"""Figures with intervals. Rows that are one person, or copies, count as one unit."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.results.basics import Estimate, Metric
from auditor.stats import intervals, ranking
from auditor.stats.intervals import Interval

METRICS: tuple[Metric, ...] = ("recall", "fpr", "precision", "selection")
_Z = intervals.z_for(0.95)


def as_estimate(interval: Interval) -> Estimate:
    value = float(interval.value)
    return Estimate(value=value, low=min(value, float(interval.low)), high=max(value, float(interval.high)))


def rate_estimate(rate: float, effective_rows: float) -> Estimate | None:
    return as_estimate(intervals.wilson(rate, effective_rows)) if effective_rows else None


def hits_and_trials(counts: Counts, flagged: Array, metric: Metric) -> tuple[Array, Array]:
    """Each cell's share of a rate's numerator and denominator."""
    if metric == "precision":
        return counts.positives * flagged, counts.rows * flagged
    trials = {"recall": counts.positives, "fpr": counts.negatives, "selection": counts.rows}[metric]
    return trials * flagged, trials


def effective_trials(counts: Counts, hits: Array, trials: Array, group: Array | None = None, groups: int = 1) -> Array:
    """For each group, the number of independent rows that its rate is worth."""
    group = np.zeros(len(hits), np.intp) if group is None else group
    hits, trials = hits / counts.weight, trials / counts.weight
    total = np.bincount(group, trials, minlength=groups)
    if counts.unit is None:  # as if each unit's rows were all alike, which can only widen an interval
        sizes = np.bincount(group, trials * counts.rows_per_unit, minlength=groups)
        return np.asarray(total * (total / np.maximum(sizes, 1e-300)))
    units, unit = np.unique(counts.unit.astype(np.int64) * groups + group, return_inverse=True)
    return np.asarray(
        total / intervals.design_effect(np.bincount(unit, hits), np.bincount(unit, trials), units % groups, groups)
    )


def overall_rates(counts: Counts, flagged: Array) -> dict[Metric, Estimate]:
    parts = {metric: hits_and_trials(counts, flagged, metric) for metric in METRICS}
    return {
        metric: as_estimate(intervals.wilson(hits.sum() / trials.sum(), effective_trials(counts, hits, trials)[0]))
        for metric, (hits, trials) in parts.items()
        if trials.any()
    }


def auc_pr(counts: Counts) -> Estimate:
    return _area(
        counts,
        ranking.average_precision(
            counts.by_level(counts.positives), counts.by_level(counts.negatives), counts.tops > counts.scores
        ),
    )


def roc_auc(counts: Counts) -> Estimate:
    return _area(counts, ranking.roc_auc(counts.by_level(counts.positives), counts.by_level(counts.negatives)))


def _area(counts: Counts, area: ranking.Area) -> Estimate:
    if counts.unit is None:
        sizes = ((rows * counts.rows_per_unit).sum() / rows.sum() for rows in (counts.positives, counts.negatives))
        return as_estimate(area.interval(counts.weight * max(sizes)))
    influence = counts.rows * np.where(
        counts.positive, area.positive_influence[counts.level], area.negative_influence[counts.level]
    )
    by_unit = (np.bincount(counts.unit, influence) ** 2).sum()
    rare = np.bincount(counts.unit, counts.positives if counts.positive_rate <= 0.5 else counts.negatives)
    effect = by_unit / area.variance if area.variance > 1e-18 else (rare**2).sum() / rare.sum()
    return as_estimate(area.interval(max(counts.weight, effect)))


def total_cost(counts: Counts, flagged: Array) -> Estimate:
    """The interval leans upward, as a total of a few dear errors does."""
    wrong = flagged != counts.positive
    total, variance = _total_and_variance(counts, wrong.astype(float))
    costed = wrong if total else np.ones(len(wrong), bool)
    typical = counts.weight * float(counts.squared_cost[costed].sum() / (counts.cost[costed].sum() or 1))
    centre, half = total + _Z**2 * typical / 2, _Z * float(np.sqrt(variance + _Z**2 * typical**2 / 4))
    return Estimate(value=total, low=min(total, max(0.0, centre - half)), high=centre + half)


def cost_saved(counts: Counts, flagged: Array, instead_of: Array) -> Estimate:
    """Paired: only the rows on which the two differ add noise. `instead_of` may be chances of a flag."""
    signs = np.abs(instead_of.astype(float) - counts.positive) - (flagged != counts.positive)
    total, variance = _total_and_variance(counts, signs)
    return Estimate(value=total, low=total - _Z * variance**0.5, high=total + _Z * variance**0.5)


def _total_and_variance(counts: Counts, signs: Array) -> tuple[float, float]:
    total = float((signs * counts.cost).sum())
    mean = total / counts.rows.sum()
    spread = signs**2 * counts.squared_cost - 2 * mean * signs * counts.cost + mean**2 * counts.rows
    variance = float((spread * counts.rows_per_unit).sum()) * counts.weight
    if counts.unit is not None:
        variance = max(variance, float((np.bincount(counts.unit, signs * counts.cost - mean * counts.rows) ** 2).sum()))
    return total, max(variance, 0.0)
