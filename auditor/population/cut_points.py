"""Round numbers at which to cut a scale, so that no cut is one person's value."""

import math

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column
from auditor.reading.sentinels import find_sentinels


def stand_ins(column: Column) -> list[float]:
    return [float(column.values[at]) for at in find_sentinels(column.values, column.counts)]


def round_cuts(column: Column, shares: Array) -> list[float]:
    """For each share, the roundest number that has about so many rows under it. Ties can leave fewer cuts."""
    real = ~np.isin(column.values, stand_ins(column))
    values, under = column.values[real], np.cumsum(column.counts[real]) / column.counts[real].sum()
    cuts = set()
    for share in shares if len(values) > 1 else ():
        slack = min(share, 1 - share) / 10
        # Each step between two values leaves a share under it. Those near enough will do, or else the nearest.
        first, last = np.searchsorted(under[:-1], [share - slack, share + slack])
        if first == last:
            first = int(np.abs(under[:-1] - share).argmin())
        cuts.add(roundest(float(values[first]), float(values[max(last, first + 1)])))
    return sorted(cuts)


def roundest(above: float, at_most: float) -> float:
    if above < 0 <= at_most:
        return 0.0
    for power in range(math.floor(math.log10(max(-above, at_most))), -300, -1):
        for step in (5 * 10.0**power, 10.0**power):
            if above < (cut := float(f"{math.floor(at_most / step + 1e-9) * step:.15g}")) <= at_most:
                return cut
    return at_most
