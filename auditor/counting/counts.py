"""The count table that every curve, cost, rate and interval is computed from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from auditor.arrays import Array
from auditor.population.groups import Grouping


@dataclass(frozen=True)
class Curve:
    """Totals at each score, highest first. Cut k flags the first k scores."""

    scores: Array
    tops: Array  # the highest score counted with each, where scores were binned
    positives: Array
    negatives: Array
    miss_costs: Array
    alarm_costs: Array
    squared_costs: Array

    @cached_property
    def caught(self) -> Array:
        return np.append(0, np.cumsum(self.positives))

    @cached_property
    def flagged(self) -> Array:
        return np.append(0, np.cumsum(self.positives + self.negatives))

    @cached_property
    def cost(self) -> Array:
        missed = np.append(np.cumsum(self.miss_costs[::-1])[::-1], 0)
        return np.asarray(missed + np.append(0, np.cumsum(self.alarm_costs)))

    def with_miss_costs_times(self, factor: float) -> "Curve":
        squared = self.squared_costs + (factor**2 - 1) * self.miss_costs**2 / np.maximum(self.positives, 1)
        return replace(self, miss_costs=self.miss_costs * factor, squared_costs=np.maximum(squared, 0))


@dataclass(frozen=True)
class Counts:
    """Each array has one entry a cell: the rows that share a score, label, fold and groups."""

    scores: Array  # for each level, highest first
    tops: Array
    level: Array
    positive: Array
    fold: Array
    rows: Array
    cost: Array  # of getting all of the cell's rows wrong
    squared_cost: Array
    groups: list[Grouping]
    decision: Array | None = None
    unit: Array | None = None
    # Where the units are not known one by one: the mean size of the units that a cell's rows belong to.
    rows_per_unit: Array | float = 1.0
    weight: float = 1.0  # for a sample that was weighted back: about how many rows each of its own stands for

    def scaled(self, positives: float, negatives: float, rows_too: bool) -> "Counts":
        """Each class's costs times a factor; with `rows_too`, as if there were that many times the rows."""
        factor = np.where(self.positive, positives, negatives)
        if not rows_too:
            return replace(self, cost=self.cost * factor, squared_cost=self.squared_cost * factor**2)
        weight = max(positives, negatives)
        return replace(
            self,
            rows=self.rows * factor,
            cost=self.cost * factor,
            squared_cost=self.squared_cost * factor,
            weight=weight,
        )

    def dealt_to_folds(self, folds: int, seed: int) -> "Counts":
        """Splitting each cell's count at random does what dealing its rows would, without a pass over them."""
        dealt = np.random.default_rng(seed).multinomial(self.rows.astype(np.int64), np.full(folds, 1 / folds))
        cell, fold = np.nonzero(dealt)
        spread, rows = self.where(cell), dealt[cell, fold].astype(float)
        share = rows / spread.rows
        return replace(
            spread, fold=fold + 1, rows=rows, cost=spread.cost * share, squared_cost=spread.squared_cost * share
        )

    def as_decided(self) -> "Counts":
        """With the user's decisions in place of the scores."""
        assert self.decision is not None
        levels = np.array([1.0, 0.0])
        return replace(self, scores=levels, tops=levels, level=(~self.decision).astype(np.intp))

    def where(self, chosen: Array) -> "Counts":
        per_cell = ("level", "positive", "fold", "rows", "cost", "squared_cost", "decision", "unit", "rows_per_unit")
        taken: dict[str, Any] = {
            name: array[chosen] for name in per_cell if isinstance(array := getattr(self, name), np.ndarray)
        }
        return replace(self, groups=[grouping.take(chosen) for grouping in self.groups], **taken)

    @cached_property
    def positives(self) -> Array:
        return np.asarray(self.rows * self.positive)

    @cached_property
    def negatives(self) -> Array:
        return np.asarray(self.rows - self.positives)

    @cached_property
    def score(self) -> Array:
        return np.asarray(self.scores[self.level])

    @cached_property
    def typical_score(self) -> Array:
        """The same as `score`, but in the middle of a bin."""
        return np.asarray((self.scores / 2 + self.tops / 2)[self.level])

    @cached_property
    def pooled_groups(self) -> list[Grouping]:
        return [grouping.pooled(self.rows / self.weight) for grouping in self.groups]

    @property
    def positive_rate(self) -> float:
        return float(self.positives.sum() / self.rows.sum())

    def by_level(self, values: Array) -> Array:
        return np.bincount(self.level, values, minlength=len(self.scores))

    def curve(self, chosen: Array | None = None) -> Curve:
        """For all cells, or for the chosen ones."""
        miss_costs = self.cost * self.positive
        amounts = (self.positives, self.negatives, miss_costs, self.cost - miss_costs, self.squared_cost * self.weight)
        totals = [self.by_level(amount if chosen is None else amount * chosen) for amount in amounts]
        held = totals[0] + totals[1] > 0
        return Curve(self.scores[held], self.tops[held], *(total[held] for total in totals))

    def flagged_at(self, threshold: float | None) -> Array:
        """Without a threshold, the user's own decisions."""
        if threshold is None:
            assert self.decision is not None
            return self.decision
        return self.score >= threshold
