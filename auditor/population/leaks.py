"""Columns that give the outcome away. A merely strong predictor is not one of them."""

from typing import Literal

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column
from auditor.results.facts.data import Leak
from auditor.stats.tests import binomial_at_most

FEWEST_ROWS = 20
PURITY = 0.99
# For all columns together: leaving out an honest column costs the user too.
FALSE_ALARM_RATE = 0.001
_NEARLY_EVEN = 0.35


def find_leak(
    column: Column, labels: Array, weights: Array | None, columns_tested: int, values_matter: bool
) -> Leak | None:
    """`values_matter` is false for identifiers and free text, where only being filled in can leak.

    Chance is judged on rows, and strength by weight: a value is less pure than it looks where a class was thinned.
    """
    level = FALSE_ALARM_RATE / columns_tested
    if values_matter and (
        leak := _copy(column, labels, weights, level) or _implying_value(column, labels, weights, level)
    ):
        return leak
    return _one_sided(column, labels, weights, level)


def _copy(column: Column, labels: Array, weights: Array | None, level: float) -> Leak | None:
    positives, rows = column.count_where(labels == 1, weights), column.count_where(labels >= 0, weights)
    if len(rows) < 2 or column.present < len(labels) / 2 or not 0 < positives.sum() < rows.sum():
        return None
    rate = positives.sum() / rows.sum()
    if len(rows) <= 12:
        says_positive = positives > rate * rows
        explained = (rows * (positives / rows - rate) ** 2).sum() / (rows.sum() * rate * (1 - rate))
        balanced_accuracy = (
            positives[says_positive].sum() / positives.sum()
            + (rows - positives)[~says_positive].sum() / (rows - positives).sum()
        ) / 2
        close = explained >= 0.81 or (len(rows) == 2 and balanced_accuracy >= 0.9)
    elif column.kind == "number":
        values = column.values / np.abs(column.values).max()
        means = np.average(values, weights=positives), np.average(values, weights=rows - positives)
        variance = np.average((values - np.average(values, weights=rows)) ** 2, weights=rows)
        close = (means[0] - means[1]) ** 2 * rate * (1 - rate) >= 0.95 * variance
        says_positive = np.abs(values - means[0]) < np.abs(values - means[1])
    else:
        return None
    positives, rows = column.count_where(labels == 1), column.counts
    rate = positives.sum() / rows.sum()
    flagged, caught = int(rows[says_positive].sum()), int(positives[says_positive].sum())
    cleared, missed = column.present - flagged, int(positives.sum()) - caught
    by_chance = min(binomial_at_most(flagged - caught, flagged, 1 - rate), binomial_at_most(missed, cleared, rate))
    return Leak("copy", column.present, caught + cleared - missed) if close and by_chance < level else None


def _implying_value(column: Column, labels: Array, weights: Array | None, level: float) -> Leak | None:
    if not column.is_discrete or not len(column.values):
        return None
    rows, weight = column.counts, column.count_where(labels >= 0, weights)
    for label, share in _classes_to_test(labels, weights):
        agreeing, purity = column.count_where(labels == label), column.count_where(labels == label, weights) / weight
        large = rows >= FEWEST_ROWS
        pure = large & (purity >= PURITY)
        # The top of an honest scale, or with even classes the top grade, can be pure too. But the next comes close.
        graded = (column.is_ordered and len(rows) > 3) or share >= _NEARLY_EVEN
        if graded and (large & ~pure & (purity >= (1 + share) / 2)).any():
            continue
        for code in sorted(np.flatnonzero(pure), key=lambda code: -rows[code])[:1]:
            if (
                binomial_at_most(rows[code] - agreeing[code], rows[code], (labels != label).mean())
                < level / large.sum()
            ):
                return Leak("value", int(rows[code]), int(agreeing[code]), label, column.spell(int(code)))
    return None


def _one_sided(column: Column, labels: Array, weights: Array | None, level: float) -> Leak | None:
    """Filled in for one class only, whichever it is; or empty, or not zero, only for the rarer one."""
    tests: list[tuple[Literal["filled", "empty", "nonzero"], Array, int]] = []
    if column.absent.any():
        tests += [("filled", ~column.absent, label) for label in (1, 0)]
        tests += [("empty", column.absent, label) for label, _ in _classes_to_test(labels, weights)]
    if column.kind == "number" and not column.is_discrete and (column.values == 0).any():
        nonzero = np.append(column.values != 0, False)[column.codes]
        tests += [("nonzero", nonzero, label) for label, _ in _classes_to_test(labels, weights)]
    for kind, where, label in tests:
        rows, others = int(where.sum()), int((labels[where] != label).sum())
        if not rows or binomial_at_most(others, rows, (labels != label).mean()) >= level / 10:
            continue
        strays = np.average(labels[where] != label, weights=None if weights is None else weights[where])
        if strays <= min(1 - PURITY, 0.02 * np.average(labels != label, weights=weights)):
            return Leak(kind, rows, rows - others, label)
    return None


def _classes_to_test(labels: Array, weights: Array | None) -> list[tuple[int, float]]:
    """The rarer class, or both when neither is much rarer; each with its share."""
    rate = float(np.average(labels, weights=weights))
    return [(label, share) for label, share in ((1, rate), (0, 1 - rate)) if share <= 0.6]
