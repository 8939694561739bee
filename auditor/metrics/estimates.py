"""Areas and costs, with intervals that allow for weights and for rows that are one person's."""

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.variance import clustered, squared_residuals, variance
from auditor.population.population import rarer_class
from auditor.results.basics import LEAST_LIFT, LEAST_ROC_AUC, Estimate
from auditor.stats import intervals, ranking
from auditor.stats.intervals import Interval

_Z = intervals.z_for(0.95)
_TAIL_POWER = 2 / 3  # 1 would be a log-normal's next moment, which makes intervals needlessly wide


def as_estimate(interval: Interval) -> Estimate:
    value = float(interval.value)
    return Estimate(value=value, low=min(value, float(interval.low)), high=max(value, float(interval.high)))


def auc_pr(counts: Counts) -> Estimate:
    return counts.once(_auc_pr)


def _auc_pr(counts: Counts) -> Estimate:
    positives, negatives = counts.by_level(counts.positives), counts.by_level(counts.negatives)
    area = ranking.average_precision(positives, negatives, counts.tops > counts.scores, counts.row_weight)
    spread = _area_spread(counts, area, _effective_rows(counts, counts.positive))
    found = as_estimate(ranking.area_interval(area.value, *spread))
    if not counts.is_weighted:
        return found
    # A correction for continuity: where negatives are heavy, a top that holds none of them may be luck.
    negatives[0] += max(_weight_at_top(counts, counts.negative) - _weight_at_top(counts, counts.positive), 0) / 2
    less = ranking.average_precision(positives, negatives, counts.tops > counts.scores, counts.row_weight).value
    return found.model_copy(update={"low": min(found.low, as_estimate(ranking.area_interval(less, *spread)).low)})


def _weight_at_top(counts: Counts, cells: Array) -> float:
    """The mean, for the ten or so rows of a class that score highest."""
    rows, weight = (np.cumsum(counts.by_level(amount * cells)) for amount in (counts.rows, counts.weight))
    level = np.searchsorted(rows, min(10, rows[-1]))
    return float(weight[level] / rows[level])


def roc_auc(counts: Counts, level: float = 0.95) -> Estimate:
    return as_estimate(ranking.area_interval(*counts.once(_roc_auc_and_spread), level))


def _roc_auc_and_spread(counts: Counts) -> tuple[float, float, float, float]:
    area = ranking.roc_auc(counts.by_level(counts.positives), counts.by_level(counts.negatives))
    positives, negatives = _effective_rows(counts, counts.positive), _effective_rows(counts, counts.negative)
    return area.value, *_area_spread(counts, area, 4 * positives * negatives / (positives + negatives))


def has_skill(counts: Counts) -> bool:
    return roc_auc(counts).low > LEAST_ROC_AUC or auc_pr(counts).low > LEAST_LIFT * counts.positive_rate


def _effective_rows(counts: Counts, cells: Array) -> float:
    """Kish's."""
    return float((counts.weight * cells).sum() ** 2 / (counts.squared_weight * cells).sum())


def influence_of(counts: Counts, area: ranking.Area) -> Array:
    """For each cell."""
    return np.where(counts.positive, area.positive_influence[counts.level], area.negative_influence[counts.level])


def linearised(counts: Counts, value: float, influence: Array) -> Estimate:
    """For a figure that one unit of weight in each cell moves by this much, such as a paired difference."""
    reach = _Z * variance(counts, squared_residuals(counts, influence, counts.labelled)) ** 0.5
    return Estimate(value=value, low=value - reach, high=value + reach)


def _area_spread(counts: Counts, area: ranking.Area, most_rows: float) -> tuple[float, float, float]:
    """What `area_interval` takes after the value."""
    influence = influence_of(counts, area)
    sums = squared_residuals(counts, influence * counts.labelled, counts.labelled)
    if (within := float(sums.within[0])) > 1e-18:
        effect = variance(counts, sums) / within
    else:
        rare = counts.outcome == rarer_class(counts.positive_rate)
        effect = float(squared_residuals(counts, influence, rare).all_alike[0])
    return within, most_rows, effect


def total_cost(counts: Counts, flagged: Array) -> Estimate:
    """The interval leans upward, as a total of a few dear errors does."""
    wrong = flagged != counts.positive
    total, spread, effect = _total_and_variance(counts, wrong.astype(float))
    costed = wrong if total else np.ones(len(wrong), bool)
    typical = effect * float(counts.squared_cost[costed].sum() / (counts.cost[costed].sum() or 1))
    low = total + _Z**2 * typical - _reach(spread, typical)
    high = total + _reach(spread, typical + _unseen_cost(counts, wrong))
    return Estimate(value=total, low=min(total, max(0.0, low)), high=high)


def _reach(spread: float, dear_row: float) -> float:
    """How far a total's interval reaches on a side where the next row would add this much (the score interval)."""
    return _Z**2 * dear_row / 2 + _Z * float(np.sqrt(spread + _Z**2 * dear_row**2 / 4))


def _unseen_cost(counts: Counts, cells: Array) -> float:
    """Skewed costs have dearer rows than a table shows. How much dearer than the mean, for these cells' classes."""
    found = [0.0]
    for of_class in (counts.positive, counts.negative):
        total = counts.cost[of_class].sum()
        if total and (cells & of_class).any():
            mean, by_size = total / counts.rows[of_class].sum(), counts.squared_cost[of_class].sum() / total
            found.append(float(by_size * (by_size / mean) ** _TAIL_POWER - mean))
    return max(found)


def cost_saved(counts: Counts, flagged: Array, instead_of: Array) -> Estimate:
    """Paired: only the rows on which the two differ add noise. Either may be chances of a flag."""
    signs = np.abs(instead_of.astype(float) - counts.positive) - np.abs(flagged.astype(float) - counts.positive)
    total, spread, _ = _total_and_variance(counts, signs)
    below, above = (_reach(spread, _unseen_cost(counts, cells)) for cells in (signs < 0, signs > 0))
    return Estimate(value=total, low=total - below, high=total + above)


def _total_and_variance(counts: Counts, signs: Array) -> tuple[float, float, float]:
    """And how many times as large that variance is as for independent rows."""
    total = float((signs * counts.cost).sum())
    mean = total / counts.labelled_weight.sum()
    by_weight = counts.cost * ratio_of(counts.squared_weight, counts.weight, 0)  # exact if either is even in a cell
    squares = signs**2 * counts.squared_cost - 2 * mean * signs * by_weight + mean**2 * counts.squared_weight
    sums = clustered(counts, signs * counts.cost - mean * counts.weight, squares, counts.labelled)
    spread = variance(counts, sums)
    return total, spread, min(spread / sums.within[0], sums.all_alike[0]) if sums.within[0] > 0 else 1.0
