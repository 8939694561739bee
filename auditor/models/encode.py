"""Features as one matrix of numbers. All that is learned here is learned from the training rows alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column

MOST_CATEGORIES = 32  # beyond this, a category is replaced by its outcome rate
RATE_SMOOTHING = 20  # rows of the overall rate that are mixed into each category's
_INNER_FOLDS = 5


@dataclass(frozen=True)
class Slot:
    """One column of the matrix: a standardised number, or a category's code."""

    feature: str
    categories: int = 0
    centre: float = 0.0
    scale: float | None = None  # set where the slot is the feature's own number
    is_integer: bool = False
    is_rate: bool = False  # stands in for a category with many values


@dataclass(frozen=True)
class FeatureLayout:
    slots: list[Slot]

    @property
    def width(self) -> int:
        """The width with a column for each category."""
        return sum(slot.categories or 1 for slot in self.slots)

    def one_hot(self, matrix: Array) -> Array:
        """For distances and for learners that would take a code for a quantity."""
        if not any(slot.categories for slot in self.slots):
            return matrix
        wide = np.zeros((len(matrix), self.width), np.float32)
        rows = np.arange(len(matrix))
        for at, (slot, start) in enumerate(self._starts()):
            if slot.categories:
                wide[rows, start + matrix[:, at].astype(np.intp)] = 1
            else:
                wide[:, start] = matrix[:, at]
        return wide

    def from_one_hot(self, wide: Array) -> Array:
        """A blend of two rows gets the category of the nearer one, never something in between."""
        columns = [
            wide[:, start : start + slot.categories].argmax(axis=1) if slot.categories else wide[:, start]
            for slot, start in self._starts()
        ]
        return np.column_stack(columns).astype(np.float32)

    def _starts(self) -> list[tuple[Slot, int]]:
        ends = np.cumsum([slot.categories or 1 for slot in self.slots])
        return list(zip(self.slots, [0, *ends[:-1]], strict=True))


def encode(
    features: list[Column], train: Array, test: Array, labels: Array, weights: Array, clusters: Array
) -> tuple[FeatureLayout, Array]:
    """The matrix holds the training rows and then the test rows. The last three arguments are the training rows'."""
    rows = np.concatenate([train, test])
    slots: list[Slot] = []
    most_slots = sum(4 if column.kind == "date" else 1 + (column.present < len(column.codes)) for column in features)
    matrix = np.empty((most_slots, len(rows)), np.float32)

    def add_number(name: str, values: Array, own: bool = False, **kind: bool) -> None:
        matrix[len(slots)], centre, scale = _standardised(values, len(train))
        slots.append(Slot(name, 0, centre, scale if own else None, **kind))

    def add_category(name: str, codes: Array, categories: int) -> None:
        matrix[len(slots)] = codes
        slots.append(Slot(name, categories))

    for column in features:
        codes = column.codes[rows]
        if column.is_ordered:
            values = np.append(column.values, np.nan)[codes]
            add_number(column.name, values, own=column.kind == "number", is_integer=column.is_integer)
            if column.kind == "date":
                for part in calendar_parts(values):
                    add_number(column.name, part, is_integer=True)
            if (codes[: len(train)] < 0).any():
                add_category(column.name, codes < 0, 2)
        elif len(column.values) <= MOST_CATEGORIES:
            has_gaps = column.present < len(column.codes)
            add_category(column.name, codes + has_gaps, len(column.values) + has_gaps)
        else:
            add_number(column.name, _outcome_rates(codes + 1, labels, weights, clusters % _INNER_FOLDS), is_rate=True)
    return FeatureLayout(slots), np.ascontiguousarray(matrix[: len(slots)].T)


def calendar_parts(days: Array) -> tuple[Array, Array]:
    """Day of the week and month of the year."""
    whole = np.floor(np.nan_to_num(days)).astype(np.int64)
    months = whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    return np.where(np.isnan(days), np.nan, (whole + 3) % 7), np.where(np.isnan(days), np.nan, months)


def _standardised(values: Array, training_rows: int) -> tuple[Array, float, float]:
    """Missing values become the median. An absurd one is capped, so that it cannot flatten the rest."""
    known = values[: training_rows : 1 + training_rows // 50_000]
    known = known[~np.isnan(known)]
    if not len(known):
        return np.zeros(len(values)), 0.0, 1.0
    low, median, high = np.quantile(known, [0.05, 0.5, 0.95], method="nearest")
    with np.errstate(over="ignore"):  # overflow gives infinity, which the cap then catches
        spread = float(min((high - low) or np.abs(known - median).max() or 1.0, 1e300))
        capped = np.nan_to_num(np.clip((values - median) / spread, -1e6, 1e6), copy=False)
    mean, deviation = float(capped[:training_rows].mean()), float(capped[:training_rows].std()) or 1.0
    return (capped - mean) / deviation, float(median) + mean * spread, deviation * spread


def _outcome_rates(codes: Array, labels: Array, weights: Array, inner_fold: Array) -> Array:
    """A training row gets a rate from other rows only, or the model would read its label back."""
    trained, size = codes[: len(labels)], int(codes.max()) + 1
    cell = inner_fold * size + trained
    rows, positives = (np.bincount(cell, w, _INNER_FOLDS * size).reshape(-1, size) for w in (weights, weights * labels))
    prior = RATE_SMOOTHING * np.average(labels, weights=weights)
    from_others = (positives.sum(0) - positives + prior) / (rows.sum(0) - rows + RATE_SMOOTHING)
    from_all = (positives.sum(0) + prior) / (rows.sum(0) + RATE_SMOOTHING)
    return np.concatenate([from_others[inner_fold, trained], from_all[codes[len(labels) :]]])


def as_frame(features: list[Column], rows: Array) -> Any:
    """The features under their own names, for a pipeline that does its own encoding."""
    import pandas as pd

    def series(column: Column) -> Any:
        values = np.append(column.values, np.nan)[column.codes[rows]]
        return pd.to_datetime(values, unit="D") if column.kind == "date" else values

    return pd.DataFrame({column.name: series(column) for column in features})
