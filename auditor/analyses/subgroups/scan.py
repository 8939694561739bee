"""Every rule of one or two conditions, ranked by how far its residuals are from zero. A test comes after."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from auditor.analyses.subgroups.conditions import Splits
from auditor.arrays import Array, ratio_of

_MOST_PAIRED = 40  # columns. In a wider table, those that say most alone
# Of the chance of a false alarm. Rules of one condition are few, and an excess is what gets people missed.
_SINGLE_SHARE = 0.1
_EXCESS_SHARE = 0.85


class Rule(NamedTuple):
    parts: tuple[tuple[Splits, int], ...]
    share: float  # its part of the chance of a false alarm, on the side to which it departs
    strength: float  # about minus the log of its p-value, corrected

    @property
    def members(self) -> Array:
        return np.asarray(np.logical_and.reduce([splits.members(at) for splits, at in self.parts]))


def count_rules(columns: list[Splits]) -> int:
    """All count, though a wide table has only some of them tried."""
    return round(sum(_singles_and_pairs(np.array([len(splits.conditions) for splits in columns], float))))


def _singles_and_pairs(by_column: Array) -> tuple[float, float]:
    return by_column.sum(), (by_column.sum() ** 2 - (by_column**2).sum()) / 2


def scan(columns: list[Splits], rows: Array, residual: Array, variance: Array, side: int = 0) -> list[Rule]:
    """The strongest rule for each column and each pair, strongest first.

    The last three have an entry for each of `rows`. A `side` of 1 looks only for an excess.
    """
    singles, pairs = _singles_and_pairs(np.array([splits.priors.sum() for splits in columns]))
    bins = [splits.bins[rows].astype(np.uint16) for splits in columns]
    if not (total := variance.sum()):
        return []
    both_parts = residual + 1j * variance  # one pass then sums both

    def strongest(chosen: tuple[int, ...], share: float) -> Rule:
        first, *second = (columns[at] for at in chosen)
        shape = (first.holds.shape[1], *(splits.holds.shape[1] for splits in second))
        cell = (bins[chosen[0]] * shape[-1] + bins[chosen[1]] if second else bins[chosen[0]]).astype(np.intp)
        sums = np.zeros(math.prod(shape), complex)
        np.add.at(sums, cell, both_parts)
        tables = (first.holds @ part.reshape(shape) for part in (sums.real, sums.imag))
        excess, noise = (table @ second[0].holds.T if second else table for table in tables)
        shares = share * (np.outer(first.priors, second[0].priors) if second else first.priors)
        shares = shares * np.where(excess > 0, _EXCESS_SHARE, 1 - _EXCESS_SHARE)
        strength = _strength(np.maximum(excess, 0) if side else excess, noise * (1 - noise / total)) + np.log(shares)
        best = np.unravel_index(strength.argmax(), strength.shape)
        parts = tuple(zip((first, *second), map(int, best), strict=True))
        return Rule(parts, float(shares[best]), float(strength[best]))

    alone = [strongest((at,), (_SINGLE_SHARE if len(columns) > 1 else 1) / singles) for at in range(len(columns))]
    paired = sorted(sorted(range(len(columns)), key=lambda at: -alone[at].strength)[:_MOST_PAIRED])
    both = [strongest(pair, (1 - _SINGLE_SHARE) / pairs) for pair in combinations(paired, 2)]
    return sorted(alone + both, key=lambda rule: -rule.strength)


def _strength(excess: Array, variance: Array) -> Array:
    """Bennett's exponent, which unlike z does not flatter a few events where almost none were expected."""
    relative = ratio_of(np.abs(excess), variance - 1e-9 * variance.max(), 0)
    return np.asarray(np.where(excess > 0, (1 + relative) * np.log1p(relative) - relative, relative**2 / 2) * variance)
