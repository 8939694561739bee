"""The rows that count, and what each has apart from its features."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from auditor.arrays import Array
from auditor.population.groups import Grouping
from auditor.population.people import People
from auditor.reading.column import Column

UNKNOWN = -1  # an outcome that is missing, or a row that belongs to no cluster
AUDITED = "audited"  # the name of the model output that the report is about
GROUPINGS = ("groups", "tails", "segments")


def rarer_class(positive_rate: float) -> int:
    return int(positive_rate <= 0.5)


@dataclass(frozen=True)
class ModelOutput:
    scores: Array | None = None  # higher always means more likely positive
    tops: Array | None = None  # where an engine binned them, `scores` is the bin's lowest and this its highest
    decisions: Array | None = None

    def take(self, chosen: Array) -> "ModelOutput":
        return ModelOutput(*(None if part is None else part[chosen] for part in vars(self).values()))


@dataclass(frozen=True)
class Population:
    """Each entry is one case, or with --count or from an engine, several that are alike. Amounts are their sums."""

    positions: Array  # in the source
    outcome: Array  # 1, 0 or UNKNOWN
    rows: Array
    weight: Array
    squared_weight: Array
    fourth_weight: Array  # the fourth power, which says how far the squares can be trusted
    cost: Array  # weight times the cost of an error, which is 1 where no column gives it; 0 without an outcome
    squared_cost: Array
    groups: list[Grouping]
    outputs: dict[str, ModelOutput]
    tails: list[Grouping] = field(default_factory=list)  # of the groups that are bands
    segments: list[Grouping] = field(default_factory=list)  # one, with --by
    time: Column | None = None
    period: Array | None = None
    clusters: Array | None = None  # entries that share a number are one person's, or copies
    clusters_are_people: bool = True  # and not places, such as branches

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def has_outcomes(self) -> bool:
        return bool((self.outcome != UNKNOWN).any())

    @cached_property
    def audited(self) -> Array:
        """The entries that have an outcome; or where none has, all. The others count only in selection rates."""
        return np.flatnonzero(self.outcome != UNKNOWN) if self.has_outcomes else np.arange(len(self))

    def people(self, rows: Array | None = None) -> People:
        return People.of(self.rows if rows is None else rows, self.clusters if self.clusters_are_people else None)

    def by_class(self, amount: Array) -> Array:
        """The total for the negatives, and for the positives."""
        return np.bincount(self.outcome + 1, amount, 3)[1:]

    @property
    def positive_rate(self) -> float:
        weights = self.by_class(self.weight)
        return float(weights[1] / weights.sum())

    def take(self, chosen: Array) -> "Population":
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {id(part): part for part in parts.values() if isinstance(part, np.ndarray)}  # some fields share one
        arrays = {key: part[chosen] for key, part in arrays.items()}
        taken: dict[str, Any] = {name: arrays[id(part)] for name, part in parts.items() if id(part) in arrays}
        taken |= {kind: [grouping.take(chosen) for grouping in getattr(self, kind)] for kind in GROUPINGS}
        return replace(
            self,
            **taken,
            outputs={name: output.take(chosen) for name, output in self.outputs.items()},
            time=self.time and replace(self.time.take(chosen), cases=None),
        )

    def scaled(self, rows: Array | float = 1.0, weight: Array | float = 1.0) -> "Population":
        """As if each entry had that many times the cases, and each case that many times the weight."""
        return replace(
            self,
            rows=self.rows * rows,
            weight=self.weight * rows * weight,
            cost=self.cost * rows * weight,
            squared_weight=self.squared_weight * rows * weight**2,
            fourth_weight=self.fourth_weight * rows * weight**4,
            squared_cost=self.squared_cost * rows * weight**2,
        )
