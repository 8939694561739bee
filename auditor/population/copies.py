"""Rows that repeat: which are copies, and which only match because the table has few distinct rows."""

import math
from dataclasses import dataclass

import numpy as np

from auditor.arrays import Array
from auditor.reading.column import Column

UNLIKELY = 1e-5
UNLIKELY_IN_EVERY_COLUMN = 0.01  # a match in the label and the identifiers too is a copy sooner
MANY_COPIES = 0.02  # of the rows
_FEWEST_PATTERNS = 20
_MOST_ANSWERS = 100


@dataclass(frozen=True)
class Matches:
    """Sets of rows that agree in every one of some columns. Each array has one entry a pattern."""

    size: Array
    positives: Array
    by_chance: Array  # the rows expected to have it if the columns were independent
    stands_for: Array  # how many patterns like it there are, where an engine passed on only some
    pattern: Array  # in memory, for each row; the numbering does not depend on the order of the rows
    is_exact: bool = True
    is_crowded: bool = False  # see `_is_crowded`

    @property
    def rows(self) -> float:
        return float(self.size @ self.stands_for)

    def rows_in(self, chosen: Array) -> int:
        return round(float(self.size[chosen] @ self.stands_for[chosen]))

    def sets_in(self, chosen: Array) -> int:
        return round(float(self.stands_for[chosen].sum()))

    def copied(self, most_by_chance: float = UNLIKELY) -> Array:
        """Which patterns are too unlikely to have come up twice."""
        patterns = self.stands_for.sum()
        if patterns >= 30 and np.gcd.reduce(self.size) > 1:  # the whole table was repeated
            return np.ones(len(self.size), bool)
        # Columns that restate each other make any pattern look unlikely, so a common one is never a copy.
        rare = self.size <= max(20, 0.02 * self.rows)
        unlikely = (self.size > 1) & rare & (self.by_chance < most_by_chance) & (patterns >= _FEWEST_PATTERNS)
        return np.asarray((unlikely & (not self.is_crowded)) | ((self.size == 2) & self._has_too_many_pairs))

    @property
    def _has_too_many_pairs(self) -> bool:
        """However columns go together, independent rows give pairs² ≤ 1.5 × singles × triples (Cauchy-Schwarz)."""
        singles, pairs, triples = (self.stands_for[self.size == size].sum() for size in (1, 2, 3))
        unit = self.stands_for[self.size == 2].max(initial=1)  # an engine may have passed on only some
        most = math.sqrt(1.5 * singles * (triples + 3 * math.sqrt(unit * triples) + 4 * unit))
        return bool(pairs - 4 * math.sqrt(unit * pairs) - most > MANY_COPIES * self.rows / 2)

    @property
    def copied_share(self) -> float:
        return self.rows_in(self.copied()) / self.rows

    def kept_together(self) -> Array:
        """Copies, and also small sets that might be copies, where keeping them in one fold costs nothing."""
        varied = len(self.size) >= max(50, self.rows / 10)
        return np.asarray(self.copied() | (varied & (self.size > 1) & (self.size <= 20)))

    def sets(self, chosen: Array) -> Array:
        """For each row, a number that only the rows of one chosen pattern share; -1 for the others."""
        return np.where(chosen[self.pattern], self.pattern, -1)


def find_matches(columns: list[Column], labels: Array) -> Matches:
    rows = len(labels)
    _, pattern, size = np.unique(
        fingerprints([c.codes for c in columns], rows), return_inverse=True, return_counts=True
    )
    example = np.empty(len(size), np.intp)
    example[pattern] = np.arange(rows)  # any of its rows serves, and finding the first takes a much slower sort
    repeated = example[size > 1]
    by_chance = np.ones(len(size))
    by_chance[size > 1] = expected_rows([value_counts(c)[c.codes[repeated]] for c in columns], rows, len(repeated))
    suspect = (size > 1) & (by_chance < UNLIKELY_IN_EVERY_COLUMN)
    crowded = size[suspect].sum() > MANY_COPIES * rows and _is_crowded(columns, example, example[suspect])
    positives = np.bincount(pattern[labels == 1], minlength=len(size)).astype(np.int32)
    return Matches(size.astype(np.int32), positives, by_chance, np.broadcast_to(1.0, len(size)), pattern, True, crowded)


def _is_crowded(columns: list[Column], distinct: Array, repeated: Array) -> bool:
    """Whether most repeated rows also have a neighbour that differs in one answer, as like people do and copies don't.

    The column with the most such neighbours does not count: it may be the month in a table of accounts by month.
    """
    few = [at for at, column in enumerate(columns) if len(column.values) <= _MOST_ANSWERS]
    if len(few) < 3:
        return False
    factors = np.random.default_rng(0).integers(2**63, size=len(columns), dtype=np.uint64)

    def term(at: int, rows: Array) -> Array:
        return np.asarray((columns[at].codes[rows] + 1).astype(np.uint64) * factors[at])

    chosen = repeated[:: 1 + len(repeated) // 1_000]
    every, own = (sum(term(at, rows) for at in range(len(columns))) for rows in (distinct, chosen))
    neighbours = []
    for at in few:  # a sum of terms is a hash from which one column can be taken out
        others, without = np.sort(every - term(at, distinct)), own - term(at, chosen)
        neighbours.append(np.searchsorted(others, without, "right") - np.searchsorted(others, without) > 1)
    return bool(np.any(sorted(neighbours, key=np.sum)[:-1], axis=0).mean() > 0.5)


def value_counts(column: Column) -> Array:
    """Rows for each value, and last those without one."""
    return np.append(column.counts, len(column.codes) - column.present)


def expected_rows(counts: list[Array], rows: float, patterns: int) -> Array:
    """`counts` has, for each column, the rows that share each pattern's value."""
    return np.asarray(rows * np.exp(sum((np.log(count / rows) for count in counts), np.zeros(patterns))))


def could_hold_copies(columns: list[Column], sample: Matches, rows: float, most_by_chance: float) -> bool:
    """Whether a sample leaves it open that the whole table has copies which can be told from chance."""
    if len(sample.size) < _FEWEST_PATTERNS:
        return False
    if most_by_chance <= UNLIKELY:  # these matter only when there are many, and then the sample has some
        return bool((sample.size > 1).any())
    typical = np.arange(0, len(sample.pattern), 1 + len(sample.pattern) // 1_000)
    counts = [counts_in_whole(column, column.codes[typical], np.full(len(typical), 2), rows) for column in columns]
    return bool((sample.size > 1).any() or np.median(expected_rows(counts, rows, len(typical))) < most_by_chance)


def counts_in_whole(sample: Column, codes: Array, sizes: Array, rows: float) -> Array:
    """How many of all rows share the value of a pattern with this size. Code -2 is a value that the sample lacks."""
    counts, times = value_counts(sample), rows / len(sample.codes)
    seen = np.where(codes == -2, 0, counts[np.maximum(codes, -1)])
    once, twice = ((counts == number).sum() for number in (1, 2))
    unseen = min(2 * twice / max(once, 1), 1) * max(times - 1, 0)  # Good and Turing's estimate
    return np.asarray(sizes + np.where(seen > sizes, (seen - sizes) * times, unseen))


def fingerprints(codes: list[Array], rows: int) -> Array:
    """A 64-bit hash of each row."""
    hashes = np.zeros(rows, np.uint64)
    for column in codes:
        hashes += (column.astype(np.int64) + 2).view(np.uint64)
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
