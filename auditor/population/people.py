"""Counting people, not rows: a report names nothing that fewer than 11 of them share."""

from dataclasses import dataclass, replace

import numpy as np

from auditor.arrays import Array, combined, total_by_code
from auditor.results.basics import SMALLEST_SHOWN


@dataclass(frozen=True)
class People:
    rows: Array  # for each entry
    person: Array | None = None  # from 0; or -1 where each of an entry's rows is another person's
    most_rows: float = 1  # of any one person

    @classmethod
    def of(cls, rows: Array, clusters: Array | None) -> "People":
        if clusters is None:
            return cls(rows)
        person = combined([np.append(clusters, -1)])[:-1] - 1
        return cls(rows, person, max(1.0, total_by_code(person, 1, rows).max()))

    @property
    def surely_enough(self) -> float:
        """So many rows cannot be those of too few people."""
        return (SMALLEST_SHOWN - 1) * self.most_rows + 1

    def among(self, chosen: Array) -> "People":
        return replace(self, rows=self.rows * chosen)

    def by(self, codes: Array, size: int) -> Array:
        """For each code from 0. Where there are surely enough people, their rows stand for them."""
        rows = total_by_code(codes, size, self.rows)
        doubtful = (rows > 1) & (rows < self.surely_enough)
        if self.person is None or not doubtful.any():
            return rows
        at = np.flatnonzero(np.append(doubtful, False)[codes] & (self.person >= 0) & (self.rows > 0))
        first = np.unique(combined([self.person[at], codes[at]]), return_index=True)[1]
        return np.asarray(rows - total_by_code(codes[at], size, self.rows[at]) + total_by_code(codes[at[first]], size))

    def count(self, chosen: Array) -> float:
        rows = float(self.rows[np.flatnonzero(chosen)].sum())
        if self.person is None or rows >= self.surely_enough:
            return rows
        return float(self.by(chosen.astype(np.int8) - 1, 1)[0])

    def are_enough(self, chosen: Array) -> bool:
        return self.count(chosen) >= SMALLEST_SHOWN

    def inner_codes(self, codes: Array) -> tuple[int, int] | None:
        """The lowest and the highest code that enough people reach. For entries of one row each."""
        held = (codes >= 0) & (self.rows > 0)
        lowest = highest = codes[held]
        if self.person is not None:
            own = np.where(self.person >= 0, self.person, self.person.max() + 1 + np.arange(len(codes)))[held]
            lows, highs = np.full((2, own.max(initial=0) + 1), [[codes.max()], [-1]], codes.dtype)
            np.minimum.at(lows, own, lowest)
            np.maximum.at(highs, own, highest)
            lowest, highest = lows[highs >= 0], highs[highs >= 0]
        if len(lowest) < SMALLEST_SHOWN:
            return None
        ends = (
            np.partition(lowest, SMALLEST_SHOWN - 1)[SMALLEST_SHOWN - 1],
            np.partition(highest, -SMALLEST_SHOWN)[-SMALLEST_SHOWN],
        )
        return int(min(ends)), int(max(ends))
