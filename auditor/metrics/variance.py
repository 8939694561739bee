"""The linearised variance of any figure, with rows as independent and with people as clusters."""

from typing import NamedTuple

import numpy as np

from auditor.arrays import Array, combined, ratio_of
from auditor.counting.counts import Counts
from auditor.population.population import UNKNOWN
from auditor.stats.intervals import caution

LEAST_FREEDOM = 3  # under this, Student's t would say more about the formula than about the rows


class SquaredResiduals(NamedTuple):
    """One entry a group."""

    between: Array  # summed over clusters
    within: Array  # summed over rows
    freedom: Array  # Satterthwaite's degrees of freedom
    all_alike: Array  # the mean number of rows in a row's cluster


def squared_residuals(
    counts: Counts, residual: Array, among: Array, group: Array | None = None, groups: int = 1
) -> SquaredResiduals:
    """`residual` is that of one unit of weight in each cell."""
    return clustered(counts, counts.weight * residual, counts.squared_weight * residual**2, among, group, groups)


def clustered(
    counts: Counts, totals: Array, squares: Array, among: Array, group: Array | None = None, groups: int = 1
) -> SquaredResiduals:
    """From each cell's sum of residuals, and of squared ones."""
    alone = among if counts.clusters is None else among & (counts.cluster_codes == UNKNOWN)
    within, total = (_total(part, among, group, groups) for part in (squares, counts.weight))
    between, size = (
        (within, total) if alone is among else (_total(part, alone, group, groups) for part in (squares, counts.weight))
    )
    # Each cluster's share of its group's weight: the sums of its second and fourth powers say how uneven they are.
    second, fourth = (
        ratio_of(_total(part, alone, group, groups), total**power, 0)
        for part, power in ((counts.squared_weight, 2), (counts.fourth_weight, 4))
    )
    if len(cells := np.flatnonzero(among & ~alone)):
        its_group = np.zeros(len(cells), np.int8) if group is None else group[cells]
        cluster, its_group = _split(counts.cluster_codes[cells], its_group)
        residual, weight = (np.bincount(cluster, part[cells]) for part in (totals, counts.weight))
        rows = weight if counts.rows is counts.weight else np.bincount(cluster, counts.rows[cells])
        share = ratio_of(weight, total[its_group], 0)
        # As in a jackknife: a large cluster pulls the figure towards itself, which would hide its residual.
        parts = ratio_of(residual**2, 1 - share, 0), rows * weight, share**2, (share**2) ** 2
        between, size, second, fourth = (
            alone_part + np.bincount(its_group, part, groups)
            for alone_part, part in zip((between, size, second, fourth), parts, strict=True)
        )
    freedom = ratio_of(second**2, fourth, 0) - 1
    return SquaredResiduals(between, within, freedom, np.maximum(ratio_of(size, total, 1), 1))


def _split(clusters: Array, group: Array) -> tuple[Array, Array]:
    """A code from 0 for each cluster's part in each group, with that group. Some codes may have no cell."""
    its_group = np.zeros(clusters.max() + 1, np.intp)
    its_group[clusters] = group
    if len(apart := np.flatnonzero(its_group[clusters] != group)):  # few, as most people stay in one group
        parts = len(its_group) + combined([clusters[apart], group[apart]])
        clusters, its_group = clusters.copy(), np.append(its_group, np.zeros(parts.max() + 1 - len(its_group), np.intp))
        clusters[apart], its_group[parts] = parts, group[apart]
    return clusters, its_group


def _total(amount: Array, among: Array, group: Array | None, groups: int) -> Array:
    if not among.any():
        return np.zeros(groups)
    amount = amount if among.all() else amount * among
    return amount.sum(keepdims=True) if group is None else np.bincount(group, amount, groups)


def weight_caution(counts: Counts, among: Array, group: Array | None = None, groups: int = 1) -> Array:
    """For each group. A few heavy rows leave a variance few degrees of freedom (Satterthwaite's)."""
    if not counts.is_weighted:
        return np.ones(groups)
    second, fourth = (_total(part, among, group, groups) for part in (counts.squared_weight, counts.fourth_weight))
    return uneven_weights(second, fourth)


def uneven_weights(second: Array, fourth: Array) -> Array:
    """The same, from the sums of these powers of the weights."""
    return caution(np.maximum(ratio_of(second**2, fourth, 0), LEAST_FREEDOM))


def variance(counts: Counts, sums: SquaredResiduals) -> float:
    """Of a figure that both classes bear on. Clusters never narrow an interval."""
    steadiness = max(float(weight_caution(counts, side)[0]) for side in (counts.positive, counts.negative))
    within = max(float(sums.within[0]) * steadiness, 0.0)
    if counts.clusters is None:
        return within
    return max(within, float((sums.between * caution(np.maximum(sums.freedom, LEAST_FREEDOM)))[0]))
