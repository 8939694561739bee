"""What a fitted model says about the columns that it was fitted on."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from auditor import words
from auditor.errors import InputError


class Categories(NamedTuple):
    values: list[Any]
    needs_dtype: bool  # a booster wants a pandas category, and an encoder takes plain values


def fitted_columns(estimator: Any) -> list[str]:
    """In their order. Empty if it was fitted on an array."""
    estimator = _first_step(estimator)
    names: list[str] = next(
        (
            found
            for key in ("feature_names_in_", "feature_names")
            if (found := getattr(estimator, key, None)) is not None
        ),
        estimator.feature_name() if hasattr(estimator, "feature_name") else [],
    )
    return [] if all(re.fullmatch(r"Column_\d+", name) for name in names) else list(map(str, names))


def read_columns(estimator: Any) -> list[str]:
    """Those of them that no leading ColumnTransformer drops."""
    names, first = fitted_columns(estimator), _first_step(estimator)
    if not hasattr(first, "transformers_"):
        return names
    read = {name for _, columns in _branches(first, names) for name in columns}
    return [name for name in names if name in read]


def known_categories(estimator: Any, columns: list[str]) -> Iterator[tuple[str, Categories]]:
    """By column, wherever an encoder or a booster in it has kept them."""
    columns = list(getattr(estimator, "feature_names_in_", columns))
    if hasattr(estimator, "transformers_"):
        for step, own in _branches(estimator, columns):
            yield from known_categories(step, own)
    elif len(found := getattr(estimator, "categories_", ())) == len(columns):
        yield from ((name, Categories(list(values), False)) for name, values in zip(columns, found, strict=True))
    for name, values in _booster_categories(estimator):
        yield name.rpartition("__")[2], Categories(values, True)  # a ColumnTransformer adds such a prefix
    for inner in _inner_estimators(estimator):
        yield from known_categories(inner, columns)


def _first_step(estimator: Any) -> Any:
    estimator = getattr(estimator, "best_estimator_", estimator)
    steps = [step for _, step in getattr(estimator, "steps", ()) if step not in (None, "passthrough")]
    return _first_step(steps[0]) if steps else estimator


def _branches(transformer: Any, names: list[str]) -> Iterator[tuple[Any, list[str]]]:
    """Columns may be chosen by name, by position or by a mask."""
    by_name = pd.Series(names, index=names)
    for _, step, chosen in transformer.transformers_:
        chosen = [chosen] if isinstance(chosen, str | int) else chosen
        keys = (chosen.start, chosen.stop) if isinstance(chosen, slice) else chosen
        if step != "drop":
            yield step, (by_name.loc if any(isinstance(key, str) for key in keys) else by_name.iloc)[chosen].tolist()


def _inner_estimators(estimator: Any) -> list[Any]:
    if hasattr(estimator, "steps"):
        return [step for _, step in estimator.steps]
    wrapped = [getattr(estimator, name, None) for name in ("best_estimator_", "estimator_", "estimator")]
    wrapped = [
        *getattr(estimator, "calibrated_classifiers_", wrapped),
        *getattr(estimator, "named_estimators_", {}).values(),
    ]
    return [inner for inner in wrapped if inner is not None][:1]


def _booster_categories(estimator: Any) -> list[tuple[str, list[Any]]]:
    """Of LightGBM or XGBoost. Both code a category by its place in these lists."""
    booster = getattr(estimator, "booster_", None) or getattr(estimator, "_Booster", estimator)
    if stored := getattr(booster, "pandas_categorical", None):
        places = booster.params.get("categorical_column") or booster.params.get("categorical_feature") or []
        names = [booster.feature_name()[at] for at in places]
        return list(zip(names, stored, strict=True)) if len(names) == len(stored) else []
    if not hasattr(booster, "get_categories") or "c" not in (booster.feature_types or ()):
        return []
    kept = booster.get_categories(export_to_arrow=True)
    if kept.empty():
        coded = [name for name, kind in zip(booster.feature_names, booster.feature_types, strict=True) if kind == "c"]
        raise InputError(
            f"The model does not say what the categories of {words.names(coded, 3)} are, so its scores could be wrong. "
            "Fit it with XGBoost 3.1 or later, or audit its scores with --score."
        )
    return [(name, values.to_pylist()) for name, values in kept.to_arrow() if values is not None]
