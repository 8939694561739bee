"""Standardised differences of each stratum from the first. One is infinite where the two have nothing in common."""

import numpy as np
from scipy.special import chdtrc

from auditor.arrays import Array, ratio_of


def between_means(means: Array, variances: Array) -> Array:
    apart = means - means[0]
    return np.where(np.abs(apart) > 1e-15, ratio_of(apart, np.sqrt((variances + variances[0]) / 2), np.inf), 0)


def between_categories(shares: Array) -> Array:
    """Yang and Dalton's, which has no sign. Each row holds a stratum's shares.

    Their covariance matrix is a multinomial's less one outer product, so it needs no inverse.
    """
    distance = ratio_of((shares - shares[0]) ** 2, (shares + shares[0]) / 2, 0).sum(axis=1)
    return np.asarray(np.sqrt(ratio_of(distance, (1 - distance / 4).round(12), np.inf)))


def by_chance(smds: Array, sizes: Array, freedom: int) -> Array:
    """The p-value of each, in large samples."""
    return np.asarray(chdtrc(freedom, smds**2 / (1 / sizes + 1 / sizes[0])))
