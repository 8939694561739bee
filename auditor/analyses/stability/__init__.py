"""Did the model hold up outside its training data, and is it still holding?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence, Sections
from auditor.analyses.stability.findings import drift_findings
from auditor.analyses.stability.overlap import overlap_finding
from auditor.analyses.stability.periods import describe_periods
from auditor.analyses.stability.training import describe_training, scores_in_training


def answer(evidence: Evidence) -> Answer:
    data, sections, findings = evidence.data, Sections(), []
    trained_on = scores_in_training(evidence)
    if train := data.train:
        sections["training_data"] = training = describe_training(evidence, train, trained_on)
        findings.append(overlap_finding(training.overlap, data.is_sample or train.is_sample))
    if (counts := evidence.by_period) and len(counts.segments[0].names) > 1:
        is_overfitted = "training_data" in sections and sections["training_data"].has_dropped
        sections["timeline"], sections["periods"] = describe_periods(evidence, counts, trained_on, is_overfitted)
    return Answer(sections, [*findings, *drift_findings(sections, data.spec)])


ANALYSIS = Analysis(answer, needs=("past",))
