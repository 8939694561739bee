"""Verdicts on the gaps between groups, from intervals over all pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from auditor.analyses.groups.compared import GroupRates
from auditor.analyses.groups.needed import still_needed
from auditor.analyses.groups.pairs import Ceiling, Pairs
from auditor.arrays import Array
from auditor.results.basics import FOUR_FIFTHS, LARGEST_TOLERANCE, Estimate, Metric
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Gap, GapVerdict, Harm, Side
from auditor.stats import intervals
from auditor.stats.intervals import Interval
from auditor.stats.tests import fisher

SMALL_SHARE = 0.02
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


class _Sign(NamedTuple):
    """One way in which a gap can show. Each array has an entry for each pair that could show one."""

    shown: Array
    strength: Array
    ratio: tuple[Interval, Side] | None = None  # where a ratio shows it, and not the difference


@dataclass(frozen=True)
class _Evidence:
    """What the groups' intervals say. Corrected ones can show a gap; uncorrected ones can rule it out."""

    rates: GroupRates
    standard: Standard

    @property
    def tolerance(self) -> float:
        return self.standard.tolerance

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        """Those that the four-fifths rule applies to."""
        if self.rates.metric != "selection":
            return ()
        return (self.standard.favourable,) if self.standard.favourable else ("positive", "negative")

    @cached_property
    def corrected(self) -> Interval:
        return intervals.wilson_with_exact_ends(*self._sizes, 1 - self.standard.level)

    @cached_property
    def uncorrected(self) -> Interval:
        return intervals.wilson(*self._sizes, 0.90)

    @property
    def _sizes(self) -> tuple[Array, Array]:
        return np.nan_to_num(self.rates.rates), np.maximum(self.rates.effective, 1e-9)

    def gap(self, pairs: Pairs) -> Interval:
        return intervals.difference(*pairs.sides(self.corrected))

    @cached_property
    def apart(self) -> Pairs:
        """The pairs whose corrected interval could exclude 0, as it does wherever a gap shows."""
        return Ceiling.of_lower_bound(self.corrected).reaching(0, self.rates.defined)

    def clearest(self, among: Array, allowed: Callable[[Pairs], Array] | None = None) -> Pairs | None:
        """The pair of these groups whose corrected interval starts highest."""

        def low(pairs: Pairs) -> Array:
            return np.where(allowed(pairs), self.gap(pairs).low, -np.inf) if allowed else self.gap(pairs).low

        return Ceiling.of_lower_bound(self.corrected).strongest(low, among)

    def worse_off(self, sign: _Sign) -> tuple[Array, int]:
        """In each pair; and 1 if that is the one with the higher rate, or -1."""
        way = harmful_way(self.rates.metric, sign.ratio[1] if sign.ratio else self.standard.favourable)
        return self.apart.higher if way > 0 else self.apart.lower, way

    def first_shown(self, signs: list[_Sign]) -> _Sign | None:
        if (only := self.standard.only) is not None:
            signs = [sign._replace(shown=sign.shown & only[self.worse_off(sign)[0]]) for sign in signs]
        return next((sign for sign in signs if sign.shown.any()), None)

    def reach(self, pairs: Pairs) -> Array:
        """The largest gap that is not ruled out, for each pair."""
        plausible = intervals.difference(*pairs.sides(self.uncorrected))
        return np.asarray(np.maximum(plausible.high, -plausible.low))

    def within(self, pairs: Pairs) -> Array:
        """Pairs whose uncorrected 90% interval lies within the tolerance, and within four-fifths."""
        within = self.reach(pairs) <= self.tolerance
        for side in self.sides:
            plausible = _favoured_ratio(pairs.sides(self.uncorrected), side)
            within &= (plausible.high <= 1 / self.standard.least_ratio) & (plausible.low >= self.standard.least_ratio)
        return within

    @property
    def sizeable(self) -> Array:
        """By rows or by weight: a thinly sampled group is not excused."""
        return np.asarray(np.maximum(self.rates.shares, self.rates.weight_shares) >= SMALL_SHARE)

    @cached_property
    def assessed(self) -> Array:
        """Groups that are all within tolerance of each other, gathered from the best-measured down."""
        rates, members = self.rates, np.zeros(len(self.rates.names), bool)
        waiting = np.lexsort([rates.rates, -rates.shares, -rates.effective, ~self.sizeable])
        waiting = waiting[rates.trials[waiting] > 0]
        while len(waiting):
            members[waiting[0]] = True
            waiting = waiting[1:][self.within(Pairs(waiting[:1], waiting[1:]))]
        return members if members.sum() > 1 else np.zeros_like(members)

    @cached_property
    def suspect(self) -> Array:
        """Groups that are worse off than everyone else by more than the tolerance, and than an exact test allows."""
        rates = self.rates
        apart = np.nan_to_num(rates.rates - rates.others)
        behind = np.abs(apart) if len(self.sides) > 1 else apart * harmful_way(rates.metric, self.standard.favourable)
        suspect = ~self.assessed & (behind > self.tolerance + 1e-12)
        tables = np.transpose([rates.rates, rates.effective, rates.others, rates.effective.sum() - rates.effective])
        suspect[suspect] = [
            fisher(a, n, b, m, one_sided=True) < self.standard.hint for a, n, b, m in tables[suspect].tolist()
        ]
        return np.asarray(suspect)

    @cached_property
    def blocking(self) -> Array:
        """Groups that a pass must cover. A small one is excused while two or more others hold most of the rows."""
        rates = self.rates
        blocking = self.assessed | self.sizeable | self.suspect
        return blocking if rates.are_most(blocking) and blocking.sum() > 1 else np.ones_like(blocking)

    @cached_property
    def compared(self) -> Array:
        """The blocking groups that have a rate, or failing a pair of those, all that have."""
        defined = self.rates.defined
        return defined[self.blocking[defined]] if self.blocking[defined].sum() > 1 else defined


