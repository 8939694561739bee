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
    if column.kind != "number" or len(column.values) < 2 or column.values[0] < 0:
        return None
    if names.names_a_sampling_weight(column.name) or (names.names_any_weight(column.name) and _scales_rows(column)):
        return "weight"
    if names.names_a_count(column.name) and column.is_integer and not column.missing.any() and not spec.count:
        others = [other for other in columns if other is not column]
        return "count" if others and _is_count_table(others, column.name, spec) else None
    return None


def _scales_rows(column: Column) -> bool:
    """A body or a parcel can be called "weight" too, but its values are not like any of these."""
    if column.missing.any():
        return False
    mean = np.average(column.values, weights=column.counts)
    spread = math.sqrt(np.average((column.values / mean - 1) ** 2, weights=column.counts))
    normalised = abs(mean - 1) < 0.05
    by_stratum = (
        len(column.values) <= FEW_VALUES and column.values[-1] >= 2 * column.values[0] and column.present >= 100
    )
    from_one = column.values[0] >= 1 and column.values[0] < 1.5 and spread > 0.45  # the inverse of a chance
    grossed_up = mean > 400 and spread > 0.45
    return bool(normalised or by_stratum or from_one or grossed_up)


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
