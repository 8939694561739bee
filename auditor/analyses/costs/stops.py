"""Where the threshold explorer stops: at a few dozen thresholds, never just a few people apart."""

import math
from bisect import bisect
from collections.abc import Iterable

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.curve import Curve
from auditor.metrics.thresholds import threshold_at
from auditor.results.basics import SMALLEST_SHOWN

_STEPS = 16
_LOW_PROBABILITIES = [0.02, 0.01, 0.005, 0.002, 0.001]


def cut_at(curve: Curve, threshold: float) -> int:
    return len(curve.scores) - int(np.searchsorted(curve.scores[::-1], threshold))


def flagged_rows(counts: Counts, curve: Curve, rows: Array) -> Array:
    """At each cut."""
    by_level = counts.by_level(rows)
    if len(by_level) > len(curve.scores):
        by_level = by_level[np.isin(counts.scores, curve.scores)]
    return np.append(0, np.cumsum(by_level))


def round_thresholds(curve: Curve, probabilities: bool) -> list[float]:
    """What people would type, the roundest first: 0.1, 0.2 and then 0.15; or 600, 700 and then 650."""
    places = np.searchsorted(curve.selected[1:], np.array([0.99, 0.01]) * curve.selected[-1])
    low, high = (0.0, 1.0) if probabilities else curve.scores[places].tolist()
    if not (reach := high / 2 - low / 2):
        return []
    step = 10.0 ** math.floor(math.log10(reach))
    halves = sorted(range(math.ceil(2 * (low / step)), math.floor(2 * (high / step)) + 1), key=lambda half: half % 2)
    return [float(f"{half / 2 * step:.12g}") for half in halves] + _LOW_PROBABILITIES * probabilities


def spread_thresholds(curve: Curve) -> list[float]:
    """Evenly over the positives and over all rows, each as short as a small move allows."""
    shares = np.arange(1, _STEPS) / _STEPS
    cuts = np.unique([np.searchsorted(total, shares * total[-1]) for total in (curve.caught, curve.selected)])
    short = {cut: threshold_at(curve, cut, min(cut, len(curve.scores) - cut) // 30) for cut in cuts.tolist()}
    return [threshold_at(curve, cut) if _splits_a_bin(curve, t) else t for cut, t in short.items()]


def choose_stops(counts: Counts, curve: Curve, audited: float | None, wanted: Iterable[float]) -> dict[int, float]:
    """By cut: the audited threshold, flagging nobody and everybody, and each wanted one that finds room in its turn."""
    rows, last = flagged_rows(counts, curve, counts.rows * counts.labelled), len(curve.scores)

    def are_apart(first: int, second: int) -> bool:
        between = rows[second] - rows[first]
        if not SMALLEST_SHOWN <= between < counts.people.surely_enough:
            return bool(between >= SMALLEST_SHOWN)
        inside = (counts.score <= curve.scores[first]) & (counts.score >= curve.scores[second - 1])
        return counts.people.are_enough(counts.labelled & inside)

    stops = {} if audited is None else {cut_at(curve, audited): audited}
    for end in (0, last):
        if all(are_apart(*sorted((end, cut))) for cut in stops):
            stops[end] = threshold_at(curve, end)
    for threshold in wanted:
        # The ends always count as neighbours, as the totals give them away.
        cut, taken = cut_at(curve, threshold), sorted({0, last, *stops})
        if cut in taken or _splits_a_bin(curve, threshold):
            continue
        after = bisect(taken, cut)
        if are_apart(taken[after - 1], cut) and are_apart(cut, taken[after]):
            stops[cut] = threshold
    return dict(sorted(stops.items()))


def _splits_a_bin(curve: Curve, threshold: float) -> bool:
    """A large table's scores are counted in bins, and the counts inside one are not known."""
    cut = cut_at(curve, threshold)
    return cut < len(curve.scores) and bool(curve.tops[cut] >= threshold)
