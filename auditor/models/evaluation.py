"""The rows, folds and costs on which every strategy's scores are judged."""

from dataclasses import dataclass, replace

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import count
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.folds import Folds, make_folds
from auditor.models.model import prices
from auditor.population.dataset import Dataset
from auditor.population.population import AUDITED, ModelOutput, Population


@dataclass(frozen=True)
class Evaluation:
    population: Population  # the sample, weighted back by class to the whole table
    expansion: tuple[float, float]
    folds: Folds
    prices: tuple[float, float]
    probabilities: bool

    @classmethod
    def of(cls, data: Dataset, probabilities: bool) -> "Evaluation":
        folds, whole, sample = make_folds(data), data.population, replace(data.sample, clusters=data.clusters)
        is_audited = np.arange(len(sample)) >= data.training_rows
        negative, positive = whole.by_class(whole.rows) / sample.by_class(sample.rows * is_audited)
        if is_audited.sum() < data.summary.rows_audited:
            times = whole.by_class(whole.weight) / sample.by_class(sample.weight * is_audited)
            sample = sample.scaled(weight=np.where(is_audited, times[sample.outcome], 1))
        # Assumed costs come from the rows that choose the threshold.
        tuning = (folds.of_row > 0) & (folds.of_row != folds.holdout)
        positive_rate = float(np.average(sample.outcome[tuning], weights=sample.weight[tuning]))
        return cls(sample, (negative, positive), folds, prices(data.spec, positive_rate), probabilities)

    @property
    def error_costs(self) -> Array:
        """What it costs to get each row wrong."""
        rows = self.population
        return np.asarray(rows.cost / rows.weight * np.where(rows.outcome == 1, *self.prices))

    def grouped_as(self, other: Population) -> "Evaluation":
        return replace(self, population=replace(self.population, groups=other.groups, tails=other.tails))

    def scored(self, scores: Array, rule: ThresholdRule, **others: ModelOutput) -> ThresholdedScores:
        population = replace(self.population, outputs={AUDITED: ModelOutput(scores), **others})
        counts = replace(count(population, self.folds.of_row).priced(*self.prices), expansion=self.expansion)
        return ThresholdedScores(counts, rule, self.folds.holdout, self.probabilities, round_threshold=True)

    def cross_fitted(self, scores: Array, scored: ThresholdedScores) -> ModelOutput:
        thresholds = np.array([scored.fold_thresholds.get(fold, np.inf) for fold in range(self.folds.count + 1)])
        return ModelOutput(decisions=np.asarray(scores >= thresholds[self.folds.of_row], np.int8))
