"""Verdicts on the gaps between groups, from intervals over all pairs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from auditor.arrays import Array
from auditor.results.basics import FOUR_FIFTHS, Estimate, Metric
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Gap, GapVerdict, Side
from auditor.stats import intervals
from auditor.stats.intervals import Interval

SMALL_SHARE = 0.02
ASSESSED_SHARE = 0.90
FPR_RATIO = 2.0
_LARGEST_RATIO = 1e6  # stands in for the ratio to a rate of zero, since JSON has no infinity


@dataclass(frozen=True)
class GroupRates:
    """One rate for each group that may be shown."""

    metric: Metric
    names: list[str]
    shares: Array  # of all rows
    rates: Array  # NaN where undefined
    trials: Array
    effective: Array

    @property
    def defined(self) -> Array:
        return np.flatnonzero(self.trials > 0)

    @property
    def pairs(self) -> int:
        return math.comb(len(self.defined), 2)


@dataclass(frozen=True)
class _Pairs:
    """Every pair of groups with a defined rate, the higher rate first."""

    rates: GroupRates
    higher: Array
    lower: Array

    @classmethod
    def of(cls, rates: GroupRates) -> "_Pairs":
        first, second = (rates.defined[side] for side in np.triu_indices(len(rates.defined), 1))
        swapped = rates.rates[first] < rates.rates[second]
        return cls(rates, np.where(swapped, second, first), np.where(swapped, first, second))

    def sides(self, level: float, corrected: bool) -> tuple[Interval, Interval]:
        method = intervals.wilson_with_exact_ends if corrected else intervals.wilson
        each = method(np.nan_to_num(self.rates.rates), np.maximum(self.rates.effective, 1e-9), level)
        return each.take(self.higher), each.take(self.lower)

    def described(self, gap: Interval, at: int) -> dict[str, Any]:
        figures = {name: float(values[at]) for name, values in gap._asdict().items()}
        return figures | {
            "lower_group": self.rates.names[self.lower[at]],
            "higher_group": self.rates.names[self.higher[at]],
        }


def judge_gap(
    rates: GroupRates, tolerance: float, comparisons: int, favourable: Side | None, obstacle: Obstacle | None
) -> Gap:
    """`comparisons` is the size of the family that shares the 5% chance of a false alarm."""
    if not rates.pairs:
        return Gap(metric=rates.metric, verdict="too_little_data", tolerance=tolerance, obstacle=Obstacle.ONE_GROUP)
    pairs = _Pairs.of(rates)
    strict, loose = pairs.sides(1 - 0.05 / comparisons, corrected=True), pairs.sides(0.90, corrected=False)
    gap, not_ruled_out = intervals.difference(*strict), intervals.difference(*loose)
    reach = np.maximum(not_ruled_out.high, -not_ruled_out.low)
    within = reach <= tolerance

    # Each candidate: a verdict, the pairs that earn it, how strongly, and the ratio behind it if any.
    candidates: list[tuple[GapVerdict, Array, Array, tuple[Interval, Side] | None]] = [
        ("fail", gap.low > tolerance, gap.low, None),
        ("gap_detected", (gap.low > 0) & (gap.value > tolerance + 1e-12), gap.low, None),
    ]
    if rates.metric == "fpr":
        ratio = intervals.ratio(*strict)
        candidates.append(("gap_detected", ratio.low > FPR_RATIO, ratio.low, (ratio, "positive")))
    if rates.metric == "selection":
        sides: tuple[Side, ...] = (favourable,) if favourable else ("positive", "negative")
        for side in sides:
            ratio = _favoured_ratio(strict, side)
            candidates.append(("fail", ratio.low > 1 / FOUR_FIFTHS, ratio.low, (ratio, side)))
            candidates.append(
                ("gap_detected", (gap.low > 0) & (ratio.value > 1 / FOUR_FIFTHS), ratio.low, (ratio, side))
            )
            plausible = _favoured_ratio(loose, side)
            within &= (plausible.high <= 1 / FOUR_FIFTHS) & (plausible.low >= FOUR_FIFTHS)

    assessed = _shown_alike(pairs, within)
    blocking = assessed | (rates.shares >= SMALL_SHARE)
    if rates.shares[blocking].sum() < ASSESSED_SHARE or blocking.sum() < 2:
        blocking[:] = True
    counts = blocking[pairs.higher] & blocking[pairs.lower]
    if not counts.any():
        counts[:] = True

    def reported(verdict: GapVerdict, among: Array, strength: Array, **more: Any) -> tuple[Gap, int]:
        at = int(np.flatnonzero(among)[strength[among].argmax()])
        return Gap(
            metric=rates.metric,
            verdict=verdict,
            tolerance=tolerance,
            **pairs.described(gap, at),
            largest_not_ruled_out=float(max(reach[counts].max(), reach[at])),
            within_tolerance=_named(rates, assessed),
            not_assessed=_named(
                rates, ~blocking & ~np.isin(np.arange(len(blocking)), [pairs.lower[at], pairs.higher[at]])
            ),
            **more,
        ), at

    for verdict, earning, strength, by_ratio in sorted(candidates, key=lambda candidate: candidate[0] != "fail"):
        if earning.any():
            found, at = reported(verdict, earning, strength)
            if by_ratio:
                value, low, high = (float(min(part[at], _LARGEST_RATIO)) for part in by_ratio[0])
                found = found.model_copy(
                    update={"ratio": Estimate(value=value, low=low, high=high), "ratio_side": by_ratio[1]}
                )
            return found
    if obstacle:
        return reported("too_little_data", counts, gap.low, obstacle=obstacle)[0].model_copy(
            update={"within_tolerance": []}
        )
    if assessed[blocking].all() and rates.shares[assessed].sum() >= ASSESSED_SHARE:
        return reported("pass", counts, gap.value)[0]
    unsettled = counts & ~within
    needed = _still_needed(rates, tolerance, blocking & ~assessed)
    return reported("too_little_data", unsettled if unsettled.any() else counts, gap.low, still_needed=needed)[0]


def describe_gap(rates: GroupRates) -> Gap:
    """The clearest gap in a metric that nobody asked a verdict on."""
    if not rates.pairs:
        return Gap(metric=rates.metric, verdict=None)
    pairs = _Pairs.of(rates)
    gap = intervals.difference(*pairs.sides(1 - 0.05 / rates.pairs, corrected=True))
    return Gap(metric=rates.metric, verdict=None, **pairs.described(gap, int(gap.low.argmax())))


def _favoured_ratio(sides: tuple[Interval, Interval], favourable: Side) -> Interval:
    """The favourable rate of the group that gets more of it, over the other's."""
    if favourable == "positive":
        return intervals.ratio(*sides)
    higher, lower = (Interval(1 - side.value, 1 - side.high, 1 - side.low) for side in sides)
    return intervals.ratio(lower, higher)


