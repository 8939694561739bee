"""How far a distribution has moved from an earlier one."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from auditor.arrays import Array

_EMPTY = 1e-4  # the usual share for an empty bin, whose logarithm would be infinite


class Shift(NamedTuple):
    psi: float
    p_value: float


def decile_edges(values: Array, weights: Array) -> Array:
    """A value on an edge belongs to the bin below, so ties stay together."""
    return np.unique(np.quantile(values, np.arange(1, 10) / 10, weights=weights, method="inverted_cdf"))


def shift(before: Array, after: Array, sizes: tuple[float, float]) -> Shift:
    """The population stability index, from the weight in each bin. `sizes` are the two effective numbers of rows."""
    before, after = before / before.sum(), after / after.sum()
    first, second = np.maximum(before, _EMPTY), np.maximum(after, _EMPTY)
    pooled = np.average([before, after], axis=0, weights=sizes)
    tested = pooled * min(sizes) >= 1
    chi_square = ((after - before)[tested] ** 2 / pooled[tested]).sum() / (1 / sizes[0] + 1 / sizes[1])
    return Shift(
        float(((second - first) * np.log(second / first)).sum()), float(chdtrc(max(tested.sum() - 1, 1), chi_square))
    )
