"""One model's order of the rows, and what each row adds to its figures."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts, count
from auditor.metrics.estimates import influence_of, linearised
from auditor.metrics.rates import RATES
from auditor.metrics.spreads import comparable_rates
from auditor.population.pooling import Pooled
from auditor.population.population import AUDITED, ModelOutput, Population
from auditor.results.basics import Estimate, Metric
from auditor.stats import ranking


class Linear(NamedTuple):
    """A figure, and how much one unit of weight in each row moves it. That pairs any two on the same rows."""

    value: float
    influence: Array

    def less(self, other: "Linear") -> "Linear":
        return Linear(self.value - other.value, self.influence - other.influence)

    def times(self, factor: float) -> "Linear":
        return Linear(factor * self.value, factor * self.influence)

    def over(self, other: "Linear") -> "Linear":
        ratio = self.value / other.value
        return Linear(ratio, (self.influence - ratio * other.influence) / other.value)

    def estimate(self, counts: Counts) -> Estimate:
        return linearised(counts, self.value, self.influence)


@dataclass(frozen=True)
class Ranked:
    counts: Counts  # a cell for each row
    has_scores: bool

    @classmethod
    def of(cls, rows: Population, output: ModelOutput, prices: tuple[float, float]) -> "Ranked":
        counts = count(replace(rows, outputs={AUDITED: output}, tails=[], segments=[]), merge=False)
        return cls(counts.priced(*prices), output.scores is not None)

    @cached_property
    def roc_auc(self) -> Linear:
        area = ranking.roc_auc(*self._by_level)
        return Linear(area.value, influence_of(self.counts, area))

    @cached_property
    def auc_pr(self) -> Linear:
        area = ranking.average_precision(*self._by_level)
        return Linear(area.value, influence_of(self.counts, area))

    @property
    def _by_level(self) -> tuple[Array, Array]:
        return self.counts.by_level(self.counts.positives), self.counts.by_level(self.counts.negatives)

    def top(self, flagged: Array) -> Array:
        """Each row's chance of a flag, if there are as many as these. Tied rows share the last places."""
        weights = self.counts.by_level(self.counts.weight)
        left = float(self.counts.weight @ flagged) - (np.cumsum(weights) - weights)
        return np.asarray(ratio_of(left, weights, 0).clip(0, 1).round(9)[self.counts.level])


def rate(counts: Counts, metric: Metric, flagged: Array, within: Array | bool = True) -> Linear:
    """`flagged` may hold chances. Without a denominator, the rate is 0."""
    among, counted = (part(counts.outcome, flagged) * 1.0 for part in RATES[metric])
    total = float(counts.weight @ (among := among * within)) or np.inf
    value = float(counts.weight @ (among * counted)) / total
    return Linear(value, among * (counted - value) / total)


def recall(counts: Counts, flagged: Array, within: Array | bool = True) -> Linear:
    return rate(counts, "recall", flagged, within)


def linear_gap(counts: Counts, grouping: Pooled, metric: Metric, flagged: Array) -> Linear | None:
    """The widest one."""
    if len(rates := comparable_rates(counts, grouping, metric, flagged)) < 2:
        return None
    highest, lowest = (
        rate(counts, metric, flagged, grouping.codes == end(rates, key=rates.__getitem__)) for end in (max, min)
    )
    return highest.less(lowest)


def largest_of(counts: Counts, figures: list[Linear]) -> Estimate:
    """As a gap's size is the larger of the gap and its opposite."""
    found = [figure.estimate(counts) for figure in figures]
    return Estimate(**{key: max(getattr(each, key) for each in found) for key in Estimate.model_fields})
