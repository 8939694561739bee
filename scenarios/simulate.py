"""What the simulated populations share."""

import numpy as np

from auditor.arrays import Array


def outcomes(log_odds: Array, rate: float, random: np.random.Generator) -> Array:
    """Draws from a logistic model, with its intercept set so that exactly this share is positive."""
    propensity = log_odds + random.logistic(size=len(log_odds))
    positive = np.zeros(len(log_odds), np.int8)
    positive[np.argsort(-propensity)[: round(rate * len(log_odds))]] = 1
    return positive


def standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / values.std())
