"""The count table that every curve, cost, rate and interval is computed from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from auditor.arrays import Array, combined
from auditor.counting.curve import Curve
from auditor.population.groups import Grouping
from auditor.population.people import People
from auditor.population.pooling import Pooled, Shown, shown
from auditor.population.population import AUDITED, GROUPINGS, UNKNOWN, ModelOutput, Population

AMOUNTS = ("rows", "weight", "squared_weight", "fourth_weight", "cost", "squared_cost")


@dataclass(frozen=True)
class Counts:
    """Each array but the first two has one entry a cell: the rows that share a score, outcome, fold and groups."""

    scores: Array  # for each level, highest first
    tops: Array
    level: Array
    outcome: Array  # 1, 0 or UNKNOWN
    fold: Array
    rows: Array  # for floors on size, and never for a rate
    weight: Array
    squared_weight: Array
    fourth_weight: Array
    cost: Array  # of getting all of the cell's rows wrong, by weight
    squared_cost: Array
    groups: list[Grouping]
    tails: list[Grouping] = field(default_factory=list)
    segments: list[Grouping] = field(default_factory=list)
    decisions: dict[str, Array] = field(default_factory=dict)  # by model
    clusters: Array | None = None
    clusters_are_people: bool = True
    # Where the rows are a sample: how many of the table's a negative one stands for, and a positive one.
    expansion: tuple[float, float] = (1.0, 1.0)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, chosen: Array) -> "Counts":
        per_cell = ("level", "outcome", "fold", "clusters", *AMOUNTS)
        taken: dict[str, Any] = {
            name: getattr(self, name)[chosen] for name in per_cell if getattr(self, name) is not None
        }
        decisions = {name: flags[chosen] for name, flags in self.decisions.items()}
        taken |= {kind: [grouping.take(chosen) for grouping in getattr(self, kind)] for kind in GROUPINGS}
        return replace(self, decisions=decisions, **taken)

    def compacted(self) -> "Counts":
        """Without the levels that no cell has, which makes a small part quick to rank."""
        used, level = np.unique(self.level, return_inverse=True)
        return replace(self, scores=self.scores[used], tops=self.tops[used], level=level)

    def priced(self, miss: float, alarm: float) -> "Counts":
        price = np.where(self.positive, miss, alarm)
        return replace(self, cost=self.cost * price, squared_cost=self.squared_cost * price**2)

    def as_decided(self) -> "Counts":
        """With the user's decisions in place of the scores."""
        levels = np.array([1.0, 0.0])
        return replace(self, scores=levels, tops=levels, level=(~self.flagged_at(None)).astype(np.intp))

    def flagged_at(self, threshold: float | None) -> Array:
        """Without a threshold, the user's own decisions."""
        return self.decisions[AUDITED] if threshold is None else self.score >= threshold

    @cached_property
    def positive(self) -> Array:
        return np.asarray(self.outcome == 1)

    @cached_property
    def negative(self) -> Array:
        return np.asarray(self.outcome == 0)

    @cached_property
    def labelled(self) -> Array:
        return np.asarray(self.outcome != UNKNOWN)

    @cached_property
    def positives(self) -> Array:
        return np.asarray(self.weight * self.positive)

    @cached_property
    def negatives(self) -> Array:
        return np.asarray(self.weight * self.negative)

    @cached_property
    def labelled_weight(self) -> Array:
        return np.asarray(self.weight * self.labelled)

    @cached_property
    def is_weighted(self) -> bool:
        """Whether the rows' weights differ."""
        return bool(self.rows.sum() * self.squared_weight.sum() > (1 + 1e-9) * self.weight.sum() ** 2)

    @cached_property
    def row_weight(self) -> float:
        """The mean."""
        return float(self.weight.sum() / self.rows.sum())

    @cached_property
    def table_rows(self) -> Array:
        """The counts that a report states."""
        return np.asarray(self.rows * np.array(self.expansion)[self.outcome])

    @cached_property
    def positive_rate(self) -> float:
        return float(self.positives.sum() / self.labelled_weight.sum())

    @cached_property
    def score(self) -> Array:
        return np.asarray(self.scores[self.level])

    @cached_property
    def typical_score(self) -> Array:
        """The same as `score`, but in the middle of a bin."""
        return np.asarray((self.scores / 2 + self.tops / 2)[self.level])

    @cached_property
    def cluster_codes(self) -> Array:
        """From 0, or UNKNOWN for rows that stand alone."""
        return np.full(len(self), UNKNOWN) if self.clusters is None else _renumbered(self.clusters)

    @cached_property
    def people(self) -> People:
        return People.of(self.rows, self.clusters if self.clusters_are_people else None)

    @cached_property
    def shown_groups(self) -> list[Shown]:
        return [shown(grouping, self.people, self.labelled) for grouping in self.groups]

    @property
    def outcome_groups(self) -> list[Pooled]:
        return [groups.outcomes for groups in self.shown_groups]

    def by_level(self, values: Array) -> Array:
        return np.bincount(self.level, values, minlength=len(self.scores))

    def curve(self, chosen: Array | bool = True) -> Curve:
        """For all cells, or for the chosen ones."""
        slot, size = (self.outcome + 1).astype(np.intp) * len(self.scores) + self.level, 3 * len(self.scores)
        weight, cost, squared = (
            np.bincount(slot, amount * chosen, size).reshape(3, -1)[::-1]
            for amount in (self.weight, self.cost, self.squared_cost)
        )
        curve = Curve(self.scores, self.tops, *weight, *cost[:2], *squared[:2], row_weight=self.row_weight)  # type: ignore[misc]
        return curve.where(weight.sum(axis=0) > 0)


