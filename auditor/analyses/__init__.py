"""One folder a question. Each returns sections of the result, and findings."""

from auditor.analyses import (
    alternatives,
    costs,
    data_quality,
    groups,
    posting,
    ranking,
    rivals,
    segments,
    selection,
    stability,
    strategies,
    subgroups,
)
from auditor.analyses.evidence import Answer, Evidence

# Each may read the sections of those before it. Among findings of one status, the report keeps this order.
ANALYSES = [
    selection.ANALYSIS,
    ranking.ANALYSIS,
    costs.IMBALANCE,
    groups.ANALYSIS,
    segments.ANALYSIS,
    posting.ANALYSIS,
    stability.ANALYSIS,
    rivals.ANALYSIS,
    costs.ANALYSIS,
    costs.EXPLORER,
    strategies.ANALYSIS,
    data_quality.ANALYSIS,
    subgroups.ANALYSIS,
    alternatives.ANALYSIS,
]


def analyse(evidence: Evidence) -> Answer:
    findings, alternative = evidence.findings, None
    for analysis in ANALYSES:
        if not evidence.lacks(analysis.needs):
            answer = analysis.answer(evidence)
            evidence.sections.update(answer.sections)
            findings += answer.findings
            alternative = alternative or answer.alternative
    if by_segment := evidence.sections.get("segments"):
        findings = segments.explained(findings, by_segment)
    return Answer(evidence.sections, findings, alternative)
