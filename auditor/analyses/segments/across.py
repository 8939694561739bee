"""Each group against a reference within all segments together."""

from dataclasses import dataclass

import numpy as np

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.estimates import as_estimate
from auditor.metrics.rates import RATES, rates
from auditor.population.groups import is_unknown
from auditor.population.pooling import Pooled
from auditor.results.basics import Metric
from auditor.results.groups import POOL, Side
from auditor.results.segments import Across
from auditor.stats.strata import mantel_haenszel


@dataclass(frozen=True)
class Strata:
    """One rate, with a row for each group and a column for each segment."""

    grouping: Pooled
    metric: Metric
    side: Side | None
    values: Array
    effective: Array
    weight: Array

    @classmethod
    def of(
        cls, counts: Counts, flagged: Array, segments: Pooled, grouping: Pooled, metric: Metric, side: Side | None
    ) -> "Strata":
        shape = len(grouping.names), len(segments.names)
        cell, size = grouping.codes.astype(np.intp) * shape[1] + segments.codes, shape[0] * shape[1]
        found = rates(counts, metric, flagged, cell, size)
        values = np.nan_to_num(1 - found.values if side == "negative" else found.values)
        weight = np.bincount(cell, counts.weight * RATES[metric].among(counts.outcome, flagged), size)
        return cls(grouping, metric, side, *(part.reshape(shape) for part in (values, found.effective, weight)))

    @property
    def compared(self) -> list[int]:
        names = self.grouping.names
        shown = np.flatnonzero(~self.grouping.withheld & (self.weight.sum(axis=1) > 0))
        return [at for at in shown.tolist() if names[at] != POOL and not is_unknown(names[at])]

    @property
    def group_rates(self) -> Array:
        return ratio_of((self.values * self.weight).sum(axis=1), self.weight.sum(axis=1))

    @property
    def segment_rates(self) -> Array:
        return ratio_of((self.values * self.weight).sum(axis=0), self.weight.sum(axis=0), 0)

    def reference(self, named: str | None) -> int:
        """For selection, the sizeable group that gets most for the segments that it is in. Else the largest."""
        sizes = self.weight.sum(axis=1)
        merit = ratio_of((self.values * self.weight).sum(axis=1), self.weight @ self.segment_rates, 0)
        return max(
            self.compared,
            key=lambda at: (
                self.grouping.names[at] == named,
                sizes[at] >= SMALL_SHARE * sizes.sum(),
                merit[at] if self.metric == "selection" else sizes[at],
            ),
        )

    def across(self, group: int, reference: int) -> Across | None:
        hits = self.values * self.effective
        pooled = mantel_haenszel(hits[group], self.effective[group], hits[reference], self.effective[reference])
        if pooled is None:
            return None
        return Across(
            attribute=self.grouping.attribute,
            metric=self.metric,
            favourable=self.side,
            group=self.grouping.names[group],
            reference_group=self.grouping.names[reference],
            ratio=as_estimate(pooled.ratio) if pooled.ratio and self.metric == "selection" else None,
            odds_ratio=pooled.odds_ratio,
            difference=as_estimate(pooled.difference),
            p_value=pooled.p_value,
        )
