"""Verdicts on the gaps between groups, from intervals over all pairs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.results.basics import FOUR_FIFTHS, LARGEST_TOLERANCE, Estimate, Metric
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Gap, GapVerdict, Harm, Side
from auditor.stats import intervals
from auditor.stats.intervals import Interval
from auditor.stats.tests import fisher

SMALL_SHARE = 0.02
ASSESSED_SHARE = 0.90
HINT = 0.05  # the p-value under which a group that is too small to judge still blocks a pass
_LEAST_TOLERANCE = 0.01
_NEARLY_ALL = 0.75
_LARGEST_RATIO = 1e6  # stands in for the ratio to a rate of zero, since JSON has no infinity


def default_tolerance(metric: Metric, overall: float) -> float:
    """Ten points would be most of a rate near either end."""
    limits = {"recall": [1 - overall, overall / 5], "fpr": [overall]}.get(metric, [])
    return max(min([LARGEST_TOLERANCE, *limits]), _LEAST_TOLERANCE)


def harmful_way(metric: Metric, favourable: Side | None) -> int:
    """1 where a higher rate is worse for a group, and -1 where a lower one is."""
    return 1 if metric == "fpr" or (metric == "selection" and favourable == "negative") else -1


class Standard(NamedTuple):
    """What one rate's gaps are held to."""

    tolerance: float
    level: float  # each comparison's chance of a false alarm
    favourable: Side | None = None
    obstacle: Obstacle | None = None  # it rules out a pass, but a gap can still show
    least_ratio: float = FOUR_FIFTHS
    reference: str | None = None  # harm is measured from this group, or else from everyone else
    hint: float = HINT
    luck: float = 0  # if set, a gap counts only if its whole interval is this far beyond the tolerance
    only: Array | None = None  # the groups that a gap must work against, if not any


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
    weights: Array  # of the trials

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

    def only(self, chosen: Array) -> "GroupRates":
        arrays: dict[str, Any] = {
            name: getattr(self, name)[chosen] for name in ("rates", "trials", "effective", "weights")
        }
        arrays |= {
            name: (part := getattr(self, name)[chosen]) / (part.sum() or 1) for name in ("shares", "weight_shares")
        }
        return GroupRates(self.metric, _named(self, chosen), **arrays)

    @cached_property
    def others(self) -> Array:
        """For each group, the rate of everyone else."""
        hits = np.nan_to_num(self.rates) * self.weights
        return ratio_of(hits.sum() - hits, self.weights.sum() - self.weights).clip(0, 1)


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
    standard: Standard
    corrected: tuple[Interval, Interval]
    uncorrected: tuple[Interval, Interval]
    sides: tuple[Side, ...]  # those that the four-fifths rule applies to

    @classmethod
    def of(cls, rates: GroupRates, standard: Standard) -> "_Evidence":
        pairs = _Pairs.of(rates)
        sides: tuple[Side, ...] = (standard.favourable,) if standard.favourable else ("positive", "negative")
        return cls(
            pairs,
            standard,
            corrected=pairs.sides(1 - standard.level, corrected=True),
            uncorrected=pairs.sides(0.90, corrected=False),
            sides=sides if rates.metric == "selection" else (),
        )

    @property
    def tolerance(self) -> float:
        return self.standard.tolerance

    def worse_off(self, sign: _Sign) -> tuple[Array, int]:
        """In each pair; and 1 if that is the one with the higher rate, or -1."""
        way = harmful_way(self.pairs.rates.metric, sign.ratio[1] if sign.ratio else self.standard.favourable)
        return self.pairs.higher if way > 0 else self.pairs.lower, way

    def first_shown(self, signs: list[_Sign]) -> _Sign | None:
        if (only := self.standard.only) is not None:
            signs = [sign._replace(shown=sign.shown & only[self.worse_off(sign)[0]]) for sign in signs]
        return next((sign for sign in signs if sign.shown.any()), None)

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
            within &= (plausible.high <= 1 / self.standard.least_ratio) & (plausible.low >= self.standard.least_ratio)
        return within

    @cached_property
    def assessed(self) -> Array:
        return _shown_alike(self.pairs, self.within)

    @cached_property
    def suspect(self) -> Array:
        """Groups that are worse off than everyone else by more than the tolerance, and than an exact test allows."""
        rates = self.pairs.rates
        apart = np.nan_to_num(rates.rates - rates.others)
        behind = np.abs(apart) if len(self.sides) > 1 else apart * harmful_way(rates.metric, self.standard.favourable)
        suspect = ~self.assessed & (behind > self.tolerance + 1e-12)
        for at in np.flatnonzero(suspect):
            own, rest = rates.effective[at], rates.effective.sum() - rates.effective[at]
            suspect[at] = fisher(rates.rates[at], own, rates.others[at], rest, one_sided=True) < self.standard.hint
        return np.asarray(suspect)

    @cached_property
    def blocking(self) -> Array:
        """Groups that a pass must cover. A small one is excused while two or more others hold most of the rows."""
        rates = self.pairs.rates
        blocking = self.assessed | rates.sizeable | self.suspect
        return blocking if rates.are_most(blocking) and blocking.sum() > 1 else np.ones_like(blocking)

    @cached_property
    def blocking_pairs(self) -> Array:
        both: Array = self.blocking[self.pairs.higher] & self.blocking[self.pairs.lower]
        return both if both.any() else np.ones_like(both)


