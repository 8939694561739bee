"""A few values that lie far outside the rest, as a typing slip or a change of unit would."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.reading.column import Column
from auditor.results.facts.data import Extremes

FAR = 10  # times the width of the middle 98%


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if found := {
        column.name: rows for column in data.features if column.kind == "number" and (rows := _far_out(column))
    }:
        yield Problem("note", list(found), Extremes(found, FAR))


def _far_out(column: Column) -> int:
    values = column.values / 100  # keeps the largest floats from overflowing
    inner = np.searchsorted(np.cumsum(column.counts), np.array([0.01, 0.99]) * (column.present - 1) + [1, 0])
    low, high = values[np.minimum(inner, len(values) - 1)]
    if len(values) < 10 or low >= high:
        return 0
    far = (values > high + FAR * (high - low)) | (values < low - FAR * (high - low))
    # A long tail reaches that far step by step. A slip stands apart from it.
    near = values[~far]
    reach = near[-1] - near[0]
    return int(column.counts[far & ((values > near[-1] + 2 * reach) | (values < near[0] - 2 * reach))].sum())


CHECK = Check("extreme-values", find)
