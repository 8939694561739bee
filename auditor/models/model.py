"""The model under audit, whoever made it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.errors import InputError
from auditor.metrics.thresholded import ThresholdedScores
from auditor.models.saved_scores import ScoredRows
from auditor.models.trained import Plan
from auditor.population.dataset import Dataset
from auditor.population.periods import HELD_OUT
from auditor.population.population import Population
from auditor.results import Subject
from auditor.results.basics import Unworded
from auditor.results.model import Validation
from auditor.spec import Spec
from auditor.stats.ranking import roc_auc


@dataclass(frozen=True)
class Training:
    """How a reference model came to be."""

    strategies: dict[str, ThresholdedScores | Unworded]  # in their order; or why one could not run
    cheaper: list[str]  # than the simplest, beyond noise
    plain: ThresholdedScores  # on all training rows
    on_sample: bool  # whether `strategies` had only a sample of them
    plan: Plan
    warnings: set[str] = field(default_factory=set)

    @property
    def scored(self) -> dict[str, ThresholdedScores]:
        return {name: run for name, run in self.strategies.items() if isinstance(run, ThresholdedScores)}


@dataclass(frozen=True)
class Model:
    subject: Subject
    strategy: str
    scored: ThresholdedScores
    validation: Validation
    prices: tuple[float, float]
    by_period: bool  # whether its folds are periods
    sample: Population  # with its output
    sample_flags: Array  # its decision for each row of the sample: 1, 0, or UNKNOWN for one that was not judged
    rows: Callable[[], Iterator[ScoredRows]]
    screened: Counts | None  # the judged rows again, by the protected columns that nobody named
    training: Training | None = None
    importance: dict[str, float] = field(default_factory=dict)  # of the features that it leans on most
    with_scores: Counts | None = None  # for the user's scores: the judged rows that have one


def prices(spec: Spec, positive_rate: float) -> tuple[float, float]:
    """Of a miss and a false alarm, or 1 where a column gives it. Unless told, each kind costs as much in all."""
    if spec.cost_fn is None:
        return (1 - positive_rate) / positive_rate, 1.0
    miss, alarm = (cost if isinstance(cost, float) else 1.0 for cost in (spec.cost_fn, spec.cost_fp))
    return miss, alarm


def validation_of(data: Dataset, scored: ThresholdedScores, folds: int) -> Validation:
    spec, judged, whole = data.spec, scored.judged, data.population
    trained: dict[str, Any] = {}
    if spec.test_from:
        earlier = whole.rows * (whole.period != HELD_OUT)
        trained = {
            "train_rows": round(earlier[whole.audited].sum()),
            "train_positives": round(whole.by_class(earlier)[1]),
        }
    elif data.train and not spec.supplied:
        trained = {"train_rows": data.train.summary.rows_audited, "train_positives": data.train.summary.positives}
    person = data.subject_column if data.sample.clusters_are_people else None
    return Validation(
        scheme="split" if trained else "forward" if spec.time else "shuffled",
        folds=folds,
        rows_judged=round(judged.table_rows[judged.labelled | (data.target is None)].sum()),
        positives_judged=round(judged.table_rows[judged.positive].sum()),
        weight_judged=float(judged.weight[judged.labelled | (data.target is None)].sum()) if spec.weight else None,
        id_column=data.subject_column.name if data.subject_column else None,
        time_column=spec.time,
        test_from=spec.test_from,
        unit="person"
        if spec.per_id
        else "row"
        if person and person.counts[~person.placeholders].max(initial=0) > 1
        else None,
        roc_auc_of_rows=_roc_auc_of_rows(data),
        **trained,
    )


def _roc_auc_of_rows(data: Dataset) -> float | None:
    if data.rows_each is None or not data.target:
        return None
    by_size = (np.bincount(data.rows_each, data.sample.weight * (data.labels == label))[::-1] for label in (1, 0))
    return roc_auc(*by_size).value


def refuse_misfits(scored: ThresholdedScores, spec: Spec) -> None:
    """Options that are seen to be wrong only once the rows are counted."""
    if scored.probabilities and spec.threshold is not None and not 0 <= spec.threshold <= 2:
        raise InputError(
            f"--threshold {words.exact(spec.threshold)} is outside the scores, which run from 0 to 1. For 20%, write "
            "0.2."
        )
    if _has_free_errors(scored.judged):
        raise InputError(
            "Among the rows that are judged, one kind of error always costs nothing. Check the cost columns."
        )


def _has_free_errors(counts: Counts) -> bool:
    return any(cells.any() and not counts.cost[cells].any() for cells in (counts.positive, counts.negative))
