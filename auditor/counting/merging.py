"""Counts with fewer cells. One pass over a large table then serves every rate of one division of its rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.arrays import Array, combined, ratio_of
from auditor.counting.amounts import each_amount
from auditor.counting.counts import Counts
from auditor.population.groups import Grouping


@dataclass(frozen=True)
class Merger:
    """It keeps apart the outcomes, the user's decisions, and the two sides of each threshold."""

    counts: Counts
    thresholds: tuple[float | None, ...] = ()

    @cached_property
    def _kind(self) -> Array:
        counts = self.counts
        flags = [*counts.decisions.values(), *(counts.flagged_at(each) for each in self.thresholds)]
        kind = combined([counts.outcome, *(each.view(np.int8) for each in flags)])
        return kind.astype(np.min_scalar_type(kind.max(initial=0)))

    @cached_property
    def _score_totals(self) -> Array:
        return np.asarray(self.counts.weight * self.counts.typical_score)

    def by(self, groups: list[Grouping]) -> tuple[Counts, Array | slice]:
        """With these as its only groups; and one of the old cells for each new one, whose score and fold it has.

        Clusters have to stay apart, which leaves little to merge.
        """
        counts = replace(self.counts, groups=groups, tails=[], segments=[])
        if counts.clusters is not None:
            counts.__dict__.update(cluster_codes=self.counts.cluster_codes, people=self.counts.people)
            return counts, slice(None)
        cell, size = self._kind.astype(np.intp), int(self._kind.max(initial=0)) + 1
        for grouping in groups:
            cell *= len(grouping.names)
            cell += grouping.codes
            size *= len(grouping.names)
        if size > len(cell):
            cell, size = combined([cell]), len(cell)
        member = np.full(size, -1)
        member[cell] = np.arange(len(cell))
        used = np.flatnonzero(member >= 0)
        amounts = each_amount(counts.amounts, lambda amount: np.bincount(cell, amount, size)[used])
        means = ratio_of(np.bincount(cell, self._score_totals, size)[used], amounts["weight"], 0)
        return replace(counts.where(member[used]), mean_scores=means, **amounts), member[used]
