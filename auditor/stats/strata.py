"""Two groups' rates, compared within strata and pooled as Mantel and Haenszel did."""

from typing import NamedTuple

import numpy as np
from scipy import special

from auditor.arrays import Array
from auditor.stats.intervals import Interval, z_for


class Pooled(NamedTuple):
    """Of the first group against the second. A ratio is None where either has no hits."""

    difference: Interval
    ratio: Interval | None
    odds_ratio: float | None
    p_value: float


def mantel_haenszel(hits: Array, trials: Array, other_hits: Array, other_trials: Array) -> Pooled | None:
    """Each has one entry a stratum. None if no stratum has both groups."""
    both = (trials > 0) & (other_trials > 0) & (trials + other_trials > 1)
    if not both.any():
        return None
    a, n, c, m = (part[both].astype(float) for part in (hits, trials, other_hits, other_trials))
    total, z = n + m, z_for(0.95)
    own, other, weight = (a * m / total).sum(), (c * n / total).sum(), (n * m / total).sum()

    difference = (own - other) / weight
    # Sato's variance, which holds for many small strata too.
    linear = ((n**2 * c - m**2 * a + n * m * (m - n) / 2) / total**2).sum()
    constant = ((a * (m - c) + c * (n - a)) / total / 2).sum()
    half = z * np.sqrt(max(difference * linear + constant, 0)) / weight

    ratio = None
    if own and other:  # with Greenland and Robins's variance
        stretch = np.exp(z * np.sqrt(max(((n * m * (a + c) - a * c * total) / total**2).sum(), 0) / (own * other)))
        ratio = Interval(own / other, own / other / stretch, own / other * stretch)
    odds, other_odds = (a * (m - c) / total).sum(), (c * (n - a) / total).sum()
    variance = (n * m * (a + c) * (total - a - c) / total**2 / (total - 1)).sum()
    p_value = float(special.chdtrc(1, (own - other) ** 2 / variance)) if variance > 1e-12 else 1.0
    odds_ratio = float(odds / other_odds) if other_odds > 0 else None
    return Pooled(Interval(difference, difference - half, difference + half), ratio, odds_ratio, p_value)
