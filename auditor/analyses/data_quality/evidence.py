"""Comparisons that several checks share."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from auditor.analyses.data_quality.check import LEVEL, Problem
from auditor.arrays import Array
from auditor.population.dataset import ByGroup, Dataset
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.facts.data import GroupLoss, Period, Spread
from auditor.stats.intervals import wilson
from auditor.stats.tests import rates_differ

_LEAST_SPREAD = 0.03
LARGE_SPREAD = 0.20


def rate_test(data: Dataset, hits: Array, group: Array) -> float:
    """The p-value for equal rates, on one row a person so that repeats cannot pass for evidence."""
    rows = data.independent_rows & (group >= 0)
    return rates_differ(np.bincount(group[rows], hits[rows]), np.bincount(group[rows]))


def extremes(hits: Array, group: Array, names: Sequence[str | Period]) -> Spread | None:
    """The groups whose rates are most surely highest and lowest, which a tiny group's rarely is."""
    known = group >= 0
    rows, successes = (np.bincount(group[known], weights, len(names)) for weights in (None, hits[known]))
    shown = np.flatnonzero(rows >= SMALLEST_SHOWN)
    if len(shown) < 2:
        return None
    rates = wilson(successes[shown] / rows[shown], rows[shown], 0.999)
    high = int(np.where(rates.value > rates.value.min(), rates.low, -1).argmax())
    low = int(np.where(rates.value < rates.value[high], rates.high, 2).argmin())
    return (
        Spread(float(rates.value[low]), names[shown[low]], float(rates.value[high]), names[shown[high]])
        if low != high
        else None
    )


def uneven_absence(data: Dataset, group: Array, names: list[str], level: float) -> dict[str, Spread]:
    """Features whose missing values fall unevenly over the groups, most uneven first."""
    columns = [column for column in data.features if column.absent.any()]
    found = {
        column.name: spread
        for column in columns
        if rate_test(data, column.absent, group) < level / len(columns)
        and (spread := extremes(column.absent, group, names))
        and spread.width >= _LEAST_SPREAD
    }
    return dict(sorted(found.items(), key=lambda item: -item[1].width))


def left_out_by_group(by_column: ByGroup) -> tuple[list[GroupLoss], bool]:
    """The losses of each group column, and whether any group lost more rows than chance explains."""
    losses, uneven = [], False
    for column, groups in by_column.items():
        shown = {name: counts for name, counts in groups.items() if counts[1] >= SMALLEST_SHOWN}
        without, rows = np.array(list(shown.values()), int).reshape(-1, 2).T
        differs = rates_differ(without, rows) < LEVEL / len(by_column)
        uneven |= differs
        worst_first = dict(
            sorted(((name, c) for name, c in shown.items() if c[0]), key=lambda item: -item[1][0] / item[1][1])
        )
        if worst_first:
            losses.append(GroupLoss(column, worst_first, differs))
    return losses, uneven


def left_out_as(reason: str) -> Callable[[Dataset], Iterator[Problem]]:
    """A note on the columns left out for one reason."""

    def find(data: Dataset) -> Iterator[Problem]:
        if found := [column.name for column in data.columns_left_out(reason) if column.name != data.spec.id]:
            yield Problem("note", found, facts=found)

    return find
