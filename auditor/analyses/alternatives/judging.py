"""A candidate against the audited model, on some of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses.alternatives.aim import LeadingGap
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics import estimates
from auditor.metrics.paired import Linear, largest_of, linear_gap, rate
from auditor.metrics.spreads import FEWEST_FOR_A_GAP
from auditor.results.alternatives import Candidate, Effect, Objection
from auditor.results.basics import Estimate, Metric
from auditor.results.facts.reasons import CandidateName
from auditor.results.groups import Attribute

_WORTHWHILE = 0.1  # of the gap
_TRIFLE = 0.005  # by which the worse-off group's rate may slip


@dataclass(frozen=True)
class PairedEvaluation:
    aim: LeadingGap
    counts: Counts  # a cell for each row
    audited: Array
    allowance: float
    judged: list[Attribute]
    part: Array  # the rows on which a candidate is looked at

    def on(self, part: Array) -> "PairedEvaluation":
        return replace(self, part=part)

    @cached_property
    def gap(self) -> Linear:
        """The audited model's, on all rows. No candidate has a say in it."""
        return self.aim.size(self.counts, self.audited)

    @cached_property
    def own(self) -> Counts:
        return self.counts.where(self.part)

    @cached_property
    def own_gap(self) -> Linear:
        return self.aim.size(self.counts, self.audited, self.part)

    def measure(self, name: CandidateName, flagged: Array) -> Candidate:
        counts, own, audited = self.counts, self.own, self.audited[self.part]
        move = self.aim.size(counts, flagged, self.part).less(self.own_gap)
        # The gap's size changes by the move or, if it has turned round, by what it overshoots. The larger one holds.
        change = largest_of(counts, [move, move.times(-1).less(self.gap.times(2))])
        cost = float(own.cost @ np.abs(audited - own.positive)) or float(own.cost.mean())
        extra = estimates.cost_saved(own, audited, flagged[self.part])
        candidate = Candidate(
            name=name,
            kind=name.kind,
            gap=self.gap.value + move.value,
            gap_change=change,
            cost_change=Estimate(**{key: value / cost for key, value in extra}),
            size=len(name.details) * (name.kind == "without"),
        )
        return candidate.model_copy(update={"objection": self._objection(candidate, flagged)})

    def _objection(self, candidate: Candidate, flagged: Array) -> Objection | None:
        if candidate.gap_change.high >= 0:
            return "within_noise"
        if -candidate.gap_change.value < _WORTHWHILE * self.gap.value:
            return "too_little"
        if candidate.cost_change.value > self.allowance:
            return "too_costly"
        before, after = (
            self.aim.rate_of(self.counts, each, self.aim.worse, self.part) for each in (self.audited, flagged)
        )
        if self.aim.way * (after.value - before.value) > _TRIFLE:
            return "worse_off"
        return "other_gap" if self._opens_another_gap(flagged[self.part]) else None

    def _opens_another_gap(self, flagged: Array) -> bool:
        """One that is clearly beyond its tolerance, and clearly wider than it was."""
        counts, audited = self.own, self.audited[self.part]
        groupings = {grouping.attribute: grouping for grouping in counts.outcome_groups}
        for attribute in self.judged:
            for metric, tolerance in ((gap.metric, gap.tolerance) for gap in attribute.gaps if gap.tolerance):
                grouping = groupings[attribute.attribute]
                before, after = (linear_gap(counts, grouping, metric, each) for each in (audited, flagged))
                is_beyond = after and after.estimate(counts).low > tolerance
                if before and after and is_beyond and after.less(before).estimate(counts).low > 0:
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
