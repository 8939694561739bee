"""Columns that look like a sampling weight or a count of cases, by their name and their values together."""

import math
from typing import Literal

import numpy as np

from auditor.arrays import combined
from auditor.reading import names
from auditor.reading.column import FEW_VALUES, Column
from auditor.spec import Spec

WeightKind = Literal["weight", "count"]


def weight_kind(column: Column, columns: list[Column], spec: Spec) -> WeightKind | None:
    if column.kind != "number" or len(column.values) < 2:
        return None
    if column.counts[column.values < 0].sum() > 0.01 * column.present:  # a few may stand for "missing"
        return None
    if names.names_a_sampling_weight(column.name):
        return None if _is_like_adults(column) and not names.names_only_a_sampling_weight(column.name) else "weight"
    if names.names_any_weight(column.name) and _scales_rows(column, any(names.names_a_size(c.name) for c in columns)):
        return "weight"
    if names.names_a_count(column.name) and column.is_integer and not column.missing.any() and not spec.count:
        others = [other for other in columns if other is not column and not _numbers_rows(other)]
        return "count" if others and _is_count_table(others, column.name, spec) else None
    return None


def _mean_and_spread(column: Column) -> tuple[float, float]:
    """The spread is relative to the mean."""
    mean = float(np.average(column.values, weights=column.counts))
    return mean, math.sqrt(np.average((column.values - mean) ** 2, weights=column.counts)) / (abs(mean) or 1)


def _is_like_adults(column: Column) -> bool:
    """In kilograms or pounds, perhaps rounded."""
    mean, spread = _mean_and_spread(column)
    return 50 < mean < 220 and spread < 0.33 and len(column.values) > 5


def _scales_rows(column: Column, beside_sizes: bool) -> bool:
    """A body or a parcel can be called "weight" too, but its values are seldom like any of these."""
    if column.missing.mean() > 0.01 or _is_like_adults(column):
        return False
    (mean, spread), least, most = _mean_and_spread(column), column.values[0], column.values[-1]
    normalised = abs(mean - 1) < 0.05 or abs(mean * column.present - 1) < 0.05
    by_stratum = len(column.values) <= (FEW_VALUES if most >= 2 * least else 3) and column.present >= 100
    # Inverse chances, and weights that add up to a population, have a long upper tail.
    could_be_children = least >= 1.5 and mean < 50
    uneven = spread > (0.7 if could_be_children else 0.45)
    return bool(normalised or (not beside_sizes and (by_stratum or uneven)))


def _numbers_rows(column: Column) -> bool:
    return column.is_integer and len(column.values) == len(column.codes) == np.ptp(column.values) + 1


def _is_count_table(others: list[Column], name: str, spec: Spec) -> bool:
    """Each row is another combination of categories, where rows of single cases would repeat."""
    rows = len(others[0].codes)
    described = [column for column in others if column.name != spec.score]
    if rows > 30 and any(len(column.values) > 0.6 * rows for column in described):
        return False
    if combined([column.codes for column in others]).max() + 1 < 0.98 * rows:
        return False
    chance_of_a_match = math.prod(((np.bincount(c.codes + 1) / rows) ** 2).sum() for c in described)
    return names.names_only_a_count(name) or math.comb(rows, 2) * chance_of_a_match >= 1
