"""Which rates get a verdict in this audit, and what each is held to."""

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import Standard, default_tolerance
from auditor.metrics.points import is_degenerate
from auditor.metrics.rates import rate
from auditor.results.basics import Metric
from auditor.results.facts.reasons import Obstacle


def judged_metrics(evidence: Evidence) -> list[Metric]:
    """Without outcomes there is only selection, and a tolerance is then taken to be for that."""
    spec = evidence.data.spec
    if evidence.data.target:
        return spec.judged_metrics
    return ["selection"] if spec.tolerance or "selection" in spec.judged_metrics else []


def judges_error_rates(evidence: Evidence) -> bool:
    return bool(evidence.model and evidence.data.target and not evidence.selective_labels)


def standard_for(evidence: Evidence, metric: Metric, level: float) -> Standard:
    spec, scored = evidence.data.spec, evidence.audited.scored
    tolerance = spec.tolerance_for(metric) or default_tolerance(metric, rate(scored.judged, metric, scored.flagged))
    return Standard(tolerance, level, spec.favourable, obstacle_to(evidence, metric), spec.policy.min_ratio)


def obstacle_to(evidence: Evidence, metric: Metric) -> Obstacle | None:
    if evidence.selective_labels and metric != "selection":
        return Obstacle.SELECTIVE_LABELS
    if (point := evidence.sections.get("operating_point")) and not evidence.selective_labels:
        nobody, degenerate = point.recall < 0.05, is_degenerate(point.recall, point.fpr)
    else:
        selection = evidence.sections["selection"]
        nobody, degenerate = not selection.flagged, selection.flagged in (0, selection.rows)
    return None if not degenerate else Obstacle.FLAGS_NOBODY if nobody else Obstacle.FLAGS_EVERYBODY
