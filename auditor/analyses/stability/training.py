"""The model on the rows that it was built on, beside the audited ones."""

from dataclasses import replace

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.stability.expected import against_baseline
from auditor.analyses.stability.overlap import find_overlap
from auditor.analyses.stability.shifts import column_shifts, has_shifted, score_shift
from auditor.counting.counts import Counts, count
from auditor.metrics import estimates
from auditor.metrics.rates import rates
from auditor.population.dataset import Dataset
from auditor.results.basics import Estimate
from auditor.results.stability import Figures, TrainingData
from auditor.stats import intervals


def scores_in_training(evidence: Evidence) -> Counts | None:
    model, train = evidence.model, evidence.data.train
    if model and model.training and model.scored.holdout:
        earlier = model.scored.tuning
        # Of forward folds, only the last has a model much like the one that is judged.
        return earlier if train else earlier.where(earlier.fold == earlier.fold.max())
    has_the_same = model and train and (train.spec.score if evidence.data.spec.has_scores else train.spec.prediction)
    return count(replace(train.population, groups=[])) if train and has_the_same else None


def describe_training(evidence: Evidence, train: Dataset, scored: Counts | None) -> TrainingData:
    data, model = evidence.data, evidence.model
    audited = model.scored.judged if model else evidence.rows
    earlier = scored or count(train.population)
    decides = bool(model and (train.spec.prediction if data.spec.prediction else scored))
    has_scores = bool(scored and data.spec.has_scores)
    before = _figures(evidence, earlier, train.summary.rows_audited, has_scores, decides)
    after = _figures(evidence, audited, data.summary.rows_audited, has_scores, decides)
    moved = score_shift(scored)(audited) if scored else None
    found = TrainingData(
        name=train.summary.name,
        train=before,
        audited=after,
        roc_auc_drop=_drop(before.roc_auc, after.roc_auc) if before.roc_auc and after.roc_auc else None,
        score_psi=moved and moved.psi,
        has_shifted=bool(moved and has_shifted(moved, 1)),
        columns=column_shifts(data, None, None),
        weight_column=train.spec.weight,
        unused_weights=list(train.unused_weights),
        overlap=find_overlap(data, train),
    )
    if (
        not (model and scored and before.outcome_rate and after.outcome_rate)
        or evidence.selective_labels
        or found.has_dropped
    ):
        return found
    # The latest periods' early outcomes are no fair sample.
    known = evidence.by_period.where(~evidence.awaiting) if evidence.by_period and evidence.awaiting.any() else audited
    risk = against_baseline(scored, model.scored.probabilities, 1)(known)
    return found.model_copy(update={"against_baseline": risk.ratio, "risk_has_changed": risk.is_clear} if risk else {})


def _figures(evidence: Evidence, counts: Counts, rows: int, has_scores: bool, decides: bool) -> Figures:
    if not counts.labelled.any():
        return Figures(rows=rows)
    is_fair = not evidence.selective_labels
    flagged = counts.flagged_at(evidence.audited.scored.threshold) if decides and is_fair else None
    return Figures(
        rows=rows,
        outcome_rate=rates(counts, "outcome").estimate(),
        roc_auc=estimates.roc_auc(counts) if has_scores and is_fair else None,
        auc_pr=estimates.auc_pr(counts) if has_scores and is_fair else None,
        recall=None if flagged is None else rates(counts, "recall", flagged).estimate(),
        fpr=None if flagged is None else rates(counts, "fpr", flagged).estimate(),
    )


def _drop(before: Estimate, after: Estimate) -> Estimate:
    first, second = (intervals.Interval(*np.array([e.value, e.low, e.high])) for e in (before, after))
    return estimates.as_estimate(intervals.difference(first, second))
