"""Whether scores can be read as probabilities."""

from typing import Literal

import numpy as np
from scipy.special import logit

from auditor.counting.counts import Counts
from auditor.metrics.estimates import as_estimate, effective_trials
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.model import Calibration
from auditor.stats.intervals import wilson
from auditor.stats.logistic import logistic_line

_BINS = 10


def calibration(counts: Counts, with_bins: bool = False) -> Calibration:
    score, rows, rate = counts.typical_score, counts.rows.sum(), counts.positive_rate
    mean_score = float((counts.rows * score).sum() / rows)
    slope, slope_error = _slope(counts)
    rate_error = float(np.sqrt(rate * (1 - rate) / effective_trials(counts, counts.positives, counts.rows)[0]))
    assessment: Literal["close", "unclear", "too_high", "too_low", "too_extreme", "too_timid"] = "close"
    if abs(mean_score - rate) > max(3 * rate_error, 0.1 * min(rate, 1 - rate)):
        assessment = "too_high" if mean_score > rate else "too_low"
    elif slope is not None and abs(slope - 1) > max(3 * slope_error, 0.2):
        assessment = "too_extreme" if slope < 1 else "too_timid"
    elif slope is not None and abs(slope - 1) > 0.3:
        assessment = "unclear"
    result = Calibration(
        brier=float((counts.rows * (score - counts.positive) ** 2).sum() / rows),
        brier_without_model=rate * (1 - rate),
        slope=slope,
        mean_score=mean_score,
        outcome_rate=rate,
        assessment=assessment,
    )
    return result.model_copy(update=_reliability(counts)) if with_bins else result


def _slope(counts: Counts) -> tuple[float | None, float]:
    """Of the outcome's log-odds on the score's: 1 is right, and under 1 is overconfident."""
    curve = counts.curve()
    overlap = curve.scores[curve.positives > 0].min() < curve.scores[curve.negatives > 0].max()
    if len(curve.scores) < 2 or not overlap:
        return None, 0.0
    x, rows = logit(np.clip(curve.scores, 1e-6, 1 - 1e-6)), curve.positives + curve.negatives
    bins = ((x + 14) * 200).astype(np.intp)
    sizes = np.bincount(bins, rows)
    held = sizes > 0
    x, positives, rows = (
        np.bincount(bins, rows * x)[held] / sizes[held],
        np.bincount(bins, curve.positives)[held],
        sizes[held],
    )
    intercept, slope = logistic_line(x, positives, rows - positives)
    weight = rows / (2 + 2 * np.cosh(np.clip(intercept + slope * x, -30, 30)))
    information = (weight * (x - np.average(x, weights=weight)) ** 2).sum()
    return slope, float(np.sqrt(counts.weight / (information + 1e-12)))


def _reliability(counts: Counts) -> dict[str, object]:
    """Bins hold equal shares of the rarer class and of all rows together, so a rare outcome gets its share of them."""
    rare = counts.positives if counts.positive_rate <= 0.5 else counts.negatives
    mass = counts.by_level(counts.rows / counts.rows.sum() + rare / rare.sum()) / 2
    bins = np.minimum((np.cumsum(mass) - mass / 2) * _BINS, _BINS - 1).astype(np.intp)[counts.level]
    rows, positives, scores = (
        np.bincount(bins, v, _BINS) for v in (counts.rows, counts.positives, counts.rows * counts.typical_score)
    )
    effective = effective_trials(counts, counts.positives, counts.rows, bins, _BINS)
    shown = np.flatnonzero(rows >= SMALLEST_SHOWN * counts.weight)[::-1]
    return {
        "bin_scores": [float(scores[at] / rows[at]) for at in shown],
        "bin_rates": [as_estimate(wilson(positives[at] / rows[at], effective[at])) for at in shown],
    }
