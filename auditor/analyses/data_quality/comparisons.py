"""Comparisons that several checks share."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from auditor.analyses.data_quality.check import LEVEL, Problem
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array, ratio_of
from auditor.metrics.rates import Rates
from auditor.population.dataset import Dataset
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.facts.data import GroupLoss, Period, Spread
from auditor.stats.intervals import effective_size, wilson
from auditor.stats.tests import rates_differ

_LEAST_SPREAD = 0.03
LARGE_SPREAD = 0.20


def sample_rates(data: Dataset, hits: Array, group: Array, groups: int, rows: Array | bool = True) -> Rates:
    """By weight, for each group from 0."""
    at = np.flatnonzero(rows & (group >= 0))
    side = 2 * group[at].astype(np.intp) + hits[at]
    sizes = np.bincount(side, minlength=2 * groups).reshape(-1, 2)
    if data.weights is None:
        return Rates(ratio_of(sizes[:, 1], sizes.sum(axis=1), 0), sizes.sum(axis=1), sizes.sum(axis=1))
    weight, squared = (np.bincount(side, data.weights[at] ** n, 2 * groups).reshape(-1, 2) for n in (1, 2))
    # Luck may keep the heavy rows out of a group's side, so it is taken to be at least as heavy as in all groups.
    typical = np.maximum(ratio_of(squared, weight, 0), ratio_of(squared.sum(axis=0), weight.sum(axis=0), 1))
    effective = effective_size(weight[:, 1], weight[:, 0], typical[:, 1], typical[:, 0])
    return Rates(ratio_of(weight[:, 1], weight.sum(axis=1), 0), sizes.sum(axis=1), effective)


def rate_test(data: Dataset, hits: Array, group: Array) -> float:
    """The p-value for equal rates, on one row a person so that repeats cannot pass for evidence."""
    found = sample_rates(data, hits, group, int(group.max()) + 1, data.independent_rows)
    return rates_differ(found.hits, found.effective)


def extremes(found: Rates, names: Sequence[str | Period]) -> Spread | None:
    """The groups whose rates are most surely highest and lowest, which a tiny group's rarely is."""
    shown = np.flatnonzero(found.rows >= SMALLEST_SHOWN)
    if len(shown) < 2:
        return None
    rates = wilson(found.values[shown], found.effective[shown], 0.999)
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
        and (spread := extremes(sample_rates(data, column.absent, group, len(names)), names))
        and spread.width >= _LEAST_SPREAD
    }
    return dict(sorted(found.items(), key=lambda item: -item[1].width))


def left_out_by_group(data: Dataset, reasons: set[str], before: set[str]) -> tuple[list[GroupLoss], bool]:
    """The losses of each group column, and whether any group lost more rows than chance explains.

    They are out of the rows that the reasons `before` these had left.
    """
    losses, uneven = [], False
    # A person's rows may all be lost together, so they count as one.
    rows_each = data.design_effect
    for column in data.spec.groups:
        counts = {
            flow.name: (
                sum(flow.left_out.get(why, 0) for why in reasons),
                flow.rows - sum(flow.left_out.get(why, 0) for why in before),
            )
            for flow in data.flow
            if flow.attribute == column
        }
        shown = {name: pair for name, pair in counts.items() if pair[1] >= SMALLEST_SHOWN}
        without, rows = np.array(list(shown.values()), int).reshape(-1, 2).T
        differs = rates_differ(without / rows_each, rows / rows_each) < LEVEL / len(data.spec.groups)
        uneven |= differs
        worst_first = dict(
            sorted(((name, c) for name, c in shown.items() if c[0]), key=lambda item: -item[1][0] / item[1][1])
        )
        if worst_first:
            losses.append(GroupLoss(column, worst_first, differs))
    return losses, uneven


def left_out_as(reason: str) -> Callable[[Evidence], Iterator[Problem]]:
    """A note on the columns left out for one reason."""

    def find(evidence: Evidence) -> Iterator[Problem]:
        data = evidence.data
        if found := [column.name for column in data.columns_left_out(reason) if column.name != data.spec.id]:
            yield Problem("note", found, facts=found)

    return find
