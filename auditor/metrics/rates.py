"""Each rate, defined once as the rows that it is among and those of them that it counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.counting.tally import KINDS, Tally
from auditor.metrics.estimates import as_estimate
from auditor.metrics.variance import squared_residuals, uneven_weights
from auditor.population.groups import Grouping
from auditor.population.population import UNKNOWN
from auditor.results.basics import Estimate, Metric
from auditor.stats import intervals

RateName = Metric | Literal["npv", "outcome", "unlabelled"]
METRICS: tuple[Metric, ...] = ("recall", "fpr", "precision", "selection")
_FEW_ROWS = 10


class Rate(NamedTuple):
    """Both take outcomes and flags."""

    among: Callable[[Array, Array], Array]
    counted: Callable[[Array, Array], Array]

    def of(self, outcome: Array, flagged: Array, weight: Array) -> float:
        """NaN without a denominator."""
        trials = weight * self.among(outcome, flagged)
        return float(ratio_of((trials * self.counted(outcome, flagged)).sum(), trials.sum()))


RATES: dict[RateName, Rate] = {
    "recall": Rate(lambda y, flagged: y == 1, lambda y, flagged: flagged),
    "fpr": Rate(lambda y, flagged: y == 0, lambda y, flagged: flagged),
    "precision": Rate(lambda y, flagged: flagged * (y != UNKNOWN), lambda y, flagged: y == 1),
    "npv": Rate(lambda y, flagged: ~flagged & (y != UNKNOWN), lambda y, flagged: y == 0),
    "selection": Rate(lambda y, flagged: y >= UNKNOWN, lambda y, flagged: flagged),
    "outcome": Rate(lambda y, flagged: y != UNKNOWN, lambda y, flagged: y == 1),
    "unlabelled": Rate(lambda y, flagged: y >= UNKNOWN, lambda y, flagged: y == UNKNOWN),
}


@dataclass(frozen=True)
class Rates:
    """One entry a group."""

    values: Array  # NaN where undefined
    rows: Array  # in the denominator
    effective: Array  # the number of equal, independent rows that the rate is worth

    @property
    def hits(self) -> Array:
        """Among the effective rows, for a test of chance."""
        return np.asarray(np.nan_to_num(self.values) * self.effective).round(9)

    def estimate(self, group: int = 0) -> Estimate | None:
        worth = self.effective[group]
        return as_estimate(intervals.wilson(self.values[group], worth)) if worth else None

    def estimates(self) -> list[Estimate | None]:
        """For every group, and far quicker than one by one."""
        known = self.effective != 0
        rows = np.transpose(intervals.wilson(self.values, np.where(known, self.effective, 1))).tolist()
        return [
            as_estimate(intervals.Interval(*row)) if is_known else None
            for row, is_known in zip(rows, known, strict=True)
        ]


def rate(counts: Counts, name: RateName, flagged: Array) -> float:
    """`flagged` may hold chances, for a rate whose denominator does not depend on them."""
    return RATES[name].of(counts.outcome, flagged, counts.weight)


def rates(
    counts: Counts, name: RateName, flagged: Array | None = None, group: Array | None = None, groups: int = 1
) -> Rates:
    """With the linearised variance, so that weights and repeated people are one design effect."""
    flagged = np.zeros(len(counts), bool) if flagged is None else flagged
    tally, (hit, miss) = Tally(counts, flagged, group, groups), _sides(name, *KINDS)
    hits, misses, rows = (
        tally.total(counts.weight, hit),
        tally.total(counts.weight, miss),
        tally.total(counts.rows, hit | miss),
    )
    values, effective, effect = ratio_of(hits, hits + misses), rows, np.ones(groups)
    if counts.is_weighted:
        could = np.any([_sides(name, KINDS[0], np.full(len(hit), flag)) for flag in (True, False)], axis=0)
        typical = [
            _typical_weight(counts, side, wider, tally.total) for side, wider in zip((hit, miss), could, strict=True)
        ]
        hit_weight, miss_weight = (np.where(one > 0, one, other) for one, other in (typical, typical[::-1]))
        effective = intervals.effective_size(hits, misses, hit_weight, miss_weight)
        effect = uneven_weights(
            *(tally.total(part, hit | miss) for part in (counts.squared_weight, counts.fourth_weight))
        )
    if counts.clusters is not None:
        residual = ((hit - np.nan_to_num(values)[:, None]) * (hit | miss)).ravel()[tally.slot]
        among = np.tile(hit | miss, groups)[tally.slot]
        effect = np.maximum(effect, intervals.design_effect(*squared_residuals(counts, residual, among, group, groups)))
    return Rates(values, rows, effective / effect)


def rates_by(counts: Counts, name: RateName, flagged: Array | None, grouping: Grouping) -> Rates:
    """A view's groups, gaps and ratios all ask for the same few, which are slow where people repeat."""
    known = counts.once(_known_rates).setdefault(name, [])
    for codes, flags, found in known:
        if codes is grouping.codes and (flags is flagged or np.array_equal(flags, flagged)):  # type: ignore[arg-type]
            return found
    known.append((grouping.codes, flagged, rates(counts, name, flagged, grouping.codes, len(grouping.names))))
    return known[-1][2]


def _known_rates(_: Counts) -> dict[RateName, list[tuple[Array, Array | None, Rates]]]:
    return {}


def _typical_weight(counts: Counts, side: Array, could: Array, total: Callable[[Array, Array], Array]) -> Array:
    """Squared weights over weights, for one side of a rate.

    Where it has few rows of a class, luck may have kept the heavy ones out. It then gets two more, like those of that
    class which `could` have been on it.
    """
    own = padded = np.array([total(counts.squared_weight, side), total(counts.weight, side)])
    for of_class in (KINDS[0] == outcome for outcome in (UNKNOWN, 0, 1)):
        rows = total(counts.rows, could & of_class)
        one = [ratio_of(total(part, could & of_class), rows, 0) for part in (counts.squared_weight, counts.weight)]
        padded = padded + 2 * np.array(one) * (total(counts.rows, side & of_class) < _FEW_ROWS)
    return np.asarray(np.maximum(ratio_of(own[0], own[1], 0), ratio_of(padded[0], padded[1], 0)))


def _sides(name: RateName, outcome: Array, flagged: Array) -> tuple[Array, Array]:
    among, counted = (part(outcome, flagged) for part in RATES[name])
    return among & counted, among & ~counted


def overall_rates(counts: Counts, flagged: Array) -> dict[Metric, Estimate]:
    return {metric: found for metric in METRICS if (found := rates(counts, metric, flagged).estimate())}
