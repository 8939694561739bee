"""The one array type that the numerical packages share, and sums over it."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def total_by_code(codes: Array, size: int, amounts: Array | None = None) -> Array:
    """The sum of the amounts, or the number of rows, for each code from 0. Rows with the code -1 count nowhere."""
    return np.bincount(np.add(codes, 1, dtype=np.intp), amounts, size + 1)[1:]


def combined(codes: list[Array]) -> Array:
    """One code from 0 for each combination that occurs, in the order of the first array, then the second, and so on."""
    key, size = np.zeros(len(codes[0]), np.int64), 1
    for part in codes:
        low, high = int(part.min(initial=0)), int(part.max(initial=0))
        if size * (high - low + 1) >= 2**62:
            key, size = np.unique(key, return_inverse=True)[1], len(key)
        key, size = key * (high - low + 1) + (part - low), size * (high - low + 1)
    if size > 4 * len(key):
        return np.asarray(np.unique(key, return_inverse=True)[1])
    return np.asarray((np.cumsum(np.bincount(key, minlength=size) > 0) - 1)[key])


def shared(array: Array, other: Array) -> Array:
    """The other in place of an equal array, so that a large table does not hold both. Neither may be changed."""
    return other if array.dtype == other.dtype and np.array_equal(array, other) else array


def ratio_of(top: Array, bottom: Array, otherwise: float = np.nan) -> Array:
    return np.asarray(np.divide(top, bottom, out=np.full(np.shape(top), otherwise, float), where=bottom > 0))
