"""Choosing a threshold from the counts at each score."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from auditor.arrays import Array
from auditor.counting.curve import Curve
from auditor.results.model import Rule
from auditor.stats.logistic import logistic_line

# With this few distinct scores, each holds enough rows to speak for itself.
_FEW_SCORES = 30
_PLAUSIBLE_ERRORS = 2.5
_FIT_BINS = 200
_ROUNDING = 1e-12  # of a long sum


@dataclass(frozen=True)
class ThresholdRule:
    name: Rule
    value: float | None = None

    @property
    def is_fixed(self) -> bool:
        return self.name in ("decisions", "threshold")

    def threshold(self, curve: Curve) -> float | None:
        """None stands for the user's own decisions."""
        if self.is_fixed:
            return self.value
        if self.name in ("capacity", "above_median"):  # every row takes a place, whether or not its outcome is known
            places = (self.value or 0.5) * curve.selected[-1] * (1 + _ROUNDING)
            return threshold_at(curve, int(np.searchsorted(curve.selected, places, side="right")) - 1)
        return threshold_at(curve.labelled, self.cut(curve.labelled))

    def cut(self, curve: Curve) -> int:
        if not len(curve.scores):
            return 0
        if self.name == "lowest_cost":
            return cheapest_cut(curve)
        if self.name == "best_f1":
            return int(np.argmax(curve.caught / np.maximum(curve.flagged + curve.caught[-1], 1e-100)))
        assert self.value is not None
        return int(np.searchsorted(curve.caught, self.value * curve.caught[-1] * (1 - _ROUNDING)))


LOWEST_COST = ThresholdRule("lowest_cost")


def cheapest_threshold(curve: Curve, miss_factor: float) -> float:
    """If a miss cost this many times as much."""
    return threshold_at(curve.labelled, cheapest_cut(curve.labelled, miss_factor))


def cheapest_cut(curve: Curve, miss_factor: float = 1) -> int:
    """The minimum of the smoothed cost curve; the raw minimum chases noise.

    Among the cuts that cost the same within noise, it takes the one where a local logistic fit of the
    outcome crosses break-even. The fit is on ranks, so the scale of the scores does not matter.
    """
    cost = miss_factor * curve.missed_cost
    cost += curve.alarm_cost
    raw = int(np.argmax(cost <= cost.min() * (1 + 1e-12)))
    if len(curve.scores) <= _FEW_SCORES or cost[raw] == 0:
        return raw
    plausible = _plausible_cuts(curve, cost, raw, miss_factor)
    first, last = int(plausible[0]), int(plausible[-1])
    if first == last:
        return raw

    total = curve.flagged[-1]
    edges = ndtri((curve.flagged[[first, raw, last]] + curve.row_weight / 2) / (total + curve.row_weight))
    half = (edges[2] - edges[0]) / 2
    start, end = np.searchsorted(curve.flagged, total * ndtr(edges[1] + np.array([-4, 4]) * half))
    start = min(max(start - 2, 0), first)
    flagged = curve.flagged[start : max(end, last) + 2]
    position = (ndtri(np.minimum((flagged[1:] + flagged[:-1]) / 2 / total, 1 - 1e-16)) - edges[1]) / half
    low, high = np.searchsorted(position, [-4, 4])
    x, near = position[low:high], slice(start + low, start + high)
    weight, bins = np.exp(-(x**2) / 2), ((x + 4) * _FIT_BINS / 8).astype(np.intp)
    positives, negatives = (np.bincount(bins, weight * rows[near]) for rows in (curve.positives, curve.negatives))
    misses = miss_factor * (weight * curve.miss_costs[near]).sum()
    alarms = (weight * curve.alarm_costs[near]).sum()
    if not (misses and alarms):
        return raw
    centres = np.bincount(bins, x) / np.maximum(np.bincount(bins), 1)
    intercept, slope = logistic_line(centres, positives / curve.row_weight, negatives / curve.row_weight)
    if slope >= 0:
        return raw
    break_even = np.log((alarms / negatives.sum()) / (misses / positives.sum()))
    smoothed = start + int(np.searchsorted(position, (break_even - intercept) / slope))
    return int(plausible[np.abs(plausible - smoothed).argmin()])


def _plausible_cuts(curve: Curve, cost: Array, raw: int, miss_factor: float) -> Array:
    """Those that cost more than the cheapest by no more than the noise of the rows between the two."""
    start, end = 0, len(curve.scores)
    for _ in range(2):  # the noise of all rows in a range rules out its ends, which narrows it
        most = miss_factor**2 * curve.squared_miss_costs[start:end].sum() + curve.squared_alarm_costs[start:end].sum()
        could = cost[start : end + 1] <= cost[raw] + 1.001 * _PLAUSIBLE_ERRORS * math.sqrt(most)
        start, end = start + int(could.argmax()), end - int(could[::-1].argmax())
    squares = miss_factor**2 * curve.squared_miss_costs[start:end] + curve.squared_alarm_costs[start:end]
    variance = np.append(0, np.cumsum(squares))
    noise = np.sqrt(np.abs(variance - variance[raw - start]))
    return start + np.flatnonzero(cost[start : end + 1] - cost[raw] <= _PLAUSIBLE_ERRORS * noise)


def threshold_at(curve: Curve, cut: int, slack: int = 0) -> float:
    """The shortest number that makes this cut, or one within `slack` scores of it."""
    scores = curve.scores
    if not len(scores):
        return 0.0
    if cut == 0:
        top = float(curve.tops[0])
        return 1.0 if 0 <= top < 1 else max(math.floor(top) + 1.0, math.nextafter(top, math.inf))
    if cut == len(scores):
        return float(math.floor(scores[-1]))
    at_most = float(scores[max(cut - 1 - slack, 0)])
    above = float(curve.tops[min(cut + slack, len(scores) - 1)])
    lowest_flagged = float(scores[cut - 1])
    middle = lowest_flagged / 2 + float(curve.tops[cut]) / 2
    for digits in range(1, 17):
        for candidate in (lowest_flagged, middle):
            rounded = float(f"{candidate:.{digits}g}")
            if (rounded == candidate or candidate == middle) and above < rounded <= at_most:
                return rounded + 0.0
    return lowest_flagged
