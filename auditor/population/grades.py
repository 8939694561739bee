"""Scales, whether they are written as numbers or as text."""

import re

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_LETTER = re.compile(r"(?:(?i:grade|stage|class|level|tier|band) )?([A-H]{1,3}|[IVX]{1,4})([+-]?)")
_DEGREE = re.compile(
    r"(?i)\b(no(ne)?|never|minimal|low(est)?|mild|slight(ly)?|rarely|medium|middle|moderate(ly)?|sometimes|average|"
    r"normal|high(est)?|often|severe|extreme(ly)?|critical|always|poor|fair|good|excellent|(dis)?agree|neutral)\b"
)


def grade_order(column: Column, rates: Array) -> Array | None:
    """The codes of a scale from one end to the other, or None for categories without an order.

    Words of degree are taken to run as the `rates` do.
    """
    if column.is_ordered:
        return np.arange(len(column.values))
    graded = np.flatnonzero(~column.placeholders)
    values = column.values[graded]
    if all(found := [_NUMBER.search(value) for value in values]):
        keys: list[tuple[object, ...]] = [
            (float(match[0].replace(",", "")), not re.match("(?i)<|≤|under|less|below|up to", value))
            for match, value in zip(filter(None, found), values, strict=True)
        ]
    elif all(found := [_LETTER.fullmatch(value) for value in values]):
        keys = [(match[1], ("+", "", "-").index(match[2])) for match in filter(None, found)]
    elif sum(bool(_DEGREE.search(value)) for value in values) >= 0.8 * len(values):
        keys = [(rate,) for rate in rates[graded]]
    else:
        return None
    return graded[sorted(range(len(keys)), key=keys.__getitem__)]
