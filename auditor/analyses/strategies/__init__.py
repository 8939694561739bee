"""Does weighting or resampling help?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.strategies.comparison import describe_strategy, recommend
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.facts import RawFinding
from auditor.results.model import StrategyResult


def answer(evidence: Evidence) -> Answer:
    model = evidence.audited
    training = model.training
    assert training
    table = [
        describe_strategy(name, run)
        if isinstance(run, ThresholdedScores)
        else StrategyResult(name=name, status="not_applicable", reason=run)
        for name, run in training.strategies.items()
    ]
    fixed_threshold = evidence.data.spec.rule == "threshold"
    advice = recommend(model.strategy, training, table, evidence.sections["ranking"].skill, fixed_threshold)
    warned = [RawFinding("learner-warning", "note", sorted(training.warnings))] if training.warnings else []
    return Answer({"strategies": table, "recommendation": advice}, warned)


ANALYSIS = Analysis(answer, needs=("training",))
