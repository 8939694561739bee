"""Features as one matrix of numbers. All that is learned here is learned from the training rows alone."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from auditor.arrays import Array
from auditor.reading.categories import MOST_MERGED, text_key
from auditor.reading.column import OPPOSITES, Column

MOST_CATEGORIES = 32  # beyond this, a category is replaced by its outcome rate
RATE_SMOOTHING = 20  # rows of the overall rate that are mixed into each category's
_INNER_FOLDS = 5


SlotKind = Literal["number", "weekday", "month", "gap", "category", "rate"]


class Scaling(NamedTuple):
    """Missing values become the median. An absurd one is capped, so that it cannot flatten the rest."""

    median: float = 0.0
    spread: float = 1.0
    mean: float = 0.0
    deviation: float = 1.0

    @classmethod
    def learn(cls, values: Array) -> tuple["Scaling", Array]:
        """With these values scaled."""
        known = values[:: 1 + len(values) // 50_000]
        if not len(known := known[~np.isnan(known)]):
            return cls(spread=0.0), np.zeros(len(values))
        low, median, high = np.quantile(known, [0.05, 0.5, 0.95], method="nearest")
        with np.errstate(over="ignore"):
            scaling = cls(float(median), float(min((high - low) or np.abs(known - median).max() or 1.0, 1e300)))
        capped = scaling._capped(values)
        mean, deviation = float(capped.mean()), float(capped.std()) or 1.0
        scaling = scaling._replace(mean=mean, deviation=deviation)
        return scaling, scaling._standardised(capped)

    def apply(self, values: Array) -> Array:
        if not self.spread:  # it had no value to learn from
            return np.zeros(len(values))
        return self._standardised(self._capped(values))

    def _capped(self, values: Array) -> Array:
        with np.errstate(over="ignore"):  # overflow gives infinity, which the cap then catches
            capped = values - self.median
            capped /= self.spread
        capped[np.isnan(capped)] = 0
        return np.asarray(capped.clip(-1e6, 1e6, out=capped))

    def _standardised(self, capped: Array) -> Array:
        """In place, as a new array for each step would take as long again."""
        capped -= self.mean
        capped /= self.deviation
        return capped

    def undo(self, scaled: Array) -> Array:
        return np.asarray(self.median + (self.mean + self.deviation * scaled.astype(float)) * self.spread)


@dataclass(frozen=True)
class Slot:
    """One column of the matrix, with all that was learned about it: a standardised number, or a category's code."""

    feature: str
    categories: int = 0
    kind: SlotKind = "number"
    is_integer: bool = False
    scaling: Scaling = Scaling()  # noqa: RUF009  # a tuple
    names: tuple[str, ...] = ()  # of its categories. Where there is one more code, 0 is for a missing value
    rates: tuple[float, ...] = ()  # in place of many categories: for a missing value, each name, and an unseen one

    def apply(self, column: Column, rows: Array) -> Array:
        """An unseen category has the code -1, which is none of the others."""
        codes = column.codes[rows]
        if self.kind == "gap":
            return codes < 0
        if self.kind not in ("category", "rate"):
            return self.scaling.apply(_part(self.kind, np.append(column.values, np.nan)[codes]))
        places = self.places(column.values.tolist())
        if self.kind == "rate":
            return self.scaling.apply(np.array(self.rates)[np.append(np.where(places < 0, -1, places + 1), 0)[codes]])
        has_gaps = self.categories - len(self.names)
        return np.asarray(np.append(np.where(places < 0, -1, places + has_gaps), has_gaps - 1)[codes])

    def places(self, values: list[str]) -> Array:
        if tuple(values) == self.names:
            return np.arange(len(values))
        exact = {name: at for at, name in enumerate(self.names)}
        by_key = {_key(name): at for name, at in exact.items()} if len(exact) <= MOST_MERGED else {}
        return np.array([exact[value] if value in exact else by_key.get(_key(value), -1) for value in values], int)


