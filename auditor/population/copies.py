"""Rows that repeat: which are copies, and which only match because the table has few distinct rows."""

from dataclasses import dataclass

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column


@dataclass(frozen=True)
class Matches:
    """Sets of rows that agree in every one of some columns."""

    pattern: Array  # for each row; the numbering does not depend on the order of the rows
    size: Array  # for each pattern
    by_chance: Array  # for each pattern: the rows expected to have it if the columns were independent

    def copied(self, most_by_chance: float = 1e-5) -> Array:
        """Which patterns are too unlikely to have come up twice."""
        if len(self.size) >= 30 and np.gcd.reduce(self.size) > 1:  # the whole table was repeated
            return np.ones(len(self.size), bool)
        # Columns that restate each other make any pattern look unlikely, so a common one is never a copy.
        rare = self.size <= max(20, 0.02 * len(self.pattern))
        return np.asarray((self.size > 1) & rare & (self.by_chance < most_by_chance) & (len(self.size) >= 20))

    def kept_together(self) -> Array:
        """Copies, and also small sets that might be copies, where keeping them in one fold costs nothing."""
        varied = len(self.size) >= max(50, len(self.pattern) / 10)
        return np.asarray(self.copied() | (varied & (self.size > 1) & (self.size <= 20)))

    def sets(self, chosen: Array) -> Array:
        """For each row, a number that only the rows of one chosen pattern share; -1 for the others."""
        return np.where(chosen[self.pattern], self.pattern, -1)


def find_matches(columns: list[Column], rows: int) -> Matches:
    _, first, pattern, size = np.unique(
        fingerprints([c.codes for c in columns], rows), return_index=True, return_inverse=True, return_counts=True
    )
    repeated = first[size > 1]
    log_share = np.zeros(len(repeated))
    for column in columns:
        log_share += np.log(np.append(column.counts, rows - column.present)[column.codes[repeated]] / rows)
    by_chance = np.ones(len(size))
    by_chance[size > 1] = rows * np.exp(log_share)
    return Matches(pattern, size, by_chance)


def fingerprints(codes: list[Array], rows: int) -> Array:
    """A 64-bit hash of each row."""
    hashes = np.zeros(rows, np.uint64)
    for column in codes:
        hashes += (column.astype(np.int64) + 2).astype(np.uint64)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def join_sets(rows: int, *sets: Array) -> Array:
    """For each row, its unit: rows that share any of these sets, directly or through others, are one."""
    unit = np.arange(rows)
    members = [(np.flatnonzero(of_row >= 0), of_row[of_row >= 0]) for of_row in sets]
    while True:
        before = unit.copy()
        for member, of_member in members:
            lowest = np.full(of_member.max(initial=0) + 1, rows)
            np.minimum.at(lowest, of_member, unit[member])
            unit[member] = lowest[of_member]
        unit = unit[unit]
        if (unit == before).all():
            return np.asarray(np.unique(unit, return_inverse=True)[1])
