"""The gap that the search is aimed at, and how to measure it for any decisions."""

from dataclasses import dataclass

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import harmful_way
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.paired import Linear, rate
from auditor.results.basics import WORST_FIRST, Metric
from auditor.results.facts.model import JudgedGap, LowRatio
from auditor.results.groups import Attribute, FourFifths, Gap, Impact, Side


@dataclass(frozen=True)
class LeadingGap:
    attribute: str
    metric: Metric
    favourable: Side | None  # set for an impact ratio
    worse: str
    better: str
    way: int  # 1 where the worse off have the higher rate
    is_real: bool  # beyond chance, once all comparisons are allowed for

    def members(self, counts: Counts, group: str) -> Array:
        grouping = next(each for each in counts.groups if each.attribute == self.attribute)
        return np.asarray((np.array(grouping.names) == group)[grouping.codes])

    def rate_of(self, counts: Counts, flagged: Array, group: str, part: Array | bool = True) -> Linear:
        return rate(
            counts,
            self.metric,
            1 - flagged if self.favourable == "negative" else flagged,
            self.members(counts, group) & part,
        )

    def size(self, counts: Counts, flagged: Array, part: Array | bool = True) -> Linear:
        """Positive while the same group is worse off."""
        worse, better = (self.rate_of(counts, flagged, group, part) for group in (self.worse, self.better))
        if self.favourable and better.value:
            return better.less(worse).over(better)
        return worse.less(better).times(self.way)


def leading_gap(evidence: Evidence) -> LeadingGap | None:
    """That of the worst finding about a whole named column. Failing one, the widest for its tolerance."""
    raised = sorted(evidence.findings, key=lambda finding: WORST_FIRST.index(finding.status))
    named = evidence.named_columns
    for facts in (finding.facts for finding in raised if finding.status in ("fail", "review")):
        if isinstance(facts, JudgedGap) and facts.attribute in named:
            return _of_gap(evidence, facts.attribute, facts.gap)
        if isinstance(facts, LowRatio) and facts.attribute in named:
            return _of_ratio(facts.attribute, facts.table, facts.impact)
    gaps = [(attribute, gap) for attribute in named for gap in attribute.gaps if gap.tolerance and gap.value]
    widest = max(gaps, key=lambda p: ((p[1].low or 0) > 0, (p[1].value or 0) / (p[1].tolerance or 1)), default=None)
    return _of_gap(evidence, *widest) if widest else None


def _of_gap(evidence: Evidence, attribute: Attribute, gap: Gap) -> LeadingGap:
    way = harmful_way(gap.metric, evidence.data.spec.favourable) or -1
    worse, better = (str(gap.lower_group), str(gap.higher_group))[::-way]
    return LeadingGap(attribute.attribute, gap.metric, None, worse, better, way, gap.is_detected or (gap.low or 0) > 0)


def _of_ratio(attribute: Attribute, table: FourFifths, impact: Impact) -> LeadingGap:
    return LeadingGap(attribute.attribute, "selection", table.favourable, impact.group, table.reference_group, -1, True)
