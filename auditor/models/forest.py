"""A short cut to a random forest of shallow trees: XGBoost grows it."""

from typing import Any

import numpy as np

# The settings that the short cut keeps, with their least values.
_COUNTS = {"n_estimators": 1, "max_depth": 1, "min_samples_leaf": 1, "min_samples_split": 2}
_SHALLOW = 8  # deeper, a histogram for each node costs more than sorting its few rows
_IN_A_BOOTSTRAP = 1 - 1 / np.e


def _allows_the_short_cut(settings: dict[str, Any]) -> bool:
    """Any other setting or value is for scikit-learn to follow, or to refuse."""
    return all(key in _COUNTS and type(value) is int and value >= _COUNTS[key] for key, value in settings.items())


def is_shallow(settings: dict[str, Any]) -> bool:
    return _allows_the_short_cut(settings) and settings.get("max_depth", np.inf) <= _SHALLOW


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
