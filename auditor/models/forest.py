"""Two short cuts to a random forest: for shallow trees, and for a rare outcome."""

from typing import Any

import numpy as np
from sklearn.base import clone

from auditor.arrays import Array, ratio_of
from auditor.population.population import rarer_class

# The settings that both short cuts keep, with their least values.
_COUNTS = {"n_estimators": 1, "max_depth": 1, "min_samples_leaf": 1, "min_samples_split": 2}
_SHALLOW = 8  # deeper, a histogram for each node costs more than sorting its few rows
_IN_A_BOOTSTRAP = 1 - 1 / np.e
_FEWEST_COMMON = 8_000
_COMMON_FOR_A_RARE = 10


def _allows_short_cuts(settings: dict[str, Any]) -> bool:
    """Any other setting or value is for scikit-learn to follow, on all rows, or to refuse."""
    return all(key in _COUNTS and type(value) is int and value >= _COUNTS[key] for key, value in settings.items())


def is_shallow(settings: dict[str, Any]) -> bool:
    return _allows_short_cuts(settings) and settings.get("max_depth", np.inf) <= _SHALLOW


def as_one_round(settings: dict[str, Any], columns: int) -> dict[str, Any]:
    """The same forest in XGBoost's terms. Squared error on 0 and 1 splits as Gini does, and a leaf holds its rate."""
    return {
        "objective": "reg:squarederror",
        "learning_rate": 1,
        "reg_lambda": 0,
        "max_bin": 128,
        "num_parallel_tree": settings["n_estimators"],
        "max_depth": settings["max_depth"],
        # XGBoost limits only the leaves. Two of half the size keep a smaller node whole.
        "min_child_weight": max(settings["min_samples_leaf"], settings.get("min_samples_split", 2) / 2),
        "subsample": _IN_A_BOOTSTRAP,
        "colsample_bynode": min(1, (int(columns**0.5) + 0.5) / columns),
    }


def grow(forest: Any, settings: dict[str, Any], matrix: Array, labels: Array, weights: Array | None) -> Any:
    """Under a rare outcome, each tree takes its shape from all rare rows and its own sample of the others.

    Its leaves then get their rates from all the rows, so that the scores remain chances.
    """
    weight = np.ones(len(labels)) if weights is None else weights
    rare, common = (np.flatnonzero((labels == rarer_class(labels.mean())) == side) for side in (True, False))
    rare_rows = max(len(rare), weight[rare].sum() / weight[common].mean())  # a heavy row needs as many more beside it
    size = max(_FEWEST_COMMON, _COMMON_FOR_A_RARE * rare_rows)
    if 2 * size > len(common) or not _allows_short_cuts(settings):
        return forest.fit(matrix, labels, weights)
    random, trees, positive = np.random.default_rng(forest.random_state), [], weight * labels
    for _ in range(forest.n_estimators):
        rows = np.append(rare, random.choice(common, int(size), replace=False))
        single = clone(forest).set_params(n_estimators=1, random_state=random.integers(2**31))
        (tree,) = single.fit(matrix[rows], labels[rows], None if weights is None else weights[rows]).estimators_
        leaf, nodes = tree.apply(matrix, check_input=False), tree.tree_.node_count
        rate = ratio_of(np.bincount(leaf, positive, nodes), np.bincount(leaf, weight, nodes), 0)
        tree.tree_.value[:, 0] = np.column_stack([1 - rate, rate])
        trees.append(tree)
    single.estimators_ = trees
    return single.set_params(n_estimators=len(trees))
