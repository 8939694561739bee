"""Does the whole's story hold within each site, job or grade?"""

from dataclasses import replace
from functools import partial

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.groups.standards import judged_metrics, judges_error_rates
from auditor.analyses.segments.across import Strata
from auditor.analyses.segments.gaps import Question
from auditor.analyses.segments.skill import skill_findings
from auditor.analyses.segments.tables import describe_segments
from auditor.population.pooling import shown
from auditor.results.facts import RawFinding
from auditor.results.facts.model import JudgedGap, LowRatio
from auditor.results.groups import Joined
from auditor.results.segments import Segments


def answer(evidence: Evidence) -> Answer:
    model = evidence.model
    counts = model.scored.judged if model else evidence.rows
    flagged = model.scored.flagged if model else counts.positive
    division = shown(counts.segments[0], counts.people, counts.labelled)
    segments, in_full = describe_segments(evidence, counts, division)
    errors = (
        [metric for metric in judged_metrics(evidence) if metric != "selection"] if judges_error_rates(evidence) else []
    )
    asked = []
    for whole, (decisions, outcomes) in zip(evidence.sections["fairness"], counts.shown_groups, strict=False):
        if whole.attribute != division.decisions.attribute:
            strata = partial(Strata.of, counts, flagged, division.decisions)
            asked += [(whole, strata(decisions, "selection", t.favourable)) for t in whole.allocations if t.impacts]
            asked += [(whole, strata(outcomes, metric, None)) for metric in errors]
    questions = [Question(evidence, whole, strata, segments, in_full, len(asked)) for whole, strata in asked]
    join = division.decisions.join
    section = Segments(
        column=division.decisions.attribute,
        segments=segments,
        joined=Joined(group=join.group, rows=join.rows, only_outcomes=False) if join else None,
        across=[across for question in questions for across in question.across],
        mixes=[mix for question in questions if (mix := question.mix())],
    )
    gaps = [found for question in questions if (found := question.finding())]
    gaps.sort(key=lambda finding: -(finding.size or 0))
    return Answer({"segments": section}, skill_findings(evidence, counts, division.outcomes, segments) + gaps)


def explained(findings: list[RawFinding], section: Segments) -> list[RawFinding]:
    """A finding whose gap vanishes within segments says so, and comes after those that hold there."""
    mixes = {(mix.within.attribute, mix.within.metric, mix.within.favourable): mix for mix in section.mixes}

    def with_mix(finding: RawFinding) -> RawFinding:
        if isinstance(facts := finding.facts, JudgedGap):
            return replace(finding, mix=mixes.get((facts.attribute.attribute, facts.gap.metric, None)))
        if isinstance(facts, LowRatio) and facts.table in facts.attribute.allocations:
            return replace(finding, mix=mixes.get((facts.attribute.attribute, "selection", facts.table.favourable)))
        return finding

    return sorted(map(with_mix, findings), key=lambda finding: bool(finding.mix))


ANALYSIS = Analysis(answer, needs=("segments",))
