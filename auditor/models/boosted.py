"""XGBoost through its own interface, so that a fold's strategies can share one set of bins."""

import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xgboost

from auditor.arrays import Array
from auditor.models.encode import MOST_CATEGORIES, FeatureLayout
from auditor.models.trained import Scorer, Trained

_BINS = 64
_ROWS_OF_A_CLASS = 6_000


@dataclass(frozen=True)
class Booster:
    parameters: dict[str, Any]
    rounds: int
    layout: FeatureLayout
    bins: Any = None
    last: threading.local = field(default_factory=threading.local)  # what each thread binned last

    @classmethod
    def binned_on(
        cls, stated: dict[str, Any], rounds: int, matrix: Array, labels: Array, layout: FeatureLayout
    ) -> "Booster":
        """Both classes count the same in the bins. Plain quantiles would put all of a rare class's tail in one."""
        # Splitting on one category at a time is the same as one-hot encoding, without the width.
        parameters = {"max_bin": _BINS, "max_cat_to_onehot": 2 * MOST_CATEGORIES} | stated | {"n_jobs": 1}
        booster = cls(parameters, rounds, layout)
        random = np.random.default_rng(0)
        classes = [random.permutation(np.flatnonzero(labels == label))[:_ROWS_OF_A_CLASS] for label in (0, 1)]
        weights = np.concatenate([np.full(len(rows), _ROWS_OF_A_CLASS / len(rows)) for rows in classes])
        # XGBoost misreads a category that its bins have not seen, so each gets a row.
        every_category = np.minimum(
            np.arange(MOST_CATEGORIES + 1)[:, None], [max(slot.categories - 1, 0) for slot in layout.slots]
        )
        rows = np.vstack([matrix[np.concatenate(classes)], every_category, _between_classes(matrix, labels, layout)])
        weights = np.concatenate([weights, np.ones(len(every_category)), [3 * weights.sum() / _BINS]])
        return cls(parameters, rounds, layout, booster._matrix(rows.astype(np.float32), None, weights, 1))

    def fit(self, matrix: Array, labels: Array, weights: Array | None, threads: int) -> Trained:
        if weights is not None and getattr(self.last, "matrix", None) is matrix:  # many strategies only reweigh
            self.last.binned.set_weight(weights)
        else:
            self.last.matrix, self.last.binned = matrix, self._matrix(matrix, labels, weights, threads)
        binned = self.last.binned
        model = xgboost.Booster(self.parameters | {"n_jobs": threads}, [binned])
        for at in range(self.rounds):  # what xgboost.train does, without its callbacks and its final copy
            model.update(binned, at)
        return Trained(model, scorer_of(model))

    def _matrix(self, rows: Array, labels: Array | None, weights: Array | None, threads: int) -> Any:
        types = ["c" if slot.categories else "q" for slot in self.layout.slots]
        return xgboost.QuantileDMatrix(
            rows,
            labels,
            weight=weights,
            feature_types=types,
            enable_categorical=True,
            max_bin=self.parameters["max_bin"],
            ref=self.bins,
            nthread=threads,
        )


def scorer_of(model: xgboost.Booster) -> Scorer:
    def score(rows: Array) -> Array:
        scores = np.asarray(model.inplace_predict(rows), float)
        # A forest's sum of rates can round to just outside 0 and 1.
        return np.where(np.abs(scores - 0.5) < 0.501, scores.clip(0, 1), scores)

    return score


def _between_classes(matrix: Array, labels: Array, layout: FeatureLayout) -> Array:
    """Where a number parts the classes, the middle of the gap, so that an edge falls there. Elsewhere NaN."""
    sides = [(labels == label)[:, None] for label in (0, 1)]
    lower_top = np.minimum(*(matrix.max(axis=0, where=side, initial=-np.inf) for side in sides))
    upper_bottom = np.maximum(*(matrix.min(axis=0, where=side, initial=np.inf) for side in sides))
    parted = (lower_top < upper_bottom) & np.array([not slot.categories for slot in layout.slots])
    return np.where(parted, (lower_top + upper_bottom) / 2, np.nan)
