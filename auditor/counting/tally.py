"""Sums by group and by kind of cell, from which any rate follows."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.population.population import UNKNOWN

KINDS = np.repeat([UNKNOWN, 0, 1], 2), np.tile([False, True], 3)  # each one's outcome, and its flag
_SIZE = len(KINDS[0])


class Tally:
    def __init__(self, counts: Counts, flagged: Array, group: Array | None = None, groups: int = 1) -> None:
        kind = 2 * (counts.outcome - UNKNOWN) + flagged
        self.slot: Array = kind.astype(np.intp) if group is None else group.astype(np.intp, copy=False) * _SIZE + kind
        self._groups = groups
        self._tables: list[tuple[Array, Array]] = []

    def table(self, amount: Array) -> Array:
        """A row for each group and a column for each kind. `amount` has an entry a cell, and is summed only once."""
        table = next((table for summed, table in self._tables if summed is amount), None)
        if table is None:
            table = np.bincount(self.slot, amount, self._groups * _SIZE).reshape(-1, _SIZE)
            self._tables.append((amount, table))
        return table

    def total(self, amount: Array, kinds: Array) -> Array:
        """For each group, over the chosen kinds."""
        return np.asarray(self.table(amount)[:, kinds].sum(axis=1))
