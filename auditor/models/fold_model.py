"""One fold: its encoded rows, and any strategy's model on them."""

from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from auditor.arrays import Array
from auditor.models.encode import as_frame, encode
from auditor.models.learners import Fitter, Learner
from auditor.models.neighbours import nearest
from auditor.models.strategies import ResampledSet, Strategy, TrainingSet
from auditor.models.trained import NotApplicable, Trained
from auditor.population.dataset import Dataset
from auditor.results.facts.reasons import Refusal, TakesNoWeights

# A sample keeps every row of the rarer class while they are under this share of it.
_RARE_SHARE = 0.1


@dataclass(frozen=True)
class Fold:
    data: Dataset
    learner: Learner
    train: TrainingSet
    test_rows: Array
    test_inputs: Any
    fitter: Fitter
    # Where two strategies come to the same set, as when there are no Tomek links, they share its model.
    models: WeakKeyDictionary[ResampledSet, Trained] = field(default_factory=WeakKeyDictionary, init=False)

    @classmethod
    def prepare(cls, data: Dataset, learner: Learner, split: tuple[Array, Array], costs: Array) -> "Fold":
        train, test = split
        labels = data.labels[train]
        _, first_row, unit = np.unique(data.fold_clusters[train], return_index=True, return_inverse=True)
        weights = np.ones(len(train)) if data.weights is None else data.weights[train] / data.weights[train].mean()
        layout, matrix = encode(data.features, train, labels, weights, first_row[unit])
        whole = TrainingSet(train, matrix, labels, costs[train], layout, data.spec.seed, weights)
        inputs = as_frame(data.features, test) if learner.encodes_for_itself else layout.apply(data.features, test)
        return cls(data, learner, whole, test, inputs, learner.fitter(whole))

    def with_rows(self, size: int) -> "Fold":
        return replace(self, train=_sampled(self.train, size, bool(self.learner.weight_parameter)))

    def fit(self, strategy: Strategy, threads: int) -> Trained:
        train = self.train
        if strategy.needs_weights and not self.learner.weight_parameter:
            raise NotApplicable(TakesNoWeights(self.learner.name))
        if strategy.without or strategy.reweighing is not None:
            factors = 1 if strategy.reweighing is None else strategy.reweighing[train.rows]
            train = replace(
                train, matrix=train.layout.blanked(train.matrix, strategy.without), weights=train.weights * factors
            )
        if (resampled := strategy.prepare(train)) not in self.models:
            self.models[resampled] = self._fit(train, resampled, threads)
        return self.models[resampled]

    def _fit(self, train: TrainingSet, resampled: ResampledSet, threads: int) -> Trained:
        kept, weights = resampled.kept, resampled.weights
        if self.learner.runs_on_xgboost and len(kept) > len(train.labels):  # to XGBoost, a copy is a weight
            kept, weights = train.everyone, np.bincount(kept, weights)
        synthetic = train.matrix[:0] if resampled.synthetic is None else resampled.synthetic
        labels = np.append(train.labels[kept], np.full(len(synthetic), train.rare, np.int8))
        if labels.min() == labels.max():
            raise NotApplicable(Refusal.ONE_CLASS_LEFT)
        if self.learner.encodes_for_itself:
            inputs = self._frame(train, ResampledSet(kept, weights, synthetic))
        else:
            untouched = len(kept) == len(labels) and np.array_equal(kept, train.everyone)
            inputs = train.matrix if untouched else np.vstack([train.matrix[kept], synthetic])
        return self.fitter(inputs, labels, None if np.all(weights == 1) else weights, threads)

    def _frame(self, train: TrainingSet, resampled: ResampledSet) -> Any:
        """A synthetic row has its own numbers, and everything else from the nearest real row."""
        assert resampled.synthetic is not None
        rare = np.flatnonzero(train.labels == train.rare)
        like = rare[nearest(train.layout.one_hot(resampled.synthetic), train.layout.one_hot(train.matrix[rare]))]
        frame = as_frame(self.data.features, train.rows[np.append(resampled.kept, like)])
        for at, slot in enumerate(train.layout.slots):
            if slot.kind == "number" and frame[slot.feature].dtype.kind == "f":
                frame.loc[len(resampled.kept) :, slot.feature] = slot.scaling.undo(resampled.synthetic[:, at])
        return frame


def _sampled(train: TrainingSet, size: int, can_weigh: bool) -> TrainingSet:
    """Favours the rarer class where weights can undo that, so that a rare outcome stays learnable."""
    if len(train.labels) <= size:
        return train
    rare, common = (np.flatnonzero((train.labels == train.rare) == side) for side in (True, False))
    in_proportion = -(-len(rare) * size // len(train.labels))
    rare_size = min(len(rare), max(in_proportion, int(size * _RARE_SHARE) if can_weigh else 0))
    random = np.random.default_rng(train.seed)
    kept = np.sort(
        np.append(random.choice(rare, rare_size, replace=False), random.choice(common, size - rare_size, replace=False))
    )
    weight = len(common) / (size - rare_size) / (len(rare) / rare_size)
    undone = np.where((train.labels[kept] != train.rare) & (rare_size > in_proportion), weight, 1.0)
    return train.take(kept, train.weights[kept] * undone)