def judge_gap(rates: GroupRates, standard: Standard) -> Gap:
    """The verdicts of docs/method.md, in the order of its table."""
    if not rates.pairs:
        return Gap(
            metric=rates.metric, verdict="too_little_data", tolerance=standard.tolerance, obstacle=Obstacle.ONE_GROUP
        )
    evidence = _Evidence(rates, standard)
    if sign := _fails(evidence):
        return _with_harm("fail", evidence, sign)
    if not standard.luck and (sign := _detected(evidence)):
        return _with_harm("gap_detected", evidence, sign)
    if obstacle := standard.obstacle:
        gap = _reported("too_little_data", evidence, evidence.clearest(evidence.compared))
        return gap.model_copy(update={"obstacle": obstacle, "within_tolerance": []})
    if _passes(evidence):
        by_rate = Ceiling(*[evidence.corrected.value] * 3)
        return _reported(
            "pass", evidence, by_rate.strongest(lambda pairs: evidence.gap(pairs).value, evidence.compared)
        )
    return _too_little_data(evidence)


def _fails(evidence: _Evidence) -> _Sign | None:
    """A corrected interval lies wholly beyond the tolerance; for selection, or wholly beyond four-fifths."""
    gap = evidence.gap(evidence.apart)
    signs = [_Sign(gap.low > evidence.tolerance + evidence.standard.luck, gap.low)]
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.apart.sides(evidence.corrected), side)
        signs.append(_Sign(ratio.low > 1 / evidence.standard.least_ratio, ratio.low, (ratio, side)))
    return evidence.first_shown(signs)


def _detected(evidence: _Evidence) -> _Sign | None:
    """A corrected interval excludes 0, and its estimate is beyond the tolerance; for selection, or four-fifths."""
    gap = evidence.gap(evidence.apart)
    signs = [_Sign((gap.low > 0) & (gap.value > evidence.tolerance + 1e-12), gap.low)]
    for side in evidence.sides:
        ratio = _favoured_ratio(evidence.apart.sides(evidence.corrected), side)
        signs.append(
            _Sign((gap.low > 0) & (ratio.value * evidence.standard.least_ratio > 1 + 1e-9), ratio.low, (ratio, side))
        )
    return evidence.first_shown(signs)


def _passes(evidence: _Evidence) -> bool:
    """Every uncorrected 90% interval lies within the tolerance, but for those of the small groups that are excused."""
    return bool(evidence.assessed[evidence.blocking].all()) and evidence.rates.are_most(evidence.assessed)


