"""Outcomes in a part of the rows, against those of all rows at the same scores. This needs no probabilities."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from auditor.arrays import Array, combined, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.calibration import score_bands
from auditor.metrics.estimates import as_estimate
from auditor.metrics.variance import LEAST_FREEDOM, squared_residuals
from auditor.population.population import rarer_class
from auditor.results.basics import Estimate
from auditor.stats import intervals
from auditor.stats.tests import rate_departs

_BANDS = 50
LEAST_RATIO = 1.25  # of observed to expected or the reverse, under which a departure is a trifle


class Departures(NamedTuple):
    """Rates of the rarer class, one entry a group."""

    observed: Array
    expected: Array
    effective: Array  # the number of independent rows at the expected rate that would be as noisy

    def ratio(self, at: int) -> Estimate | None:
        if not self.effective[at]:
            return None
        rate = intervals.wilson(self.observed[at], self.effective[at])
        return as_estimate(intervals.Interval(*(part / self.expected[at] for part in rate)))

    @property
    def by_chance(self) -> Array:
        return np.where(self.effective > 0, rate_departs(self.observed, self.effective, self.expected, mid=True), 1)

    @property
    def matters(self) -> Array:
        return np.asarray((self.observed > LEAST_RATIO * self.expected) | (self.expected > LEAST_RATIO * self.observed))


@dataclass(frozen=True)
class Expected:
    """What each cell's outcomes would be, if they depended on nothing but its stratum."""

    counts: Counts
    stratum: Array

    @classmethod
    def by_score(cls, counts: Counts) -> "Expected":
        return cls(counts, score_bands(counts, counts.outcome == rarer_class(counts.positive_rate), _BANDS))

    def given(self, codes: Array) -> "Expected":
        """Once these groups' own departures are allowed for."""
        return Expected(self.counts, combined([self.stratum, codes.astype(np.intp)]))

    @cached_property
    def is_rare(self) -> Array:
        return np.asarray(self.counts.outcome == rarer_class(self.counts.positive_rate))

    def as_outcome_rate(self, of_rarer_class: float) -> float:
        return float(of_rarer_class if rarer_class(self.counts.positive_rate) else 1 - of_rarer_class)

    def _per_weight(self, amount: Array) -> Array:
        """For each stratum."""
        return ratio_of(np.bincount(self.stratum, amount), np.bincount(self.stratum, self.counts.labelled_weight), 0)

    @property
    def _rare_weight(self) -> Array:
        return self.counts.positives if rarer_class(self.counts.positive_rate) else self.counts.negatives

    @cached_property
    def _rate_by_stratum(self) -> Array:
        return self._per_weight(self._rare_weight)

    @property
    def rate(self) -> Array:
        return np.asarray(self._rate_by_stratum[self.stratum])

    @property
    def residual(self) -> Array:
        """Of one unit of weight."""
        return np.asarray((self.is_rare - self.rate) * self.counts.labelled)

    @cached_property
    def variance(self) -> Array:
        """Of each cell's residuals by weight, if rows are independent."""
        by_stratum = self._per_weight(self.counts.squared_weight * self.residual**2)
        return np.asarray(self.counts.labelled_weight * by_stratum[self.stratum])

    @cached_property
    def correlation(self) -> float:
        """Between the residuals of one person's rows."""
        if self.counts.clusters is None:
            return 0.0
        sums = squared_residuals(self.counts, self.residual, self.counts.labelled)
        return float(np.clip(ratio_of(ratio_of(sums.between, sums.within, 1) - 1, sums.all_alike - 1, 0), 0, 1)[0])

    def departures(self, group: Array, groups: int) -> Departures:
        counts, group, strata = self.counts, group.astype(np.intp), self.stratum.max() + 1
        cell = group * strata + self.stratum
        weight, variance = (
            np.bincount(cell, part, groups * strata).reshape(groups, strata)
            for part in (counts.labelled_weight, self.variance)
        )
        total, own = weight.sum(axis=1), variance.sum(axis=1)
        observed = ratio_of(np.bincount(group, self._rare_weight, groups), total, 0).clip(0, 1)
        expected = ratio_of((weight * self._rate_by_stratum).sum(axis=1), total, 0).clip(0, 1)
        # A group helps to set what is expected of it, so some of the noise is its own and some the others'.
        share, effect = ratio_of(weight, weight.sum(axis=0), 0), self._effect(group, own)
        others_effect = np.maximum(ratio_of((own * effect).sum() - own * effect, own.sum() - own, 1), 1)
        noise = effect * (variance * (1 - share) ** 2).sum(axis=1)
        noise += others_effect * ((variance.sum(axis=0) - variance) * share**2).sum(axis=1)
        noise *= noise > 1e-9 * own  # else the scores alone tell who is in the group, and there is nothing to compare
        return Departures(observed, expected, ratio_of(expected * (1 - expected) * total**2, noise, 0))

    def _effect(self, group: Array, variance: Array) -> Array:
        """For each group, the larger of what its own residuals say, and of what all people's correlation implies."""
        counts = self.counts
        if counts.clusters is None and not counts.is_weighted:
            return np.ones(len(variance))
        sums = squared_residuals(counts, self.residual, counts.labelled, group, len(variance))
        seen = sums.between * intervals.caution(np.maximum(sums.freedom, LEAST_FREEDOM))
        return np.asarray(np.maximum(ratio_of(seen, variance, 1), 1 + self.correlation * (sums.all_alike - 1)))
