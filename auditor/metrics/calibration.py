"""Whether scores can be read as probabilities."""

from typing import Literal

import numpy as np
from scipy.special import expit, logit

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.rates import rates
from auditor.metrics.variance import squared_residuals, variance
from auditor.population.population import rarer_class
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.model import Calibration
from auditor.stats.logistic import logistic_line

_RELIABILITY_BINS = 10
_CLOSEST_TO_CERTAIN = 1e-6
_LOWEST_LOG_ODDS = -14  # just under the log-odds of that
_BINS_PER_LOG_ODDS = 200  # the slope is fitted to bins this fine, and not to every score


def calibration(counts: Counts, with_bins: bool = False) -> Calibration:
    score, weight, rate = counts.typical_score, counts.labelled_weight, counts.positive_rate
    mean_score = float(np.average(score, weights=weight))
    slope, slope_error = _slope(counts)
    rate_error = float(np.sqrt(rate * (1 - rate) / rates(counts, "outcome").effective[0]))
    assessment: Literal["close", "unclear", "too_high", "too_low", "too_extreme", "too_timid"] = "close"
    if abs(mean_score - rate) > max(3 * rate_error, 0.1 * min(rate, 1 - rate)):
        assessment = "too_high" if mean_score > rate else "too_low"
    elif slope is not None and abs(slope - 1) > max(3 * slope_error, 0.2):
        assessment = "too_extreme" if slope < 1 else "too_timid"
    elif slope is not None and abs(slope - 1) > 0.3:
        assessment = "unclear"
    result = Calibration(
        brier=float(np.average((score - counts.positive) ** 2, weights=weight)),
        brier_without_model=rate * (1 - rate),
        slope=slope,
        slope_error=None if slope is None else slope_error,
        mean_score=mean_score,
        outcome_rate=rate,
        assessment=assessment,
    )
    return result.model_copy(update=_reliability(counts)) if with_bins else result


def _slope(counts: Counts) -> tuple[float | None, float]:
    """Of the outcome's log-odds on the score's: 1 is right, and under 1 is overconfident. With its standard error."""
    if counts.score[counts.positive].min() >= counts.score[counts.negative].max():  # the classes do not overlap
        return None, 0.0
    x = logit(np.clip(counts.scores, _CLOSEST_TO_CERTAIN, 1 - _CLOSEST_TO_CERTAIN))[counts.level]
    bins = ((x - _LOWEST_LOG_ODDS) * _BINS_PER_LOG_ODDS).astype(np.intp)
    positives, negatives, total_x = (
        np.bincount(bins, amount) / counts.row_weight
        for amount in (counts.positives, counts.negatives, counts.labelled_weight * x)
    )
    held = positives + negatives > 0
    intercept, slope = logistic_line(total_x[held] / (positives + negatives)[held], positives[held], negatives[held])
    fitted = expit(np.clip(intercept + slope * x, -30, 30))
    curvature = counts.labelled_weight * fitted * (1 - fitted)
    centred = x - np.average(x, weights=curvature)
    influence = (counts.positive - fitted) * centred / ((curvature * centred**2).sum() + 1e-12 * counts.row_weight)
    return slope, variance(counts, squared_residuals(counts, influence, counts.labelled)) ** 0.5


def score_bands(counts: Counts, of_class: Array, bands: int) -> Array:
    """For each cell. Bands hold equal shares of one class and of all rows together, so a rare one gets its share."""
    weight = counts.labelled_weight
    mass = counts.by_level(weight / weight.sum() + weight * of_class / weight[of_class].sum()) / 2
    return np.asarray(np.minimum((np.cumsum(mass) - mass / 2) * bands, bands - 1).astype(np.intp)[counts.level])


def _reliability(counts: Counts) -> dict[str, object]:
    bins = score_bands(counts, counts.outcome == rarer_class(counts.positive_rate), _RELIABILITY_BINS)
    outcomes = rates(counts, "outcome", group=bins, groups=_RELIABILITY_BINS)
    weight, scores = (np.bincount(bins, counts.labelled_weight * part) for part in (1, counts.typical_score))
    shown = np.flatnonzero(counts.people.among(counts.labelled).by(bins, _RELIABILITY_BINS) >= SMALLEST_SHOWN)[::-1]
    return {
        "bin_scores": [float(scores[at] / weight[at]) for at in shown],
        "bin_rates": [outcomes.estimate(at) for at in shown],
    }
