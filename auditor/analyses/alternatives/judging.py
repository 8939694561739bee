"""A candidate against the audited model, on some of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses.alternatives.aim import LeadingGap
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics import estimates
from auditor.metrics.paired import Linear, rate, widest_gap
from auditor.metrics.points import FEWEST_FOR_A_GAP
from auditor.results.alternatives import Candidate, Effect, Objection
from auditor.results.basics import Estimate, Metric
from auditor.results.facts.reasons import CandidateName
from auditor.results.groups import Attribute

_TRIFLE = 0.005  # by which the worse-off group's rate may slip


@dataclass(frozen=True)
class Bench:
    aim: LeadingGap
    counts: Counts  # a cell for each row
    audited: Array

    def on(self, rows: Array) -> "Bench":
        return replace(self, counts=self.counts.where(rows), audited=self.audited[rows])

    @cached_property
    def gap(self) -> Linear:
        return self.aim.size(self.counts, self.audited)

    def measure(self, name: CandidateName, flagged: Array) -> Candidate:
        gap, counts = self.aim.size(self.counts, flagged), self.counts
        cost = float(counts.cost @ np.abs(self.audited - counts.positive)) or float(counts.cost.mean())
        extra = estimates.cost_saved(counts, self.audited, flagged)
        return Candidate(
            name=name,
            kind=name.kind,
            gap=gap.value,
            gap_change=_unsigned(gap).less(_unsigned(self.gap)).estimate(counts),
            cost_change=Estimate(**{key: value / cost for key, value in extra}),
        )

    def harms_the_worse_off(self, flagged: Array) -> bool:
        before, after = (self.aim.rate_of(self.counts, each, self.aim.worse).value for each in (self.audited, flagged))
        return self.aim.way * (after - before) > _TRIFLE

    def objection(
        self, candidate: Candidate, flagged: Array, allowance: float, judged: list[Attribute]
    ) -> Objection | None:
        # Its size is smaller only if it has moved the right way, and not as far out on the other side.
        gap = self.aim.size(self.counts, flagged)
        if any(self.gap.less(gap.times(sign)).estimate(self.counts).low <= 0 for sign in (1, -1)):
            return "within_noise"
        if candidate.cost_change.value > allowance:
            return "too_costly"
        if self.harms_the_worse_off(flagged):
            return "worse_off"
        return "other_gap" if self.opens_another_gap(flagged, judged) else None

    def opens_another_gap(self, flagged: Array, judged: list[Attribute]) -> bool:
        """One that is clearly beyond its tolerance, and clearly wider than it was."""
        groupings = {grouping.attribute: grouping for grouping in self.counts.outcome_groups}
        for attribute in judged:
            for metric, tolerance in ((gap.metric, gap.tolerance) for gap in attribute.gaps if gap.tolerance):
                grouping = groupings[attribute.attribute]
                before, after = (widest_gap(self.counts, grouping, metric, each) for each in (self.audited, flagged))
                is_beyond = after and after.estimate(self.counts).low > tolerance
                if before and after and is_beyond and after.less(before).estimate(self.counts).low > 0:
                    return True
        return False

    def effects(self, flagged: Array) -> Iterator[Effect]:
        counts = self.counts
        grouping = next(each for each in counts.outcome_groups if each.attribute == self.aim.attribute)

        def pair(metric: Metric, inside: Array) -> tuple[float, float]:
            return rate(counts, metric, self.audited, inside).value, rate(counts, metric, flagged, inside).value

        for at, name in enumerate(grouping.names):
            if (inside := grouping.codes == at).sum() >= FEWEST_FOR_A_GAP and not grouping.withheld[at]:
                yield Effect(
                    group=name,
                    recall=pair("recall", inside) if (inside & counts.positive).any() else None,
                    fpr=pair("fpr", inside) if (inside & counts.negative).any() else None,
                    selection=pair("selection", inside),
                )


def _unsigned(gap: Linear) -> Linear:
    return gap.times(-1 if gap.value < 0 else 1)
