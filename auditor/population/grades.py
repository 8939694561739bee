"""Scales, whether they are written as numbers or as text."""

import re

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column

_GRADE = re.compile(
    r"\d\D{0,2}(-|–|to|, ?)\W{0,3}\d|[<>≤≥]=? ?\D?\d|\d ?(\+|%)"  # a range
    r"|\b[IVX]{1,4}[A-Ca-c]?\b|^(\w+ )?([A-H][A-Ca-c]{0,2}[1-3+-]?|[A-Z]?\d{1,2})$"  # a stage, a rating or a level
    r"|(?i:\b(no(ne)?|never|minimal|low(est)?|mild|slight(ly)?|rarely|medium|middle|moderate(ly)?|sometimes|average"
    r"|normal|high(est)?|often|severe|extreme(ly)?|critical|always|poor|fair|good|excellent|(dis)?agree|neutral"
    r"|under|over|more|less)\b)"
)


def grade_order(column: Column, rates: Array) -> Array | None:
    """The codes of a scale from one end to the other, or None for categories without an order.

    Grades in text are taken to run as the `rates` do.
    """
    if column.is_ordered:
        return np.arange(len(column.values))
    graded = np.flatnonzero(~column.placeholders)
    if sum(bool(_GRADE.search(value)) for value in column.values[graded]) < 0.8 * len(graded):
        return None
    return graded[np.argsort(rates[graded], kind="stable")]