def _too_little_data(evidence: _Evidence) -> Gap:
    """Anything else."""
    rates, suspect, compared = evidence.rates, evidence.suspect, evidence.compared

    def hinted(pairs: Pairs) -> Array:
        return np.asarray(~evidence.within(pairs) & (suspect[pairs.higher] | suspect[pairs.lower]))

    pair = (
        (evidence.clearest(compared, hinted) if suspect.any() else None)
        or evidence.clearest(compared, lambda pairs: ~evidence.within(pairs))
        or evidence.clearest(compared)
    )
    needed = still_needed(rates, evidence.tolerance, evidence.blocking & ~evidence.assessed)
    update = {"still_needed": needed, "suspect": rates.named(suspect)}
    return _reported("too_little_data", evidence, pair).model_copy(update=update)


def _with_harm(verdict: GapVerdict, evidence: _Evidence, sign: _Sign) -> Gap:
    """Of the groups on the wrong side of a pair that shows the sign, it is about the one that loses most rows."""
    rates, (worse, way) = evidence.rates, evidence.worse_off(sign)
    reference = next((at for at in rates.defined if rates.names[at] == evidence.standard.reference), None)
    usual = rates.others if reference is None else np.full(len(rates.names), rates.rates[reference])
    behind = way * (rates.rates - usual)
    # A majority is not behind by more rows than there are others to show the usual rate.
    excess = behind * np.minimum(rates.trials, rates.trials.sum() - rates.trials)
    group = max(np.unique(worse[sign.shown]), key=excess.__getitem__)
    at = np.where(sign.shown & (worse == group), sign.strength, -np.inf).argmax(0, keepdims=True)
    gap = _reported(verdict, evidence, evidence.apart.take(at))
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
    gaps = evidence.gap(evidence.apart)
    update = {"harm": harm, "widest": float(gaps.value[sign.shown | (gaps.low > 0)].max())}
    if sign.ratio:
        value, low, high = (min(part[at].item(), _LARGEST_RATIO) for part in sign.ratio[0])
        update |= {"ratio": Estimate(value=value, low=low, high=high), "ratio_side": sign.ratio[1]}
    return gap.model_copy(update=update)


def _reported(verdict: GapVerdict, evidence: _Evidence, pair: Pairs | None) -> Gap:
    """The verdict, with the pair that shows its sign most strongly."""
    each = evidence.uncorrected
    furthest = Ceiling(each.value, each.high, each.low).strongest(evidence.reach, evidence.compared)
    assert pair and furthest
    excused = ~evidence.blocking
    excused[np.concatenate(pair)] = False
    return Gap(
        metric=evidence.rates.metric,
        verdict=verdict,
        tolerance=evidence.tolerance,
        **_described(evidence, pair),
        largest_not_ruled_out=max(evidence.reach(one).item() for one in (furthest, pair)),
        within_tolerance=evidence.rates.named(evidence.assessed),
        not_assessed=evidence.rates.named(excused),
    )


def _described(evidence: _Evidence, pair: Pairs) -> dict[str, Any]:
    figures = {name: values.item() for name, values in evidence.gap(pair)._asdict().items()}
    higher, lower = (evidence.rates.names[side.item()] for side in pair)
    return figures | {"lower_group": lower, "higher_group": higher}


def describe_gap(rates: GroupRates) -> Gap:
    """The clearest gap in a metric that nobody asked a verdict on."""
    evidence = _Evidence(rates, Standard(tolerance=0, level=0.05 / max(rates.pairs, 1)))
    pair = evidence.clearest(rates.defined)
    return Gap(metric=rates.metric, verdict=None, **(_described(evidence, pair) if pair else {}))


def _favoured_ratio(sides: tuple[Interval, Interval], favourable: Side) -> Interval:
    """The favourable rate of the group that gets more of it, over the other's."""
    if favourable == "positive":
        return intervals.ratio(*sides)
    higher, lower = (Interval(1 - side.value, 1 - side.high, 1 - side.low) for side in sides)
    return intervals.ratio(lower, higher)
