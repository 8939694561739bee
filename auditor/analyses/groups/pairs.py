"""Finding the pairs of groups that matter, without looking at all of them. 1,600 cells have over a million."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from auditor.arrays import Array
from auditor.stats.intervals import Interval

_FIRST_TRIED = 24
_ROUNDING = 1e-9


class Pairs(NamedTuple):
    """Of groups, the one with the higher rate first."""

    higher: Array
    lower: Array

    def sides(self, each: Interval) -> tuple[Interval, Interval]:
        return each.take(self.higher), each.take(self.lower)

    def take(self, chosen: Array) -> "Pairs":
        return Pairs(self.higher[chosen], self.lower[chosen])


class Ceiling(NamedTuple):
    """A figure of two groups is at most the first's `top` less the second's `bottom`. One entry a group."""

    rates: Array
    top: Array
    bottom: Array

    @classmethod
    def of_lower_bound(cls, each: Interval) -> "Ceiling":
        """Newcombe's takes off the hypotenuse of two margins, which is at least their sum over the root of two."""
        below, above = (margin / np.sqrt(2) for margin in (each.value - each.low, each.high - each.value))
        return cls(each.value, each.value - below, each.value + above)

    def reaching(self, floor: float, among: Array) -> Pairs:
        """Every pair of these groups whose figure could be this high."""
        top, bottom = self.top[among], self.bottom[among] + floor - _ROUNDING
        first, second = np.flatnonzero(top >= bottom.min()), np.flatnonzero(bottom <= top.max())
        row, column = np.nonzero(top[first, None] >= bottom[second])
        return self._pairs(among[first[row]], among[second[column]])

    def strongest(self, figure: Callable[[Pairs], Array], among: Array) -> Pairs | None:
        """The one pair with the highest figure; of equals, the first. A figure of minus infinity rules a pair out."""
        tops, bottoms = among[np.argsort(-self.top[among])], among[np.argsort(self.bottom[among])]
        tried = _FIRST_TRIED
        while True:
            pairs = self._pairs(*(side.ravel() for side in np.meshgrid(tops[:tried], bottoms[:tried])))
            best = (figures := figure(pairs)).max(initial=-np.inf)
            if tried >= len(among):
                break
            if best > -np.inf:
                figures = figure(pairs := self.reaching(best, among))
                break
            tried *= 4
        return pairs.take(figures.argmax(0, keepdims=True)) if best > -np.inf else None

    def _pairs(self, first: Array, second: Array) -> Pairs:
        """Each once, in the order of the groups."""
        keys = np.sort((np.minimum(first, second) * len(self.rates) + np.maximum(first, second))[first != second])
        first, second = np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(self.rates))
        swapped = self.rates[first] < self.rates[second]
        return Pairs(np.where(swapped, second, first), np.where(swapped, first, second))
