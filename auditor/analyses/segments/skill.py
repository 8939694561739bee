"""Segments in which the scores say nothing."""

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.counting.counts import Counts
from auditor.metrics import estimates
from auditor.metrics.expected import Expected
from auditor.population.pooling import Pooled
from auditor.results.basics import LEAST_ROC_AUC
from auditor.results.facts import RawFinding
from auditor.results.groups import POOL
from auditor.results.segments import Segment
from auditor.stats import ranking


def skill_findings(evidence: Evidence, counts: Counts, division: Pooled, segments: list[Segment]) -> list[RawFinding]:
    """Scores that vary little, as within a grade, cannot rank. So each is held to what its own scores should give."""
    weak = [each for each in segments if each.roc_auc and each.roc_auc.value < LEAST_ROC_AUC and each.name != POOL]
    if not (weak and evidence.has_skilled_scores):
        return []
    expected, found = counts.once(Expected.by_score), []
    chance = expected.rate if expected.as_outcome_rate(1) else 1 - expected.rate
    for segment in weak:
        inside = division.codes == division.names.index(segment.name)
        should = ranking.roc_auc(*(counts.by_level(counts.labelled_weight * inside * p) for p in (chance, 1 - chance)))
        own = counts.ungrouped().where(inside).compacted()
        highest = estimates.roc_auc(own, 1 - 2 * budget.SEGMENTS / len(segments)).high
        if should.value > LEAST_ROC_AUC and highest < (should.value + LEAST_ROC_AUC) / 2:
            found += [segment] * (not estimates.has_skill(own))
    return [RawFinding("segment-no-skill", "review", (division.attribute, found), [division.attribute])] * bool(found)
