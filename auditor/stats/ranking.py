"""Areas under curves, from the positives and negatives at each score, highest score first."""

from typing import NamedTuple

import numpy as np

from auditor.arrays import Array
from auditor.stats.intervals import Interval, clopper_pearson

_TINY = 1e-100


class Area(NamedTuple):
    """An area, and how much one unit of positive or negative weight at each score moves it (its influence)."""

    value: float
    positive_influence: Array
    negative_influence: Array
    variance: float  # if each unit of weight is an independent row


def area_interval(
    value: float, variance: float, most_rows: float, design_effect: float = 1.0, level: float = 0.95
) -> Interval:
    """Treats the area as a rate with the same variance, which keeps the interval honest near 0 and 1.

    `most_rows` is the largest effective sample that the rarer rows could amount to.
    """
    rows = value * (1 - value) / variance if variance > 1e-18 else np.inf
    return clopper_pearson(value, min(rows, most_rows) / design_effect, level)


def average_precision(positives: Array, negatives: Array, binned: Array | None = None, row_weight: float = 1) -> Area:
    """Rows in a `binned` level are taken to be evenly mixed over many scores, not tied."""
    caught, flagged = np.cumsum(positives), np.maximum(np.cumsum(positives + negatives), _TINY)
    total, precision = caught[-1], caught / flagged
    mean_precision = precision
    if binned is not None and binned.any():
        rows = np.maximum(positives + negatives, _TINY)
        own, before = positives / rows, flagged - rows
        surplus = caught - positives - own * before
        growth = np.log1p(rows / (np.maximum(before, 0) + row_weight / 2))
        mean_precision = np.where(binned & (positives > 0), own + surplus / rows * growth, precision)
    value = min(float((positives * mean_precision).sum() / total), 1.0)
    raised = np.cumsum((positives * (1 - precision) / flagged)[::-1])[::-1]
    lowered = np.cumsum((positives * precision / flagged)[::-1])[::-1]
    return _area(value, positives, negatives, (precision - value + raised) / total, -lowered / total)


def roc_auc(positives: Array, negatives: Array) -> Area:
    """With DeLong's variance."""
    total_positive, total_negative = float(positives.sum()), float(negatives.sum())
    beats = 1 - (np.cumsum(negatives) - negatives / 2) / total_negative
    beaten_by = (np.cumsum(positives) - positives / 2) / total_positive
    value = float(np.clip((positives * beats).sum() / total_positive, 0, 1))
    return _area(value, positives, negatives, (beats - value) / total_positive, (beaten_by - value) / total_negative)


def _area(value: float, positives: Array, negatives: Array, of_positive: Array, of_negative: Array) -> Area:
    of_positive, of_negative = of_positive.copy(), of_negative.copy()
    mean = ((positives * of_positive).sum() + (negatives * of_negative).sum()) / (positives.sum() + negatives.sum())
    of_positive -= mean
    of_negative -= mean
    variance = float((positives * of_positive**2).sum() + (negatives * of_negative**2).sum())
    return Area(value, of_positive, of_negative, variance)