def _shown_alike(pairs: _Pairs, within: Array) -> Array:
    """Groups that are all within tolerance of each other, gathered from the best-measured down."""
    rates = pairs.rates
    alike = np.zeros((len(rates.names), len(rates.names)), bool)
    alike[pairs.higher, pairs.lower] = alike[pairs.lower, pairs.higher] = within
    members = np.zeros(len(rates.names), bool)
    for group in np.lexsort([rates.rates, -rates.shares, -rates.effective, rates.shares < SMALL_SHARE]):
        members[group] = rates.trials[group] > 0 and alike[group, members].all()
    return members if members.sum() > 1 else np.zeros_like(members)


def _named(rates: GroupRates, chosen: Array) -> list[str]:
    return [rates.names[at] for at in np.flatnonzero(chosen)]


def _still_needed(rates: GroupRates, tolerance: float, unsettled: Array) -> dict[str, int | None]:
    """Rows that would give a four in five chance of a pass against the best-measured group, if the two are alike.

    A group that has those already is held back by the gap that it shows, so that gap is assumed to stay.
    """
    best = int(rates.effective.argmax())
    overall = float(np.nansum(rates.rates * rates.trials) / rates.trials.sum())
    variance = max(overall * (1 - overall), 0.05)

    alone = variance * ((intervals.z_for(0.9) + intervals.z_for(0.8)) / tolerance) ** 2
    enough = 2 * alone if rates.effective[best] < 2 * alone else 1 / (1 / alone - 1 / float(rates.effective[best]))
    needed: dict[str, int | None] = {}
    for at in np.flatnonzero(unsettled):
        have = float(rates.effective[at])
        if have < enough:
            needed[rates.names[at]] = math.ceil((enough - have) * (rates.trials[at] / have if have else 1))
        elif at != best:
            growth = _growth_to_pass(rates, int(at), tolerance)
            needed[rates.names[at]] = math.ceil((growth - 1) * rates.trials[at]) if growth else None
    return needed


def _growth_to_pass(rates: GroupRates, group: int, tolerance: float) -> float | None:
    """How many times its rows a group needs to pass against all better-measured ones, at the rates seen."""
    others = np.flatnonzero((rates.effective >= rates.effective[group]) & (np.arange(len(rates.names)) != group))
    for growth in (1.1, 1.25, 1.5, 2, 3, 5, 10):
        own = intervals.wilson(rates.rates[group], growth * rates.effective[group], 0.90)
        gap = intervals.difference(own, intervals.wilson(rates.rates[others], rates.effective[others], 0.90))
        if (np.maximum(gap.high, -gap.low) <= tolerance).all():
            return growth
    return None
