"""The user's own scores or decisions, as a model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.counting.counts import Counts, count
from auditor.counting.dealing import RowFolds, dealt
from auditor.errors import InputError
from auditor.metrics import estimates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.model import Model, prices, refuse_misfits, validation_of
from auditor.models.saved_scores import ScoredRows
from auditor.population.dataset import Dataset
from auditor.population.periods import HELD_OUT
from auditor.population.population import AUDITED, UNKNOWN, Population
from auditor.population.prepare import RowByRow
from auditor.results.basics import LEAST_ROC_AUC
from auditor.spec import Spec
from auditor.spec.options import flag_name


def supplied_model(data: Dataset, row_by_row: RowByRow) -> Model:
    spec, counts = data.spec, count(data.population, data.population.period)
    held_out = counts.fold == HELD_OUT
    # A lone period would judge the threshold that it chose, so its rows are dealt out like those without a time.
    by_period = len(np.unique(counts.fold[counts.labelled & ~held_out])) > 1
    is_dealt = bool(data.target) and not by_period
    price = prices(spec, counts.where(~held_out).positive_rate) if data.target else (1.0, 1.0)
    counts = counts.priced(*price)
    counts = dealt(counts, spec.seed, keeps_fold=held_out) if is_dealt else counts
    ends = np.append(counts.scores, counts.tops)
    probabilities = bool(
        spec.score and spec.score_sign > 0 and ends.min() >= 0 and ends.max() <= 1 and (ends % 1).any()
    )
    holdout = HELD_OUT if spec.test_from else None
    scored = ThresholdedScores(counts, _rule(data), holdout, probabilities, spec.score_sign)
    if spec.score and data.target:
        _refuse_backwards(counts, spec)
    if scored.rule.name == "above_median" and not scored.flagged.any():
        raise InputError(
            f"Over half of the rows share the top score in {words.quoted(str(spec.score))}, so none is above the "
            "median. Say which scores are selected with --threshold."
        )
    refuse_misfits(scored, spec)

    def rows() -> Iterator[ScoredRows]:
        row_folds = RowFolds(counts) if is_dealt and not holdout else None
        for block in row_by_row():
            judged = (block.outcome != UNKNOWN) | (data.target is None)
            yield _scored_rows(block.take(np.flatnonzero(judged & _is_judged(block, spec))), scored, row_folds, spec)

    return Model(
        subject="supplied_predictions" if spec.prediction else "supplied_scores",
        strategy="supplied",
        scored=scored,
        validation=validation_of(data, scored, len(np.unique(scored.tuning.fold))),
        prices=price,
        by_period=by_period,
        sample=replace(data.sample, clusters=data.clusters),
        sample_flags=np.where(_is_judged(data.sample, spec), _flags(data.sample, scored.threshold), UNKNOWN),
        rows=rows,
        screened=_screened(data, price),
        with_scores=_with_scores(data, scored),
    )


def _with_scores(data: Dataset, scored: ThresholdedScores) -> Counts | None:
    scores = data.population.outputs[AUDITED].scores
    if scores is None or not (judged := ~np.isnan(scores) & _is_judged(data.population, data.spec)).any():
        return None
    return count(data.population, judged * 1) if np.isnan(scores).any() else scored.judged


def _screened(data: Dataset, price: tuple[float, float]) -> Counts | None:
    rows = data.screened
    if not (rows and (judged := _is_judged(rows, data.spec)).any()):
        return None
    counts = count(rows, judged * (1 if rows.period is None else rows.period)).priced(*price)
    return counts if not data.target or (counts.positive.any() and counts.negative.any()) else None


def _rule(data: Dataset) -> ThresholdRule:
    spec = data.spec
    if spec.threshold is not None:
        return ThresholdRule("threshold", spec.score_sign * spec.threshold)
    if data.target or spec.rule in ("decisions", "capacity"):
        return ThresholdRule(spec.rule, spec.rule_value)
    if spec.rule != "lowest_cost":
        raise InputError(
            f"{flag_name(spec.rule)} needs outcomes, and no row has one. Set --threshold or --capacity instead."
        )
    return ThresholdRule("above_median")


def _refuse_backwards(counts: Counts, spec: Spec) -> None:
    roc_auc = estimates.roc_auc(counts)
    if roc_auc.high < 1 - LEAST_ROC_AUC:
        fix = (
            "Drop --lower-is-positive"
            if spec.lower_is_positive
            else "If a low score means the outcome is likely, add --lower-is-positive"
        )
        raise InputError(
            f"The score {words.quoted(str(spec.score))} ranks backwards (ROC AUC {roc_auc.value:.2f}). {fix}; or "
            "check --positive."
        )


def _is_judged(rows: Population, spec: Spec) -> Array:
    return np.asarray(rows.period == HELD_OUT) if spec.test_from else np.ones(len(rows), bool)


def _flags(rows: Population, threshold: float | None) -> Array:
    output = rows.outputs[AUDITED]
    return np.asarray(
        output.decisions == 1 if threshold is None or output.scores is None else output.scores >= threshold
    )


def _scored_rows(rows: Population, scored: ThresholdedScores, row_folds: RowFolds | None, spec: Spec) -> ScoredRows:
    scores, flags = rows.outputs[AUDITED].scores, _flags(rows, scored.threshold)
    folds = np.ones(len(rows), np.int8) if rows.period is None else rows.period
    if row_folds:
        folds = row_folds.of(flags * 1.0 if scores is None else scores, rows.outcome, rows.rows, rows.clusters)
    extra = {"weight": rows.weight} if spec.weight else {"count": rows.rows.astype(np.int64)} if spec.count else {}
    return ScoredRows(rows, np.full(len(rows), np.nan) if scores is None else scored.sign * scores, flags, folds, extra)
