"""Synthetic rows of the rarer class, each on the line between a real one and a near neighbour.

They are the rows that imbalanced-learn makes from the same seed. Made here, the methods share one search, and the
audit is spared that library's import, which loads most of scikit-learn.
"""

from dataclasses import dataclass

import numpy as np

from auditor.arrays import Array
from auditor.models.neighbours import several_nearest
from auditor.models.trained import NotApplicable
from auditor.results.facts.reasons import Refusal, TooFewRareRows

NEIGHBOURS = 5
_BORDER_NEIGHBOURS = 10


@dataclass(frozen=True)
class Blender:
    points: Array
    is_rare: Array
    seed: int
    rare: Array  # the points of the rarer class
    partners: Array  # for each of those, the nearest others

    @classmethod
    def of(cls, points: Array, is_rare: Array, seed: int) -> "Blender":
        if len(rare := points[is_rare]) <= NEIGHBOURS:
            raise NotApplicable(TooFewRareRows(NEIGHBOURS + 1, len(rare)))
        return cls(points, is_rare, seed, rare, several_nearest(rare, rare, NEIGHBOURS))

    @property
    def wanted(self) -> int:
        """As many as make the classes even."""
        return len(self.points) - 2 * len(self.rare)

    def smote(self) -> Array:
        return self._evenly_from(np.arange(len(self.rare)))

    def borderline(self) -> Array:
        """From the rows of whose neighbours half or more, but not all, are of the other class."""
        share = self._share_of_others(min(_BORDER_NEIGHBOURS, len(self.points) - 1))
        return self._evenly_from(np.flatnonzero((share >= 0.5) & (share < 1)))

    def adasyn(self) -> Array:
        """The more of a row's neighbours are of the other class, the more are made from it."""
        if not self.wanted:
            return self.rare[:0]
        if not (share := self._share_of_others(NEIGHBOURS)).any():
            raise NotApplicable(Refusal.CLASSES_APART)
        if not len(rows := np.repeat(np.arange(len(share)), np.rint(share / share.sum() * self.wanted).astype(int))):
            raise NotApplicable(Refusal.CLASSES_EVEN)
        random = np.random.RandomState(self.seed)
        return self._between(rows, random.choice(NEIGHBOURS, len(rows)), random)

    def _evenly_from(self, sources: Array) -> Array:
        if not len(sources):
            return self.rare[:0]
        random = np.random.RandomState(self.seed)
        rows, partner = np.divmod(random.randint(len(sources) * NEIGHBOURS, size=self.wanted), NEIGHBOURS)
        return self._between(sources[rows], partner, random)

    def _between(self, rows: Array, partner: Array, random: np.random.RandomState) -> Array:
        start, end = self.rare[rows], self.rare[self.partners[rows, partner]]
        return np.asarray(start + random.uniform(size=(len(rows), 1)) * (end - start), start.dtype)

    def _share_of_others(self, neighbours: int) -> Array:
        return np.asarray((~self.is_rare[several_nearest(self.rare, self.points, neighbours)]).mean(axis=1))
