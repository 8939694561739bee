"""Columns that give the outcome away. A merely strong predictor is not one of them."""

from typing import Literal

import numpy as np

from auditor.arrays import Array
from auditor.population.grades import grade_order
from auditor.reading.column import Column
from auditor.results.facts.data import Leak
from auditor.stats.tests import binomial_at_most

FEWEST_ROWS = 20
# The other class may stray into a leak's rows this often, against all rows; or against the class itself, if the leak
# marks nearly all of it.
STRAYS = 0.025
# For all columns together: leaving out an honest column costs the user too.
FALSE_ALARM_RATE = 0.001
_NEARLY_ALL = 0.9
_NEARLY_EVEN = 0.35
_RISE = 0.15  # in the outcome rate, from the first grade of a scale to the last that is not pure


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
    positives, rows = column.count_where(labels == 1, weights), column.totals(weights)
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
    if not close:
        return None
    positives, rows = column.count_where(labels == 1), column.counts
    rate = positives.sum() / rows.sum()
    flagged, caught = int(rows[says_positive].sum()), int(positives[says_positive].sum())
    cleared, missed = column.present - flagged, int(positives.sum()) - caught
    by_chance = min(binomial_at_most(flagged - caught, flagged, 1 - rate), binomial_at_most(missed, cleared, rate))
    return Leak("copy", column.present, caught + cleared - missed) if by_chance < level else None


def _implying_value(column: Column, labels: Array, weights: Array | None, level: float) -> Leak | None:
    if not column.is_discrete or not len(column.values):
        return None
    rows, weight = column.counts, column.totals(weights)
    total, large = len(labels) if weights is None else weights.sum(), rows >= FEWEST_ROWS
    for label, share in _classes_to_test(labels, weights):
        agreeing, own = column.count_where(labels == label), column.count_where(labels == label, weights)
        pure = large & _is_pure(own / total, (weight - own) / total, share)
        if not pure.any() or _tops_a_scale(column, own / weight, pure, share):
            continue
        code = int(np.where(pure, rows, 0).argmax())
        if binomial_at_most(rows[code] - agreeing[code], rows[code], (labels != label).mean()) < level / large.sum():
            return Leak("value", int(rows[code]), int(agreeing[code]), label, column.spell(code))
    return None


def _is_pure(own: Array, other: Array, share: float) -> Array:
    """`own` and `other` are the rows of each class that have some mark, and `share` the own class, out of all rows."""
    covered = own / share
    return np.asarray(other / (1 - share) <= STRAYS * np.where(covered >= _NEARLY_ALL, covered, own + other))


def _tops_a_scale(column: Column, purity: Array, pure: Array, share: float) -> bool:
    """The top of an honest scale, or with even classes the top grade, can be pure too. But the rest lead up to it."""
    mixed, order = (column.counts >= FEWEST_ROWS) & ~pure, grade_order(column, purity)
    is_scale = order is not None and len(order) > 3
    if (is_scale or share >= _NEARLY_EVEN) and (purity[mixed] >= (1 + share) / 2).any():
        return True
    if order is None or mixed[order].sum() < 3:
        return False
    for way in (order, order[::-1]):
        steps, at_the_top = purity[way[mixed[way]]], np.flatnonzero(mixed[way])[-1] < pure[way].argmax()
        if at_the_top and steps[-1] - steps[0] > _RISE and np.diff(steps).min() > -_RISE / 2:
            return True
    return False


def _one_sided(column: Column, labels: Array, weights: Array | None, level: float) -> Leak | None:
    """Filled in, or not at its usual value, for one class only; or empty only for the rarer one."""
    tests: list[tuple[Literal["filled", "empty", "unusual"], Array, int, str | None]] = []
    rarer = [label for label, _ in _classes_to_test(labels, weights)]
    if column.absent.any():
        tests += [("filled", ~column.absent, label, None) for label in (1, 0)]
        tests += [("empty", column.absent, label, None) for label in rarer]
    # "Does not apply" may be written as 0, -1, "none" or 9999-12-31. Whichever it is, it is the commonest value.
    if len(column.values) > 2 and column.counts[usual := column.counts.argmax()] >= FEWEST_ROWS:
        other = (column.codes != usual) & ~column.absent
        for label in (1, 0):
            # Categories, or a few rows, that are all of the commoner class only rule the outcome out.
            if label in rarer or (column.is_ordered and not column.is_discrete and other[labels == label].mean() > 0.5):
                tests.append(("unusual", other, label, column.spell(usual)))
    for kind, where, label, value in tests:
        rows, others = int(where.sum()), int((labels[where] != label).sum())
        if not rows or binomial_at_most(others, rows, (labels != label).mean()) >= level / 10:
            continue
        agrees = labels == label
        if _is_pure(*(np.average(part, weights=weights) for part in (where & agrees, where & ~agrees, agrees))):
            return Leak(kind, rows, rows - others, label, value)
    return None


def _classes_to_test(labels: Array, weights: Array | None) -> list[tuple[int, float]]:
    """The rarer class, or both when neither is much rarer; each with its share."""
    rate = float(np.average(labels, weights=weights))
    return [(label, share) for label, share in ((1, rate), (0, 1 - rate)) if share <= 0.6]