def judge_gap(rates: GroupRates, standard: Standard) -> Gap:
    """The verdicts of docs/method.md, in the order of its table."""
    if not rates.pairs:
        return Gap(
            metric=rates.metric, verdict="too_little_data", tolerance=standard.tolerance, obstacle=Obstacle.ONE_GROUP
        )
    evidence = _Evidence.of(rates, standard)
    if sign := _fails(evidence):
        return _with_harm("fail", evidence, sign)
    if not standard.luck and (sign := _detected(evidence)):
        return _with_harm("gap_detected", evidence, sign)
    if obstacle := standard.obstacle:
        gap = _reported("too_little_data", evidence, _Sign(evidence.blocking_pairs, evidence.gap.low))
        return gap.model_copy(update={"obstacle": obstacle, "within_tolerance": []})
    if _passes(evidence):
        return _reported("pass", evidence, _Sign(evidence.blocking_pairs, evidence.gap.value))
    return _too_little_data(evidence)


def _fails(evidence: _Evidence) -> _Sign | None:
    """A corrected interval lies wholly beyond the tolerance; for selection, or wholly beyond four-fifths."""
    gap = evidence.gap
    signs = [_Sign(gap.low > evidence.tolerance + evidence.standard.luck, gap.low)]
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.corrected, side)
        signs.append(_Sign(ratio.low > 1 / evidence.standard.least_ratio, ratio.low, (ratio, side)))
    return evidence.first_shown(signs)


def _detected(evidence: _Evidence) -> _Sign | None:
    """A corrected interval excludes 0, and its estimate is beyond the tolerance; for selection, or four-fifths."""
    gap = evidence.gap
    signs = [_Sign((gap.low > 0) & (gap.value > evidence.tolerance + 1e-12), gap.low)]
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.corrected, side)
        signs.append(
            _Sign((gap.low > 0) & (ratio.value * evidence.standard.least_ratio > 1 + 1e-9), ratio.low, (ratio, side))
        )
    return evidence.first_shown(signs)


def _passes(evidence: _Evidence) -> bool:
    """Every uncorrected 90% interval lies within the tolerance, but for those of the small groups that are excused."""
    return bool(evidence.assessed[evidence.blocking].all()) and evidence.pairs.rates.are_most(evidence.assessed)


def _too_little_data(evidence: _Evidence) -> Gap:
    """Anything else."""
    unsettled = evidence.blocking_pairs & ~evidence.within
    hinted = unsettled & (evidence.suspect[evidence.pairs.higher] | evidence.suspect[evidence.pairs.lower])
    unsettled = hinted if hinted.any() else unsettled
    sign = _Sign(unsettled if unsettled.any() else evidence.blocking_pairs, evidence.gap.low)
    needed = _still_needed(evidence.pairs.rates, evidence.tolerance, evidence.blocking & ~evidence.assessed)
    update = {"still_needed": needed, "suspect": _named(evidence.pairs.rates, evidence.suspect)}
    return _reported("too_little_data", evidence, sign).model_copy(update=update)


def _with_harm(verdict: GapVerdict, evidence: _Evidence, sign: _Sign) -> Gap:
    """Of the groups on the wrong side of a pair that shows the sign, it is about the one that loses most rows."""
    rates, (worse, way) = evidence.pairs.rates, evidence.worse_off(sign)
    reference = next((at for at in rates.defined if rates.names[at] == evidence.standard.reference), None)
    usual = rates.others if reference is None else np.full(len(rates.names), rates.rates[reference])
    behind = way * (rates.rates - usual)
    # A majority is not behind by more rows than there are others to show the usual rate.
    excess = behind * np.minimum(rates.trials, rates.trials.sum() - rates.trials)
    group = max(np.unique(worse[sign.shown]), key=excess.__getitem__)
    gap = _reported(verdict, evidence, sign._replace(shown=sign.shown & (worse == group)))
    better = rates.names.index(str(gap.lower_group if way > 0 else gap.higher_group))
    is_clear, many = behind[group] > min(evidence.tolerance, (gap.value or 0) / 2), len(rates.defined) > 2
    against: int | None = better
    if reference is not None:
        against = reference if is_clear else better
    elif many and is_clear and rates.trials[group] <= _NEARLY_ALL * rates.trials.sum():
        against = None
    elif many and -behind[better] > (gap.value or 0) / 2 and rates.trials[better] < rates.trials[group]:
        group, against = better, None  # the others are alike, and it is this one that stands out
    other_rate = rates.others[group] if against is None else rates.rates[against]
    harm = Harm(
        group=rates.names[group],
        rate=rates.rates[group],
        against=None if against is None else rates.names[against],
        other_rate=other_rate,
        rows=round(abs(rates.rates[group] - other_rate) * rates.trials[group]),
        excess=round(abs(excess[group])),
    )
    widest = evidence.gap.value[sign.shown | (evidence.gap.low > 0)].max()
    return gap.model_copy(update={"harm": harm, "widest": float(widest)})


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
    variance = max(overall * (1 - overall), tolerance / 2)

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
