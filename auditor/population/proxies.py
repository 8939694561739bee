"""Features from which a group can be read."""

import math

import numpy as np

from auditor.arrays import Array
from auditor.population.groups import Grouping
from auditor.reading.column import Column
from auditor.results.groups import POOL, Proxy
from auditor.stats.ranking import roc_auc

STRONG = 0.75
_FOLDS = 5
_MOST_ROWS = 20_000
_MOST_GROUPS = 8
_SHOWN = 5


def find_proxies(features: list[Column], grouping: Grouping, rows: Array, weights: Array | None) -> list[Proxy]:
    """How well each feature alone picks out one group from the rest, on rows that it did not learn from.

    `rows` are independent of each other, and in random order.
    """
    rows = rows[:_MOST_ROWS]
    weight = np.ones(len(rows)) if weights is None else weights[rows]
    weight *= weight.sum() / (weight**2).sum()  # so that they add up to the effective number of rows
    sizes = grouping.take(rows).sum()
    groups = [
        g
        for g in np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
        if 30 <= sizes[g] <= len(rows) - 30 and grouping.names[g] != POOL
    ]
    if len(grouping.names) == 2:
        groups = groups[1:]  # picking out one is picking out the other
    member = np.full(len(sizes), len(groups))
    member[groups] = np.arange(len(groups))
    cell, found = np.arange(len(rows)) % _FOLDS * (len(groups) + 1) + member[grouping.codes[rows]], []
    for column in (column for column in features if groups and column.name != grouping.attribute):
        band = column.bands(16, rows) + 1
        shape = (band.max() + 1, _FOLDS, len(groups) + 1)
        table = np.bincount(band * (shape[1] * shape[2]) + cell, weight, math.prod(shape)).reshape(shape)
        areas = [_out_of_fold_area(table[:, :, at], table.sum(axis=2)) for at in range(len(groups))]
        if max(areas) >= STRONG:
            found.append(
                Proxy(column=column.name, group=grouping.names[groups[int(np.argmax(areas))]], roc_auc=max(areas))
            )
    return sorted(found, key=lambda proxy: -proxy.roc_auc)[:_SHOWN]


def _out_of_fold_area(members: Array, rows: Array) -> float:
    """Both are counts by band and fold. Zero unless the area is clearly over chance."""
    prior = members.sum() / rows.sum()
    shares = (members.sum(axis=1, keepdims=True) - members + prior) / (rows.sum(axis=1, keepdims=True) - rows + 1)
    order = np.argsort(-shares.ravel(), kind="stable")
    area = roc_auc(members.ravel()[order], (rows - members).ravel()[order])
    return area.value if area.value - 4 * area.variance**0.5 > 0.55 else 0.0
