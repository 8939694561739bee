"""The rows, folds and costs on which every set of scores is judged."""

import io
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from auditor.analyses.costs.ratios import error_costs
from auditor.arrays import Array
from auditor.counting.aggregate import tally
from auditor.counting.counts import Counts
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.folds import Folds, make_folds
from auditor.population.dataset import Dataset
from auditor.results.model import Validation


@dataclass(frozen=True)
class Evaluation:
    data: Dataset
    folds: Folds
    error_costs: Array

    @classmethod
    def of(cls, data: Dataset) -> "Evaluation":
        folds = make_folds(data)
        # Assumed costs come from the rows that choose the threshold.
        tuning = (folds.of_row > 0) & (folds.of_row != folds.holdout)
        return cls(data, folds, error_costs(data.spec, data.cases, float(data.labels[tuning].mean())))

    def trial(
        self, scores: Array, policy: ThresholdRule, probabilities: bool, decisions: Array | None = None
    ) -> ThresholdedScores:
        spec = self.data.spec
        cases = self.data.cases if decisions is None else replace(self.data.cases, decisions=decisions)
        counts = tally(cases, scores, self.folds.of_row, self.error_costs, self.data.clusters)
        if self.data.is_sample:
            summary, sampled = self.data.summary, int(self.data.labels.sum())
            positives = summary.positives or 0
            counts = counts.scaled(
                positives / sampled, (summary.rows_audited - positives) / (len(self.data) - sampled), rows_too=True
            )
        return ThresholdedScores(
            counts, policy, self.folds.holdout, probabilities, -1 if spec.lower_is_positive else 1, not spec.supplied
        )

    def cross_fitted_decisions(self, scores: Array, trial: ThresholdedScores) -> Array:
        thresholds = np.array([trial.fold_thresholds.get(fold, np.inf) for fold in range(self.folds.count + 1)])
        return np.asarray(scores >= thresholds[self.folds.of_row], np.int8)


def validation_of(bench: Evaluation, counts: Counts) -> Validation:
    data, folds = bench.data, bench.folds
    return Validation(
        scheme=folds.scheme,
        folds=folds.count - bool(folds.holdout),
        rows_judged=round(counts.rows.sum()),
        positives_judged=round(counts.positives.sum()),
        id_column=data.subject_column.name if data.subject_column else None,
        time_column=data.spec.time,
        test_from=data.spec.test_from,
        train_rows=int((~folds.judged).sum()) if folds.holdout else None,
        train_positives=int(data.labels[~folds.judged].sum()) if folds.holdout else None,
    )


def scores_csv(bench: Evaluation, scores: Array, trial: ThresholdedScores) -> bytes | None:
    if not bench.data.spec.save_scores:
        return None
    cases, spec, judged = bench.data.cases, bench.data.spec, bench.folds.judged
    flagged = cases.decisions if trial.threshold is None else scores >= trial.threshold
    shown = pa.nulls(len(scores), pa.float64()) if spec.prediction and not spec.score else trial.sign * scores + 0.0
    columns = {
        "row": cases.row_numbers,
        "label": cases.labels,
        "score": shown,
        "flagged": np.asarray(flagged, np.int8),
        "fold": bench.folds.of_row,
    }
    written = io.BytesIO()
    written.write(",".join(columns).encode() + b"\n")
    pyarrow.csv.write_csv(pa.table(columns).filter(judged), written, pyarrow.csv.WriteOptions(include_header=False))
    return written.getvalue()