def count(population: Population, folds: Array | None = None, merge: bool = True) -> Counts:
    """Ranked by the audited model's scores, or failing those its decisions. Rows in fold 0 are not counted.

    Without `merge`, each entry is a cell of its own, in the same order.
    """
    if folds is not None and not folds.all():
        population, folds = population.take(np.flatnonzero(folds)), folds[folds > 0]
    folds = np.ones(len(population), np.int8) if folds is None else folds
    scores, tops, level = _levels(population.outputs.get(AUDITED, ModelOutput()), len(population))
    decisions = {name: out.decisions == 1 for name, out in population.outputs.items() if out.decisions is not None}
    keys = [level, population.outcome, folds, *(flags.view(np.int8) for flags in decisions.values())]
    keys += [grouping.codes for kind in GROUPINGS for grouping in getattr(population, kind)]
    keys += [] if population.clusters is None else [_renumbered(population.clusters)]
    cell = combined(keys) if merge else np.arange(len(population))
    first = np.zeros(cell.max() + 1, np.intp)
    first[cell] = np.arange(len(cell))
    per_cell: dict[str, Any] = {name: np.bincount(cell, getattr(population, name)) for name in AMOUNTS}
    per_cell |= {kind: [grouping.take(first) for grouping in getattr(population, kind)] for kind in GROUPINGS}
    return Counts(
        scores=scores,
        tops=tops,
        level=level[first],
        outcome=population.outcome[first],
        fold=folds[first],
        decisions={name: flags[first] for name, flags in decisions.items()},
        clusters=None if population.clusters is None else population.clusters[first],
        clusters_are_people=population.clusters_are_people,
        **per_cell,
    )


def _levels(output: ModelOutput, entries: int) -> tuple[Array, Array, Array]:
    """A row that has a decision but no score joins the lowest level."""
    ranked = next((part for part in (output.scores, output.decisions) if part is not None), np.zeros(entries))
    known = ~np.isnan(ranked)
    ranked = np.where(known, ranked, ranked[known].min() if known.any() else 0)
    negated, level = np.unique(-ranked.astype(float), return_inverse=True)
    tops = -negated + 0.0
    if output.tops is not None:
        tops[level[known]] = output.tops[known]
    return -negated + 0.0, tops, level


def _renumbered(clusters: Array) -> Array:
    return np.asarray(np.unique(np.append(clusters, UNKNOWN), return_inverse=True)[1][:-1] - 1)
