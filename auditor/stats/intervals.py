"""Intervals for rates, and for the difference and the ratio of two."""

from typing import NamedTuple

import numpy as np
from scipy import special

from auditor.arrays import Array, ratio_of


class Interval(NamedTuple):
    value: Array
    low: Array
    high: Array

    def take(self, index: Array) -> "Interval":
        return Interval(self.value[index], self.low[index], self.high[index])


def z_for(level: float) -> float:
    return float(special.ndtri(0.5 + level / 2))


def wilson(rate: Array | float, trials: Array | float, level: float = 0.95) -> Interval:
    """`trials` may be an effective number of rows, and so a fraction."""
    rate, spread = np.asarray(rate, float), z_for(level) ** 2 / np.asarray(trials, float)
    centre = (rate + spread / 2) / (1 + spread)
    half = np.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return Interval(rate, np.where(rate > 0, centre - half, 0.0), np.where(rate < 1, centre + half, 1.0))


def wilson_with_exact_ends(rate: Array, trials: Array, level: float) -> Interval:
    """Far out in the tail, Wilson's bound is too bold for a count of under ten. There it is the exact one."""
    plain, (few_hits, few_misses) = wilson(rate, trials, level), (side * trials < 10 for side in (rate, 1 - rate))
    few, exact = few_hits | few_misses, np.zeros((2, *np.shape(rate)))
    # The exact bound is slow, and the small cells of a large table have few distinct counts.
    distinct, which = np.unique(np.asarray(rate + 1j * trials)[few], return_inverse=True)
    exact[:, few] = np.array(clopper_pearson(distinct.real, distinct.imag, level)[1:])[:, which]
    low = np.where(few_hits, np.minimum(plain.low, exact[0]), plain.low)
    return Interval(plain.value, low, np.where(few_misses, np.maximum(plain.high, exact[1]), plain.high))


def clopper_pearson(rate: Array | float, trials: Array | float, level: float = 0.95) -> Interval:
    rate = np.asarray(rate, float)
    hits, misses, tail = rate * trials, (1 - rate) * trials, (1 - level) / 2
    low = np.where(hits > 0, special.betaincinv(np.maximum(hits, 1e-9), misses + 1, tail), 0.0)
    high = np.where(misses > 0, special.betaincinv(hits + 1, np.maximum(misses, 1e-9), 1 - tail), 1.0)
    return Interval(rate, low, high)


def difference(first: Interval, second: Interval) -> Interval:
    """Newcombe's interval for first minus second, from the interval of each."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Interval(value, value - below, value + above)


def ratio(first: Interval, second: Interval) -> Interval:
    """The same construction for first over second (MOVER-R). Zero over zero is taken as 1."""

    def lower(top: Interval, bottom: Interval) -> Array:
        product, top_term = top.value * bottom.value, top.low * (2 * top.value - top.low)
        root = np.sqrt(np.maximum(product**2 - top_term * bottom.high * (2 * bottom.value - bottom.high), 0))
        return np.asarray(np.divide(top_term, product + root, out=np.zeros_like(root), where=product + root > 0))

    with np.errstate(divide="ignore", invalid="ignore"):  # a rate of zero has an infinite ratio
        value = np.where(first.value == second.value, 1.0, first.value / second.value)
        return Interval(value, lower(first, second), 1 / lower(second, first))


def growth_to_settle(value: float, bound: float, limit: float) -> float | None:
    """How many times the rows would give a four in five chance that a 95% bound clears a limit, if the value is true.

    None where the value is on the limit, or over a hundred times would be needed.
    """
    needed = abs(value - bound) * (1 + z_for(0.6) / z_for(0.95))
    return (needed / (value - limit)) ** 2 if needed < 10 * abs(value - limit) else None


def effective_size(hits: Array, misses: Array, hit_weight: Array, miss_weight: Array) -> Array:
    """How many equal, independent rows would give a weighted rate its linearised variance.

    `hits` and `misses` are sums of weights. The other two are each side's squared weights over its weights.
    """
    total = hits + misses
    return ratio_of(total**2, misses * hit_weight + hits * miss_weight, 0)


def caution(freedom: Array) -> Array:
    """A variance that rests on a few large parts is itself uncertain. This turns z into Student's t."""
    return np.asarray((special.stdtrit(np.maximum(freedom, 1), 0.975) / z_for(0.95)) ** 2)


def design_effect(between: Array, within: Array, freedom: Array, all_alike: Array) -> Array:
    """How many rows are worth one independent row, from the squared residuals of clusters and of rows.

    It is at most `all_alike`, which it would be if each cluster's rows agreed, and is that where it cannot be measured.
    """
    measured = np.clip(caution(freedom) * ratio_of(between, within, 1), 1, all_alike)
    return np.asarray(np.where((freedom >= 1) & (within > 0), measured, all_alike))
