"""Which features a model leans on: how far its scores move when one is shuffled."""

from typing import TYPE_CHECKING, Any

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.models.trained import Scorer

if TYPE_CHECKING:
    from auditor.models.fold_model import Fold

SHOWN = 8


def rows_to_shuffle(labels: Array, features: int, random: np.random.Generator) -> Array:
    """As many of each class."""
    each_class = int(np.clip(100_000 // features // 2, 50, 400))
    return np.concatenate([random.permutation(np.flatnonzero(labels == label))[:each_class] for label in (0, 1)])


def leading(features: list[str], movement: Array) -> dict[str, float]:
    """Each with its share of all the movement."""
    first = [at for at in np.argsort(-movement, kind="stable")[:SHOWN] if movement[at] > 0]
    return {features[at]: round(float(movement[at] / movement.sum()), 4) for at in first}


def permutation_importance(fold: "Fold", score: Scorer) -> dict[str, float]:
    features = [column.name for column in fold.data.features]
    random = np.random.default_rng(fold.train.seed)
    labels = fold.data.labels[fold.test_rows]
    rows = rows_to_shuffle(labels, len(features), random)
    inputs = fold.test_inputs.take(rows, axis=0)
    order = random.permutation(len(rows))
    slots = np.array([slot.feature for slot in fold.train.layout.slots])

    def shuffled(feature: str) -> Any:
        changed = inputs.copy()
        if isinstance(inputs, np.ndarray):
            changed[:, slots == feature] = inputs[:, slots == feature][order]
        else:
            changed[feature] = inputs[feature].to_numpy()[order]
        return changed

    before, weights = score(inputs), fold.data.sample.weight[fold.test_rows[rows]]
    weights = weights / ratio_of(np.bincount(labels[rows], weights), np.bincount(labels[rows]))[labels[rows]]
    movement: Array = np.array(
        [np.average(np.abs(score(shuffled(feature)) - before), weights=weights) for feature in features]
    )
    return leading(features, movement)