@dataclass(frozen=True)
class FeatureLayout:
    slots: list[Slot]

    @property
    def width(self) -> int:
        """The width with a column for each category."""
        return sum(slot.categories or 1 for slot in self.slots)

    def apply(self, features: list[Column], rows: Array) -> Array:
        by_name = {column.name: column for column in features}
        matrix = np.empty((len(self.slots), len(rows)), np.float32)
        for at, slot in enumerate(self.slots):
            matrix[at] = slot.apply(by_name[slot.feature], rows)
        return np.ascontiguousarray(matrix.T)

    def blanked(self, matrix: Array, features: tuple[str, ...]) -> Array:
        """With these features the same in every row, so that nothing can be learned from them."""
        return (
            np.where([slot.feature in features for slot in self.slots], np.float32(0), matrix) if features else matrix
        )

    def one_hot(self, matrix: Array) -> Array:
        """For distances and for learners that would take a code for a quantity."""
        if not any(slot.categories for slot in self.slots):
            return matrix
        wide = np.zeros((len(matrix), self.width), np.float32)
        rows = np.arange(len(matrix))
        for at, (slot, start) in enumerate(self._starts()):
            if slot.categories:
                wide[rows, start + np.maximum(matrix[:, at], 0).astype(np.intp)] = matrix[:, at] >= 0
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
    features: list[Column], rows: Array, labels: Array, weights: Array, clusters: Array
) -> tuple[FeatureLayout, Array]:
    """What is learned from these training rows, and their matrix. The last three arguments are for these rows."""
    slots: list[Slot] = []
    most_slots = sum(4 if column.kind == "date" else 1 + (column.present < len(column.codes)) for column in features)
    matrix = np.empty((most_slots, len(rows)), np.float32)

    def add(slot: Slot, values: Array) -> None:
        if not slot.categories:
            scaling, values = Scaling.learn(values)
            slot = replace(slot, scaling=scaling)
        matrix[len(slots)] = values
        slots.append(slot)

    for column in features:
        name, codes = column.name, column.codes[rows]
        if column.is_ordered:
            values = np.append(column.values, np.nan)[codes]
            kinds: list[SlotKind] = ["number", "weekday", "month"] if column.kind == "date" else ["number"]
            for kind in kinds:
                add(Slot(name, 0, kind, column.is_integer or kind != "number"), _part(kind, values))
            if (codes < 0).any():
                add(Slot(name, 2, "gap"), codes < 0)
        elif len(column.values) <= MOST_CATEGORIES:
            has_gaps = column.present < len(column.codes)
            add(Slot(name, len(column.values) + has_gaps, "category", names=tuple(column.values)), codes + has_gaps)
        else:
            own, rates = _outcome_rates(codes + 1, len(column.values) + 2, labels, weights, clusters % _INNER_FOLDS)
            add(Slot(name, 0, "rate", names=tuple(column.values), rates=tuple(rates.tolist())), own)
    return FeatureLayout(slots), np.ascontiguousarray(matrix[: len(slots)].T)


def _key(text: str) -> str:
    """One for TRUE, yes and 1."""
    key = text_key(text)
    return "1" if key in OPPOSITES else "0" if key in OPPOSITES.values() else key


def _part(kind: SlotKind, values: Array) -> Array:
    """A number as it is; or of a date, the day of the week or the month of the year."""
    if kind == "number":
        return values
    days = np.floor(np.nan_to_num(values)).astype(np.int64)
    part = (
        (days + 3) % 7
        if kind == "weekday"
        else days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    )
    return np.where(np.isnan(values), np.nan, part)


def _outcome_rates(codes: Array, size: int, labels: Array, weights: Array, inner_fold: Array) -> tuple[Array, Array]:
    """For each training row, a rate from other rows only, or the model would read its label back. And for each code."""
    cell = inner_fold * size + codes
    rows, positives = (np.bincount(cell, w, _INNER_FOLDS * size).reshape(-1, size) for w in (weights, weights * labels))
    prior = RATE_SMOOTHING * np.average(labels, weights=weights)
    from_others = (positives.sum(0) - positives + prior) / (rows.sum(0) - rows + RATE_SMOOTHING)
    return from_others[inner_fold, codes], (positives.sum(0) + prior) / (rows.sum(0) + RATE_SMOOTHING)


def as_frame(features: list[Column], rows: Array) -> Any:
    """The features under their own names, for a pipeline that does its own encoding."""
    import pandas as pd

    def series(column: Column) -> Any:
        values = np.append(column.values, np.nan)[column.codes[rows]]
        return pd.to_datetime(values, unit="D") if column.kind == "date" else values

    return pd.DataFrame({column.name: series(column) for column in features})
