"""The conditions that a subgroup's rule can be made of."""

from dataclasses import dataclass

import numpy as np

from auditor.arrays import Array
from auditor.population.cut_points import round_cuts, stand_ins
from auditor.population.people import People
from auditor.reading.column import Column
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.subgroups import Condition

_TAILS = np.array([0.05, 0.1, 0.17, 0.25, 0.35])
_SHARES = np.concatenate([_TAILS, [0.5], 1 - _TAILS])
_MOST_CATEGORIES = 20
LEAST_SHARE = 0.01


@dataclass(frozen=True)
class Splits:
    """One column, cut into a few bins. Each condition is a set of them."""

    bins: Array  # for each row
    conditions: list[Condition]
    holds: Array  # a row for each condition and a column for each bin
    priors: Array  # how much of the chance of a false alarm each gets, against the others

    def members(self, at: int) -> Array:
        return np.asarray(self.holds[at][self.bins])


def splits_of(column: Column, people: People) -> Splits | None:
    """Each condition holds for enough people, and fails for enough. The last bin is for missing values."""
    of_value, found = _scale(column) if column.is_ordered and len(column.values) > 2 else _categories(column)
    if not found:
        return None
    size = len(found[0][1])
    bins, is_missing = np.append(of_value, size - 1).astype(np.uint8)[column.codes], np.arange(size) == size - 1
    found += [(Condition(column=column.name, relation="missing"), is_missing)]
    found += [(Condition(column=column.name, relation="present"), ~is_missing)]
    rows, heads = np.bincount(wide := bins.astype(np.intp), minlength=size), people.by(wide, size)
    kept: dict[bytes, tuple[Condition, Array]] = {}
    for condition, holds in found:
        sides = holds & (rows > 0), ~holds & (rows > 0)
        if all(rows[side].sum() >= LEAST_SHARE * len(bins) and heads[side].max() >= SMALLEST_SHOWN for side in sides):
            kept.setdefault(sides[0].tobytes(), (condition, holds))
    if not kept:
        return None
    table = np.array([holds for _, holds in kept.values()])
    shares = table @ rows / len(bins)
    # A condition that most rows meet says little, and one that few meet leaves too few beside another.
    priors = np.select([shares > 0.6, shares < 0.075], [0.1, 0.3], 1)
    return Splits(bins, [condition for condition, _ in kept.values()], table, priors)


def _scale(column: Column) -> tuple[Array, list[tuple[Condition, Array]]]:
    cuts = round_cuts(column, _SHARES)
    cuts += [value for value in stand_ins(column) if cuts and value > cuts[-1]]  # such as 999 for "never"
    bins, found = np.arange(len(cuts) + 2), []
    for at, cut in enumerate(cuts):
        under, over = (Condition(column=column.name, relation=r, value=column.spell_value(cut)) for r in ("<", ">="))
        found += [(under, bins <= at), (over, (bins > at) & (bins < bins[-1]))]
    return np.searchsorted(cuts, column.values, side="right"), found


def _categories(column: Column) -> tuple[Array, list[tuple[Condition, Array]]]:
    """The commonest each have a bin, and the rest share one."""
    common = np.argsort(-column.counts, kind="stable")[:_MOST_CATEGORIES]
    of_value, bins = np.full(len(column.values), len(common)), np.arange(len(common) + 2)
    of_value[common] = np.arange(len(common))
    found = [
        (Condition(column=column.name, relation="=", value=column.spell(code)), bins == at)
        for at, code in enumerate(common)
    ]
    if len(common) > 2:  # all but the usual value, such as any dose at all
        other = Condition(column=column.name, relation="!=", value=column.spell(common[0]))
        found.append((other, (bins > 0) & (bins < bins[-1])))
    return of_value, found
