"""Judging the user's own scores or decisions."""

from dataclasses import replace

import numpy as np

from auditor.analyses.ranking.findings import decay_findings
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.folds import FOLDS
from auditor.pipeline.bench import Evaluation, scores_csv, validation_of
from auditor.pipeline.judge import Judgement, judge
from auditor.pipeline.refusals import refuse_backwards
from auditor.population.dataset import Dataset
from auditor.results.model import Validation
from auditor.spec import Spec


def judge_supplied(data: Dataset) -> Judgement:
    scores, bench = _scores(data), Evaluation.of(data)
    trial = bench.trial(scores, _policy(data.spec), _are_probabilities(scores, data.spec))
    return replace(
        _judged(data, trial, validation_of(bench, trial.judged)), scores_csv=scores_csv(bench, scores, trial)
    )


def judge_counted(data: Dataset, whole: Counts) -> Judgement:
    """The same for a table that was counted in its engine. `data` is a sample of it."""
    spec, rate = data.spec, whole.positive_rate
    miss, alarm = (1.0 if isinstance(cost, str) else cost for cost in (spec.cost_fn, spec.cost_fp))
    counts = whole.scaled(miss or (1 - rate) / rate, alarm or 1.0, rows_too=False).dealt_to_folds(FOLDS, spec.seed)
    probabilities = _are_probabilities(np.append(whole.scores, whole.tops), spec)
    validation = Validation(
        scheme="shuffled",
        folds=FOLDS,
        rows_judged=data.summary.rows_audited,
        positives_judged=data.summary.positives or 0,
        id_column=data.subject_column.name if data.subject_column else None,
    )
    trial = ThresholdedScores(counts, _policy(spec), None, probabilities, -1 if spec.lower_is_positive else 1)
    judgement = _judged(data, trial, validation)
    if not spec.time or data.cases.labels is None:
        return judgement
    by_period = Evaluation.of(data).trial(_scores(data), _policy(spec), probabilities)  # only the sample has periods
    return replace(judgement, findings=judgement.findings + decay_findings(by_period))


def _scores(data: Dataset) -> Array:
    return data.cases.scores if data.cases.scores is not None else np.asarray(data.cases.decisions, float)


def _policy(spec: Spec) -> ThresholdRule:
    return ThresholdRule(
        spec.rule, -spec.threshold if spec.threshold is not None and spec.lower_is_positive else spec.rule_value
    )


def _are_probabilities(scores: Array, spec: Spec) -> bool:
    return bool(
        spec.score and not spec.lower_is_positive and scores.min() >= 0 and scores.max() <= 1 and (scores % 1).any()
    )


def _judged(data: Dataset, trial: ThresholdedScores, validation: Validation) -> Judgement:
    if data.spec.score:
        refuse_backwards(trial, data.spec.score)
    judgement = judge(data, trial, "supplied", plain=trial if trial.probabilities else None)
    subject = "supplied_predictions" if data.spec.prediction else "supplied_scores"
    return replace(judgement, sections=judgement.sections | {"subject": subject, "validation": validation})
