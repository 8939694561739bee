"""What has changed since the training rows, or since the first period."""

from collections.abc import Iterator

from auditor.analyses.evidence import Sections
from auditor.results.basics import Status
from auditor.results.facts import RawFinding
from auditor.results.facts.model import RiskDrift, ScoreDrift
from auditor.results.stability import HIGH_PSI
from auditor.spec import Spec

_MEMORISED = 0.95  # a ROC AUC on the training rows, from which a drop says nothing


def drift_findings(sections: Sections, spec: Spec) -> Iterator[RawFinding]:
    output = list(filter(None, [spec.score or spec.prediction]))
    status: Status
    training = sections.get("training_data")
    is_memorised = bool(training and training.train.roc_auc and training.train.roc_auc.value > _MEMORISED)
    if drift := _score_drift(sections, not spec.has_scores):
        is_explained = is_memorised and drift.is_in_sample and not drift.moved
        status = "pass" if not drift.has_shifted else "review" if drift.psi >= HIGH_PSI and not is_explained else "note"
        timeline = [str(spec.time)] * bool(drift.period)
        yield RawFinding("score-drift", status, drift, [*output, *timeline, *drift.moved])
    if training and training.roc_auc_drop and training.train.roc_auc:
        status = "pass" if not training.has_dropped else "note" if is_memorised else "review"
        yield RawFinding("training-drop", status, training, output)
    if risk := _risk_drift(sections):
        yield RawFinding("calibration-drift", "review" if risk.lasts else "note", risk, output)


def _score_drift(sections: Sections, of_decisions: bool) -> ScoreDrift | None:
    """By period if there are any, unless only all rows together are enough to show it."""
    training, timeline, found = sections.get("training_data"), sections.get("timeline"), []
    traits = bool(training and training.has_dropped), of_decisions
    if timeline and not timeline.is_retrained:
        periods = [*filter(None, [timeline.pooled]), *sections["periods"]]
        worst = max(periods, key=lambda period: (period.has_shifted, period.score_psi))
        first = next((period for period in periods if period.name == timeline.first_breach), worst)
        psi = first.score_psi or 0
        found.append(ScoreDrift(psi, first, worst, timeline.baseline, timeline.moved, first.has_shifted, *traits))
    if training and training.score_psi is not None:
        moved = {each.column: each.psi for each in training.columns if each.has_shifted and training.has_shifted}
        found.append(ScoreDrift(training.score_psi, None, None, [], moved, training.has_shifted, *traits))
    return max(found, key=lambda each: (each.has_shifted, each.has_shifted and each.psi >= HIGH_PSI), default=None)


def _risk_drift(sections: Sections) -> RiskDrift | None:
    """It lasts if it holds in one of the two latest periods that have outcomes, or over all rows."""
    training, timeline = sections.get("training_data"), sections.get("timeline")
    known = [period for period in sections.get("periods", []) if period.against_baseline]
    changed, overall = [period for period in known if period.risk_has_changed], training and training.risk_has_changed
    weights = training.unused_weights if training else []
    if timeline and changed and (ratio := changed[-1].against_baseline):
        lasts = bool(overall) or changed[-1] in known[-2:]
        return RiskDrift(ratio, [period.name for period in changed], timeline.risk_baseline, lasts, weights)
    return (
        RiskDrift(training.against_baseline, [], [], True, weights)
        if training and overall and training.against_baseline
        else None
    )
