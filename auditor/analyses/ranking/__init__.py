"""Does the model do better than chance?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.ranking import findings
from auditor.analyses.ranking.performance import with_performance
from auditor.analyses.ranking.skill import describe_ranking, signs_of_skill
from auditor.metrics import estimates
from auditor.metrics.points import point_at
from auditor.metrics.rates import overall_rates
from auditor.results.facts.reasons import PointName
from auditor.results.model import OperatingPoint


def answer(evidence: Evidence) -> Answer:
    model, spec = evidence.audited, evidence.data.spec
    scored = model.scored
    point = OperatingPoint(
        **dict(point_at(PointName("audited"), scored, scored.threshold)),
        strategy=model.strategy,
        rule=spec.rule,
        rule_value=spec.rule_value,
        lower_is_positive=spec.lower_is_positive,
        intervals=overall_rates(scored.judged, scored.flagged),
        auc_pr=estimates.auc_pr(scored.judged) if spec.has_scores else None,
    )
    signs = signs_of_skill(scored, spec.has_scores)
    ranking = describe_ranking(model, spec.has_scores, signs)
    ranking = ranking if evidence.selective_labels else with_performance(ranking, point, scored)
    calibration = None if evidence.selective_labels else ranking.calibration
    found = [
        findings.skill_finding(point, ranking, signs, evidence.selective_labels),
        *findings.decay_findings(evidence),
        *findings.too_good_findings(ranking, point, spec.supplied),
        *([findings.calibration_finding(calibration)] if calibration else []),
    ]
    return Answer({"operating_point": point, "ranking": ranking}, found)


ANALYSIS = Analysis(answer, needs=("model", "outcomes"))
