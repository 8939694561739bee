"""Verdicts on the gaps between groups, from intervals over all pairs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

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
    weight_shares: Array
    rates: Array  # NaN where undefined
    trials: Array
    effective: Array

    @property
    def defined(self) -> Array:
        return np.flatnonzero(self.trials > 0)

    @property
    def sizeable(self) -> Array:
        """By rows or by weight: a thinly sampled group is not excused."""
        return np.asarray(np.maximum(self.shares, self.weight_shares) >= SMALL_SHARE)

    def are_most(self, groups: Array) -> bool:
        return bool(min(self.shares[groups].sum(), self.weight_shares[groups].sum()) >= ASSESSED_SHARE)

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


class _Sign(NamedTuple):
    """One way in which a gap can show."""

    shown: Array  # by which pairs
    strength: Array
    ratio: tuple[Interval, Side] | None = None  # where a ratio shows it, and not the difference


@dataclass(frozen=True)
class _Evidence:
    """What the intervals of every pair say. Corrected ones can show a gap; uncorrected ones can rule it out."""

    pairs: _Pairs
    tolerance: float
    corrected: tuple[Interval, Interval]
    uncorrected: tuple[Interval, Interval]
    sides: tuple[Side, ...]  # those that the four-fifths rule applies to

    @classmethod
    def of(cls, rates: GroupRates, tolerance: float, comparisons: int, favourable: Side | None) -> "_Evidence":
        pairs = _Pairs.of(rates)
        sides: tuple[Side, ...] = (favourable,) if favourable else ("positive", "negative")
        return cls(
            pairs,
            tolerance,
            corrected=pairs.sides(1 - 0.05 / comparisons, corrected=True),
            uncorrected=pairs.sides(0.90, corrected=False),
            sides=sides if rates.metric == "selection" else (),
        )

    @cached_property
    def gap(self) -> Interval:
        return intervals.difference(*self.corrected)

    @cached_property
    def reach(self) -> Array:
        """The largest gap that is not ruled out, for each pair."""
        plausible = intervals.difference(*self.uncorrected)
        return np.asarray(np.maximum(plausible.high, -plausible.low))

    @cached_property
    def within(self) -> Array:
        """Pairs whose uncorrected 90% interval lies within the tolerance, and within four-fifths."""
        within = self.reach <= self.tolerance
        for side in self.sides:
            plausible = _favoured_ratio(self.uncorrected, side)
            within &= (plausible.high <= 1 / FOUR_FIFTHS) & (plausible.low >= FOUR_FIFTHS)
        return within

    @cached_property
    def assessed(self) -> Array:
        return _shown_alike(self.pairs, self.within)

    @cached_property
    def blocking(self) -> Array:
        """Groups that a pass must cover. A small one is excused while two or more others hold most of the rows."""
        rates = self.pairs.rates
        blocking = self.assessed | rates.sizeable
        return blocking if rates.are_most(blocking) and blocking.sum() > 1 else np.ones_like(blocking)

    @cached_property
    def blocking_pairs(self) -> Array:
        both: Array = self.blocking[self.pairs.higher] & self.blocking[self.pairs.lower]
        return both if both.any() else np.ones_like(both)


def judge_gap(
    rates: GroupRates, tolerance: float, comparisons: int, favourable: Side | None, obstacle: Obstacle | None
) -> Gap:
    """The verdicts of docs/method.md, in the order of its table.

    `comparisons` is the size of the family that shares the 5% chance of a false alarm. An `obstacle` rules out a
    pass, but a gap can still show.
    """
    if not rates.pairs:
        return Gap(metric=rates.metric, verdict="too_little_data", tolerance=tolerance, obstacle=Obstacle.ONE_GROUP)
    evidence = _Evidence.of(rates, tolerance, comparisons, favourable)
    if sign := _fails(evidence):
        return _reported("fail", evidence, sign)
    if sign := _detected(evidence):
        return _reported("gap_detected", evidence, sign)
    if obstacle:
        gap = _reported("too_little_data", evidence, _Sign(evidence.blocking_pairs, evidence.gap.low))
        return gap.model_copy(update={"obstacle": obstacle, "within_tolerance": []})
    if _passes(evidence):
        return _reported("pass", evidence, _Sign(evidence.blocking_pairs, evidence.gap.value))
    return _too_little_data(evidence)


def _fails(evidence: _Evidence) -> _Sign | None:
    """A corrected 95% interval lies wholly beyond the tolerance; for selection, or wholly beyond four-fifths."""
    gap = evidence.gap
    signs = [_Sign(gap.low > evidence.tolerance, gap.low)]
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.corrected, side)
        signs.append(_Sign(ratio.low > 1 / FOUR_FIFTHS, ratio.low, (ratio, side)))
    return next((sign for sign in signs if sign.shown.any()), None)


def _detected(evidence: _Evidence) -> _Sign | None:
    """A corrected 95% interval excludes 0, and its estimate is beyond the tolerance; for selection, or four-fifths.

    For `fpr`, a corrected interval for the ratio that lies wholly beyond 2 counts too.
    """
    gap = evidence.gap
    signs = [_Sign((gap.low > 0) & (gap.value > evidence.tolerance + 1e-12), gap.low)]
    if evidence.pairs.rates.metric == "fpr":
        ratio = intervals.ratio(*evidence.corrected)
        signs.append(_Sign(ratio.low > FPR_RATIO, ratio.low, (ratio, "positive")))
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.corrected, side)
        signs.append(_Sign((gap.low > 0) & (ratio.value > 1 / FOUR_FIFTHS), ratio.low, (ratio, side)))
    return next((sign for sign in signs if sign.shown.any()), None)


def _passes(evidence: _Evidence) -> bool:
    """Every uncorrected 90% interval lies within the tolerance, but for those of the small groups that are excused."""
    return bool(evidence.assessed[evidence.blocking].all()) and evidence.pairs.rates.are_most(evidence.assessed)


def _too_little_data(evidence: _Evidence) -> Gap:
    """Anything else."""
    unsettled = evidence.blocking_pairs & ~evidence.within
    sign = _Sign(unsettled if unsettled.any() else evidence.blocking_pairs, evidence.gap.low)
    needed = _still_needed(evidence.pairs.rates, evidence.tolerance, evidence.blocking & ~evidence.assessed)
    return _reported("too_little_data", evidence, sign).model_copy(update={"still_needed": needed})


def _reported(verdict: GapVerdict, evidence: _Evidence, sign: _Sign) -> Gap:
    """The verdict, with the pair that shows its sign most strongly."""
    pairs, rates = evidence.pairs, evidence.pairs.rates
    at = int(np.flatnonzero(sign.shown)[sign.strength[sign.shown].argmax()])
    excused = ~evidence.blocking
    excused[[pairs.lower[at], pairs.higher[at]]] = False
    ratio, side = None, None
    if sign.ratio:
        value, low, high = (float(min(part[at], _LARGEST_RATIO)) for part in sign.ratio[0])
        ratio, side = Estimate(value=value, low=low, high=high), sign.ratio[1]
    return Gap(
        metric=rates.metric,
        verdict=verdict,
        tolerance=evidence.tolerance,
        **pairs.described(evidence.gap, at),
        ratio=ratio,
        ratio_side=side,
        largest_not_ruled_out=float(max(evidence.reach[evidence.blocking_pairs].max(), evidence.reach[at])),
        within_tolerance=_named(rates, evidence.assessed),
        not_assessed=_named(rates, excused),
    )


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
    for group in np.lexsort([rates.rates, -rates.shares, -rates.effective, ~rates.sizeable]):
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
