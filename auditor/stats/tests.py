"""Tests of chance. Each returns a p-value."""

from functools import lru_cache

import numpy as np
from scipy import special

from auditor.arrays import Array

_AS_GOOD_AS_ENDLESS = 1e7


def binomial_at_most(successes: int, trials: int, rate: float) -> float:
    return float(special.bdtr(int(successes), int(trials), rate)) if trials else 1.0


def rate_departs(rate: Array, trials: Array, expected: Array | float, mid: bool = False) -> Array:
    """Two-sided, by the exact binomial tail. `trials` may be effective rows. With `mid`, the count seen counts half."""

    def at_least(hits: Array, chance: Array | float) -> Array:
        tail = special.betainc(np.maximum(hits, 1e-9), np.maximum(trials - hits + 1, 1e-9), chance)
        return np.asarray(np.where(hits > 0, tail, 1))

    sides = (rate * trials, expected), ((1 - rate) * trials, 1 - expected)
    above, below = (at_least(hits, chance) + at_least(hits + mid, chance) for hits, chance in sides)
    return np.asarray(np.minimum(above, below))


def fisher(rate: float, trials: float, other_rate: float, other_trials: float, one_sided: bool = False) -> float:
    """The exact test of two rates. Effective rows are rounded. One-sided, it looks in the direction seen."""
    scale = min(1, _AS_GOOD_AS_ENDLESS / max(min(trials, other_trials), 1))
    trials, other_trials = round(trials * scale), round(min(other_trials * scale, 1e3 * _AS_GOOD_AS_ENDLESS))
    return _fisher(round(rate * trials), trials, round(other_rate * other_trials), other_trials, one_sided)


@lru_cache(maxsize=20_000)  # the small cells of a large table have few distinct counts
def _fisher(hits: int, trials: int, other_hits: int, other_trials: int, one_sided: bool) -> float:
    all_hits, everyone = hits + other_hits, trials + other_trials
    if not (trials and other_trials):
        return 1.0
    mean = trials * all_hits / everyone
    reach = 40 + 40 * np.sqrt(min(mean, trials - mean))  # no count beyond that has any chance
    counts = np.arange(max(0, all_hits - other_trials, int(mean - reach)), min(trials, all_hits, int(mean + reach)) + 1)

    def log_chance(count: Array | int) -> Array:
        cells = (count, trials - count, all_hits - count, other_trials - all_hits + count)
        return np.asarray(-sum(special.gammaln(cell + 1) for cell in cells))

    logs = log_chance(counts)
    chances = np.exp(logs - logs.max())
    as_extreme = (counts - hits) * (hits - mean) >= 0 if one_sided else logs <= log_chance(hits) + 1e-7
    return min(float(chances[as_extreme].sum() / chances.sum()), 1.0)


def beyond_main_effects(rates: Array, trials: Array, row: Array, column: Array) -> tuple[float, Array]:
    """Whether a two-way table of rates is more than its rows and columns add up to, in log-odds. With that fit."""
    log_odds = np.zeros(len(rates))
    for side in (row, column) * 50:
        fitted = special.expit(log_odds)
        error, curvature = (np.bincount(side, trials * part) for part in (rates - fitted, fitted * (1 - fitted)))
        log_odds += np.clip(error / (curvature + 1e-9), -1, 1)[side]
    fitted = special.expit(log_odds).clip(1e-9, 1 - 1e-9)
    deviance = 2 * (trials * (special.rel_entr(rates, fitted) + special.rel_entr(1 - rates, 1 - fitted))).sum()
    freedom = len(rates) - len(set(row)) - len(set(column)) + 1
    return float(special.chdtrc(freedom, max(deviance, 0))) if freedom > 0 else 1.0, fitted


def rates_differ(successes: Array, trials: Array) -> float:
    """Whether several rates differ: each against the rest, by an exact tail, corrected for their number.

    Unlike chi-square, this holds its level when a count is tiny.
    """
    successes, trials = successes[trials > 0], trials[trials > 0]
    if len(trials) < 2 or successes.sum() in (0, trials.sum()):
        return 1.0
    rate = successes.sum() / trials.sum()
    # Scaling the counts stands in for sampling without replacement, which has less variance.
    scale = 1 / np.maximum(1 - trials / trials.sum(), 0.5)
    by_chance = rate_departs(successes / trials, trials * scale, rate)
    comparisons = len(trials) if len(trials) > 2 else 1
    return float(min(1, by_chance.min() * comparisons))


def rates_vary(successes: Array, trials: Array) -> float:
    """Chi-square, which sees many moderate differences together. Groups too small for it are left out."""
    overall = successes.sum() / max(trials.sum(), 1)
    large = trials * min(overall, 1 - overall) >= 10
    successes, trials = successes[large], trials[large]
    if len(trials) < 2 or successes.sum() in (0, trials.sum()):
        return 1.0
    rate = successes.sum() / trials.sum()
    return float(special.chdtrc(len(trials) - 1, ((successes - rate * trials) ** 2 / trials).sum() / rate / (1 - rate)))


def mean_is_positive(differences: Array) -> float:
    """A one-sided paired t-test."""
    if len(differences) < 2 or not differences.any():
        return 1.0
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    if not error:
        return float(differences.mean() < 0)
    return float(special.stdtr(len(differences) - 1, -differences.mean() / error))
