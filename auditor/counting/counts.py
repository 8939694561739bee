"""The count table that every curve, cost, rate and interval is computed from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from auditor.arrays import Array, combined
from auditor.counting.amounts import AMOUNTS, each_amount, shared_amounts
from auditor.counting.curve import Curve
from auditor.population.groups import Grouping
from auditor.population.people import People
from auditor.population.pooling import Pooled, Shown, shown
from auditor.population.population import AUDITED, GROUPINGS, UNKNOWN, ModelOutput, Population

_Figure = TypeVar("_Figure")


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
    mean_scores: Array | None = None  # where cells of several scores were merged

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def amounts(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in AMOUNTS}

    def once(self, figure: Callable[["Counts"], _Figure]) -> _Figure:
        """For a figure that is slow to compute, and that several analyses ask for."""
        known: dict[object, _Figure] = self.__dict__.setdefault("_known", {})
        if figure not in known:
            known[figure] = figure(self)
        return known[figure]

    def ungrouped(self) -> "Counts":
        """Parts of these are quicker to take."""
        return replace(self, groups=[], tails=[], segments=[])

    def where(self, chosen: Array) -> "Counts":
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        per_cell = ("level", "outcome", "fold", "clusters", "mean_scores")
        taken = each_amount(self.amounts, lambda amount: amount[chosen])
        taken |= {name: getattr(self, name)[chosen] for name in per_cell if getattr(self, name) is not None}
        decisions = {name: flags[chosen] for name, flags in self.decisions.items()}
        taken |= {kind: [grouping.take(chosen) for grouping in getattr(self, kind)] for kind in GROUPINGS}
        return replace(self, decisions=decisions, **taken)

    def compacted(self) -> "Counts":
        """Without the levels that no cell has, which makes a small part quick to rank."""
        used, level = _distinct(self.level)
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
        return self.weight if self.labelled.all() else np.asarray(self.weight * self.labelled)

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
        return self.rows if self.expansion == (1, 1) else np.asarray(self.rows * np.array(self.expansion)[self.outcome])

    @cached_property
    def positive_rate(self) -> float:
        return float(self.positives.sum() / self.labelled_weight.sum())

    @cached_property
    def score(self) -> Array:
        return np.asarray(self.scores[self.level])

    @cached_property
    def typical_score(self) -> Array:
        """The same as `score`, but in the middle of a bin."""
        if self.mean_scores is not None:
            return self.mean_scores
        return self.score if self.tops is self.scores else np.asarray((self.scores / 2 + self.tops / 2)[self.level])

    @cached_property
    def cluster_codes(self) -> Array:
        """From 0, or UNKNOWN for rows that stand alone."""
        return np.full(len(self), UNKNOWN, np.int8) if self.clusters is None else _renumbered(self.clusters)

    @cached_property
    def people(self) -> People:
        return People.of(self.rows, self.clusters if self.clusters_are_people else None)

    @cached_property
    def shown_groups(self) -> list[Shown]:
        return [self.as_shown(grouping) for grouping in self.groups]

    def as_shown(self, grouping: Grouping) -> Shown:
        """Where nobody repeats, each group's rows with and without an outcome are all that pooling goes by."""
        if self.people.person is not None:
            return recoded(
                shown(grouping, self.people, self.labelled), lambda codes: _narrow(codes, len(grouping.names))
            )
        slot = 2 * grouping.codes.astype(np.intp) + self.labelled
        used = np.flatnonzero(np.bincount(slot))
        (group, is_labelled), people = np.divmod(used, 2), People(np.bincount(slot, self.rows)[used])

        def for_each_cell(codes: Array) -> Array:
            if np.array_equal(codes, group):
                return grouping.codes
            place = np.zeros(len(grouping.names), np.intp)
            place[group] = codes
            return np.asarray(_narrow(place, len(place))[grouping.codes])

        return recoded(shown(replace(grouping, codes=group), people, is_labelled == 1), for_each_cell)

    @property
    def outcome_groups(self) -> list[Pooled]:
        return [groups.outcomes for groups in self.shown_groups]

    def by_level(self, values: Array) -> Array:
        return np.bincount(self.level, values, minlength=len(self.scores))

    def curve(self, chosen: Array | None = None) -> Curve:
        """For all cells, or for the chosen ones."""
        return self.once(_curve) if chosen is None else _curve(self.ungrouped().where(chosen), self.row_weight)


def _curve(counts: Counts, row_weight: float | None = None) -> Curve:
    used, level = _distinct(counts.level)
    slot, kinds = (1 - counts.outcome).astype(np.intp) * len(used) + level, 2 if counts.labelled.all() else 3
    amounts = {name: getattr(counts, name) for name in ("weight", "cost", "squared_cost")}
    weight, cost, squared = each_amount(
        amounts, lambda amount: np.bincount(slot, amount, kinds * len(used)).reshape(kinds, -1)
    ).values()
    scores = counts.scores[used] if len(used) < len(counts.scores) else counts.scores
    tops = scores if counts.tops is counts.scores else counts.tops[used]
    unknown = weight[2] if kinds > 2 else np.zeros(len(used))
    curve = Curve(scores, tops, *weight[:2], unknown, *cost[:2], *squared[:2], row_weight or counts.row_weight)  # type: ignore[call-arg]
    return curve if (held := weight.any(axis=0)).all() else curve.where(held)


def _distinct(level: Array) -> tuple[Array, Array]:
    """The levels that occur, and each cell's place among them. Counted cells are in order, which saves a sort."""
    steps = np.diff(level, prepend=-1)
    if steps.min(initial=0) < 0:
        return np.unique(level, return_inverse=True)
    return level[steps > 0], np.cumsum(steps > 0) - 1


def _narrow(codes: Array, groups: int) -> Array:
    """In a type that has just enough room, as twelve columns of codes would outweigh all else."""
    return codes.astype(np.min_scalar_type(-2 - groups), copy=False)


def recoded(groups: Shown, change: Callable[[Array], Array]) -> Shown:
    """The same groups, for other cells."""
    decisions, outcomes = groups
    changed = replace(decisions, codes=change(decisions.codes))
    return Shown(changed, changed if outcomes is decisions else replace(outcomes, codes=change(outcomes.codes)))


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
    first: Array | slice = slice(None)
    per_cell = each_amount(shared_amounts(population), lambda amount: amount.astype(float, copy=False))
    if merge:
        cell = combined(keys)
        first = np.zeros(cell.max() + 1, np.intp)
        first[cell] = np.arange(len(cell))
        per_cell = each_amount(per_cell, lambda amount: np.bincount(cell, amount))
    for kind in GROUPINGS:
        per_cell[kind] = [
            Grouping(g.columns, g.names, _narrow(g.codes, len(g.names))[first]) for g in getattr(population, kind)
        ]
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
    scores = tops = -negated + 0.0
    if output.tops is not None:
        tops = scores.copy()
        tops[level[known]] = output.tops[known]
    return scores, tops, level


def _renumbered(clusters: Array) -> Array:
    return combined([np.append(clusters, UNKNOWN)])[:-1] - 1
