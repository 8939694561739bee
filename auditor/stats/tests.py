"""Tests of chance. Each returns a p-value."""

import numpy as np
from scipy import special

from auditor.arrays import Array


def binomial_at_most(successes: int, trials: int, rate: float) -> float:
    return float(special.bdtr(int(successes), int(trials), rate)) if trials else 1.0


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
    hits, misses = successes * scale, (trials - successes) * scale
    at_least = np.where(hits > 0, special.betainc(np.maximum(hits, 1e-9), misses + 1, rate), 1)
    at_most = np.where(misses > 0, special.betainc(np.maximum(misses, 1e-9), hits + 1, 1 - rate), 1)
    comparisons = len(trials) if len(trials) > 2 else 1
    return float(min(1, 2 * np.minimum(at_least, at_most).min() * comparisons))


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
