"""Did the model hold up outside its training data, and is it still holding?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence, Sections
from auditor.analyses.stability.overlap import overlap_finding
from auditor.analyses.stability.periods import describe_periods
from auditor.analyses.stability.training import describe_training, scores_in_training
from auditor.results.basics import Status
from auditor.results.facts import RawFinding
from auditor.results.facts.model import ScoreDrift
from auditor.results.stability import HIGH_PSI

_OVERFITTED = 0.05  # a drop in ROC AUC


def answer(evidence: Evidence) -> Answer:
    data, sections, findings = evidence.data, Sections(), []
    trained_on = scores_in_training(evidence)
    if train := data.train:
        sections["training_data"] = training = describe_training(evidence, train, trained_on)
        findings.append(overlap_finding(training.overlap, data.is_sample or train.is_sample))
    if (counts := evidence.by_period) and len(counts.segments[0].names) > 1:
        sections["timeline"], sections["periods"] = describe_periods(evidence, counts, trained_on)
    if drift := _score_drift(sections):
        status: Status = "pass" if not drift.has_shifted else "review" if drift.psi >= HIGH_PSI else "note"
        columns = [*filter(None, [data.spec.score, data.spec.time if drift.period else None]), *drift.moved]
        findings.append(RawFinding("score-drift", status, drift, columns))
    return Answer(sections, findings)


def _score_drift(sections: Sections) -> ScoreDrift | None:
    """By period if there are any, unless only all rows together are enough to show it."""
    training, timeline = sections.get("training_data"), sections.get("timeline")
    is_in_sample = bool(training and training.roc_auc_drop and training.roc_auc_drop.low > _OVERFITTED)
    found = []
    periods = [period for period in sections.get("periods", []) if period.score_psi is not None]
    if timeline and periods and not timeline.is_retrained:
        worst = max(periods, key=lambda period: (period.has_shifted, period.score_psi))
        first = next((period for period in periods if period.name == timeline.first_breach), worst)
        psi = first.score_psi or 0
        found.append(ScoreDrift(psi, first, worst, timeline.baseline, timeline.moved, first.has_shifted, is_in_sample))
    if training and training.score_psi is not None:
        moved = {each.column: each.psi for each in training.columns if each.has_shifted and training.has_shifted}
        found.append(ScoreDrift(training.score_psi, None, None, [], moved, training.has_shifted, is_in_sample))
    return max(found, key=lambda each: (each.has_shifted, each.has_shifted and each.psi >= HIGH_PSI), default=None)


ANALYSIS = Analysis(answer, needs=("past",))
