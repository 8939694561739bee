"""Where the segments tell another story than the whole does."""

import math
from dataclasses import dataclass
from functools import cached_property

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.findings import gap_status
from auditor.analyses.groups.gaps import harmful_way
from auditor.analyses.groups.standards import judges_error_rates
from auditor.analyses.groups.withheld import coarsely, size_of
from auditor.analyses.segments.across import Strata
from auditor.results.basics import Status, worst
from auditor.results.facts import RawFinding
from auditor.results.facts.model import GapWithin, JudgedGap, LowRatio, Withheld
from auditor.results.groups import Attribute, FourFifths, Gap
from auditor.results.segments import Across, Mix, Segment


@dataclass(frozen=True)
class Question:
    """One rate of one group column."""

    evidence: Evidence
    whole: Attribute
    strata: Strata
    segments: list[Segment]
    in_full: list[Segment]  # those whose large groups cannot all be shown
    questions: int  # that share the chance of a false alarm

    def table_of(self, attribute: Attribute) -> FourFifths | None:
        return next((table for table in attribute.allocations if table.favourable == self.strata.side), None)

    def gap_of(self, attribute: Attribute) -> Gap | None:
        gap = attribute.gap(self.strata.metric)
        return gap if gap and gap.harm and not self.strata.side else None

    @property
    def way(self) -> int:
        return -1 if self.strata.side else harmful_way(self.strata.metric, None)

    @cached_property
    def worse_overall(self) -> list[tuple[str, str]]:
        """Each group that a finding about the whole is about, with the one that it is set against."""
        if table := self.table_of(self.whole):
            return [(each.group, table.reference_group) for each in table.below]
        gap = self.gap_of(self.whole)
        return [self._pair(gap)] if gap else []

    @cached_property
    def behind_overall(self) -> dict[str, float]:
        """How far the whole's table has each group behind the best, where that is beyond the limit."""
        if table := self.table_of(self.whole):
            return {group: 1 - ratio for group, ratio in table.ratios.items() if table.is_under(ratio)}
        gap, compared = self.whole.gap(self.strata.metric), self.strata.compared
        if not (gap and gap.tolerance and compared):
            return {}
        harm = self.way * self.strata.group_rates[compared]
        behind = dict(zip((self.strata.grouping.names[at] for at in compared), harm - harm.min(), strict=True))
        named = {group for group, _ in self.worse_overall}
        return {group: size for group, size in behind.items() if size > gap.tolerance or group in named}

    @cached_property
    def known(self) -> set[str]:
        """Whom a finding about the whole covers. One on a gap names its worst pair, and stands for the others."""
        named = {group for group, _ in self.worse_overall}
        return named | set(self.behind_overall if self.gap_of(self.whole) else ())

    def _pair(self, gap: Gap) -> tuple[str, str]:
        """The worse off first."""
        higher, lower = str(gap.higher_group), str(gap.lower_group)
        return (higher, lower) if self.way > 0 else (lower, higher)

    def _matters(self, across: Across) -> bool:
        if not self.strata.side:
            gap = self.whole.gap(self.strata.metric)
            return bool(gap and gap.tolerance and abs(across.difference.value) > gap.tolerance)
        least = self.evidence.data.spec.policy.min_ratio * (1 - 1e-9)
        return across.ratio.value < least if across.ratio else across.difference.value < 0

    @cached_property
    def across(self) -> list[Across]:
        strata, evidence = self.strata, self.evidence
        if len(strata.compared) < 2:
            return []
        share = budget.for_ratios(budget.SEGMENTS, judges_error_rates(evidence)) if strata.side else budget.SEGMENTS
        level = share / self.questions / math.comb(len(strata.compared), 2)
        reference = strata.reference(evidence.data.spec.reference.get(self.whole.attribute))
        found = filter(None, (strata.across(at, reference) for at in strata.compared if at != reference))
        return [each.model_copy(update={"is_gap": self._matters(each) and each.p_value < level}) for each in found]

    def _in_segments(self, segments: list[Segment]) -> dict[str, tuple[str, JudgedGap | LowRatio]]:
        """By segment: who is worse off there, and the facts."""
        found: dict[str, tuple[str, JudgedGap | LowRatio]] = {}
        is_named = bool(self.evidence.data.spec.favourable)
        for segment in segments:
            for attribute in (each for each in segment.fairness if each.attribute == self.whole.attribute):
                if (table := self.table_of(attribute)) and table.below:
                    impact = min(table.below, key=lambda each: each.group in self.known)
                    found[segment.name] = impact.group, LowRatio(attribute, table, is_named, impact)
                elif gap := self.gap_of(attribute):
                    found[segment.name] = self._pair(gap)[0], JudgedGap(attribute, gap)
        return found

    def _is_news(self, group: str, facts: JudgedGap | LowRatio) -> bool:
        """The group is not worse off overall, or there it is clearly so by at least twice as much."""
        if group not in self.known:
            return True
        if isinstance(facts, JudgedGap):
            at_least = facts.gap.low or 0
        else:
            at_least = 1 - facts.impact.ratio.high if facts.impact.ratio else 0
        return at_least > 2 * self.behind_overall.get(group, 1)

    def finding(self) -> RawFinding | None:
        """For a group that is worse off within segments, and not overall."""
        spec = self.evidence.data.spec
        shown, withheld = (
            {name: pair for name, pair in self._in_segments(segments).items() if self._is_news(*pair)}
            for segments in (self.segments, self.in_full)
        )
        judged = withheld | shown
        own = {name: facts if name in shown else coarsely(facts) for name, (_, facts) in judged.items()}
        pooled = [each for each in self.across if each.is_gap and self._worse_off(each) not in self.known]
        if not (own or pooled):
            return None
        sizes = {name: _size(facts) for name, facts in own.items()}
        pooled_sizes = [
            (1 - (each.ratio.value if each.ratio else 0)) if each.favourable else abs(each.difference.value)
            for each in pooled
        ]
        statuses: list[Status] = ["note" if self.strata.side and not spec.favourable else "review"]
        statuses += [
            gap_status(self.evidence, *facts[:2]) for _, facts in judged.values() if isinstance(facts, JudgedGap)
        ]
        own = {name: own[name] for name in sorted(own, key=sizes.__getitem__, reverse=True)}
        pooled = [each for _, each in sorted(zip(pooled_sizes, pooled, strict=True), key=lambda pair: -pair[0])]
        lead, *_ = [judged[name][0] for name in own] + [self._worse_off(each) for each in pooled]
        facts = GapWithin(
            str(spec.by),
            self.whole.attribute,
            self.strata.metric,
            own,
            pooled[0] if pooled else None,
            is_judged=statuses[0] != "note",
            shows_overall=lead in self.behind_overall,
        )
        columns, size = [self.whole.attribute, str(spec.by)], max([*sizes.values(), *pooled_sizes])
        return RawFinding("gap-within", worst(statuses), facts, columns, size=size)

    def _worse_off(self, across: Across) -> str:
        return across.group if self.way * across.difference.value > 0 else across.reference_group

    def mix(self) -> Mix | None:
        """Set if no segment shows the overall gap, and within them all it is clearly smaller and no longer matters."""
        names, strata = self.strata.grouping.names, self.strata
        behind = [group for each in (self.segments, self.in_full) for group, _ in self._in_segments(each).values()]
        if not self.worse_overall or self.worse_overall[0][0] in behind:
            return None
        group, reference = map(names.index, self.worse_overall[0])
        if not (within := strata.across(group, reference)):
            return None
        overall = strata.group_rates
        worst_case = max(self.way * within.difference.low, self.way * within.difference.high)
        persists = self._matters(within) and self._worse_off(within) == within.group
        if persists or worst_case >= self.way * (overall[group] - overall[reference]):
            return None
        shares, rates = strata.weight / strata.weight.sum(axis=1, keepdims=True).clip(1e-300), strata.segment_rates
        surplus = (shares[group] - shares[reference]).clip(0)
        at = int((surplus * self.way * (rates - overall[reference])).argmax())
        segment = self.segments[at]
        shown = {g.name for each in segment.fairness if each.attribute == self.whole.attribute for g in each.groups}
        if not {within.group, within.reference_group} <= shown:
            return Mix(within=within, segment=None)
        return Mix(
            within=within,
            segment=segment.name,
            segment_rate=rates[at],
            group_share=shares[group, at],
            reference_share=shares[reference, at],
        )


def _size(facts: JudgedGap | LowRatio | Withheld) -> float:
    if isinstance(facts, Withheld):
        return size_of(facts)
    if isinstance(facts, JudgedGap):
        return facts.gap.widest or 0
    return facts.table.deepest_shortfall
