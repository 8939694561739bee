"""Each learner's result as plain numbers, so that no later version of a library is needed to agree with this one."""

import io
from typing import Any

import numpy as np
from scipy.special import expit

from auditor.arrays import Array
from auditor.models.encode import FeatureLayout
from auditor.models.saved.format import Estimator
from auditor.models.trained import Scorer

_BOOSTER = "xgboost.json"
# A leaf has no children, which 0 marks. Each tree's nodes follow those of the tree before.
_NODE = np.dtype([("feature", "<i4"), ("threshold", "<f8"), ("left", "<i4"), ("right", "<i4"), ("value", "<f8")])


def as_parts(learner: Estimator, estimator: Any) -> dict[str, bytes]:
    if learner == "xgboost":
        return {_BOOSTER: bytes(estimator.save_raw("json"))}
    if learner == "logistic":
        arrays = {"coefficients": estimator.coef_[0], "intercept": estimator.intercept_}
    elif learner == "forest":
        trees = (each.tree_ for each in estimator.estimators_)
        arrays = _trees([(t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, 1]) for t in trees])
    else:  # scikit-learn has no public way to these. Saving checks the scores against its own
        nodes = (predictor.nodes for (predictor,) in estimator._predictors)
        arrays = _trees([[n[key] for key in ("feature_idx", "num_threshold", "left", "right", "value")] for n in nodes])
        arrays["intercept"] = np.ravel(estimator._baseline_prediction)
    return {f"{name}.npy": _as_bytes(array) for name, array in arrays.items()}


def scorer(learner: Estimator, parts: dict[str, bytes], layout: FeatureLayout) -> Scorer:
    if learner == "xgboost":
        import xgboost

        from auditor.models.boosted import scorer_of

        return scorer_of(xgboost.Booster(model_file=bytearray(parts[_BOOSTER])))
    arrays = {name.removesuffix(".npy"): np.load(io.BytesIO(part), allow_pickle=False) for name, part in parts.items()}
    if learner == "logistic":
        coefficients, intercept = arrays["coefficients"].astype(float), arrays["intercept"]
        return lambda matrix: np.asarray(expit((layout.one_hot(matrix) * coefficients).sum(axis=1) + intercept))
    trees = np.split(arrays["nodes"], arrays["starts"][1:])
    if any(
        ((tree[side] > 0) & (tree[side] <= np.arange(len(tree)))).any() for tree in trees for side in ("left", "right")
    ):
        raise ValueError("a tree leads back into itself")

    def score(matrix: Array) -> Array:
        wide = layout.one_hot(matrix)
        total = np.sum([_leaf_values(tree, wide) for tree in trees], axis=0)
        return np.asarray(total / len(trees) if learner == "forest" else expit(total + arrays["intercept"]))

    return score


def _trees(trees: list[Any]) -> dict[str, Array]:
    nodes = [np.rec.fromarrays([*tree[:2], *np.maximum(tree[2:4], 0), tree[4]], dtype=_NODE) for tree in trees]
    return {"nodes": np.concatenate(nodes), "starts": np.cumsum([0, *map(len, nodes[:-1])])}


def _leaf_values(tree: Array, wide: Array) -> Array:
    feature, threshold, left, right = (
        np.ascontiguousarray(tree[key]) for key in ("feature", "threshold", "left", "right")
    )
    at, rows = np.zeros(len(wide), np.intp), np.arange(len(wide))
    while len(rows := rows[left[at[rows]] > 0]):
        node = at[rows]
        at[rows] = np.where(wide[rows, feature[node]] <= threshold[node], left[node], np.maximum(right[node], node + 1))
    return np.asarray(tree["value"][at])


def _as_bytes(array: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()
