"""The whole population, and the rows with all their columns that checks and training look at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from auditor.arrays import Array
from auditor.population.by_column import Found, Item, for_each
from auditor.population.calendar import Calendar
from auditor.population.copies import MANY_COPIES, Matches, find_matches, join_sets
from auditor.population.people import People
from auditor.population.pooling import Pooled, pooled
from auditor.population.population import UNKNOWN, ModelOutput, Population
from auditor.population.proxies import find_proxies
from auditor.population.roles import reason_to_leave_out
from auditor.population.target import Target
from auditor.population.weight_columns import WeightKind
from auditor.reading.column import Column
from auditor.reading.column_type import ColumnType
from auditor.reading.header import name_key
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.data import CheckedRule, Exclusion, GroupFlow, Reason
from auditor.results.facts.data import Leak
from auditor.results.groups import Protected, Proxy
from auditor.spec import Spec

# The columns in which rows may match: all; all but the row numbers; all that describe a case; those that a model
# reads or gives; and its features but for the finest measurements.
Alike = Literal["all", "renumbered", "described", "inputs", "steady"]
_MOST_ROWS_REPEAT = 0.8


def people_in(column: Column | None) -> Array | None:
    return None if column is None else np.where(column.absent, UNKNOWN, column.codes)


@dataclass(frozen=True)
class SourceSummary:
    """What was read, counted over the whole source."""

    name: str
    sha256: str
    size_bytes: int | None
    lines: int  # with --count, the audited rows that stand for the cases
    rows_audited: int
    positives: int | None
    rows_left_out: dict[Reason, int]
    exclusions: list[Exclusion]
    empty_rows: int
    empty_columns: int
    notes: list[str]


class CohortRows(NamedTuple):
    """For drift, which shows first in the rows that have no outcome yet: the sample, and such rows too."""

    columns: list[Column]
    time: Column | None
    weights: Array  # a row of weights, and one of their squares
    labelled: Array
    rows: Array  # over 1 only with --count


@dataclass(frozen=True)
class Dataset:
    spec: Spec  # with every column spelled as in the file
    summary: SourceSummary
    target: Target | None  # None where no row has an outcome
    flagged_values: list[str]  # and then, the decisions that count as flagged
    population: Population
    sample: Population  # one entry a case: all that are audited if they fit, and otherwise a random part
    weights: Array | None  # the sample's, unless they are all alike
    columns: list[Column]  # for the sample
    types: dict[str, ColumnType]
    left_out: dict[str, str]
    subject_column: Column | None
    leaks: dict[str, Leak]
    unused_weights: dict[str, WeightKind]
    protected: dict[str, Protected]
    # Rows grouped by the protected columns that nobody named. A sample, where a model is trained on one or an engine
    # would have too many sets to count.
    screened: Population | None = None
    calendar: Calendar | None = None
    with_unlabelled: CohortRows | None = None  # see `cohort`
    rows_each: Array | None = None  # with --per-id: how many rows each case of the sample had
    rivals: dict[str, ModelOutput] = field(default_factory=dict)  # for the sample
    train: "Dataset | None" = None  # the rows of --train, with the model's output if it has any there
    training_rows: int = 0  # where those lead the sample, for a reference model to learn from
    flow: list[GroupFlow] = field(default_factory=list)
    expectations: list[CheckedRule] = field(default_factory=list)
    engine_matches: dict[Alike, Matches] = field(default_factory=dict)
    # By a column's `id`: the column, which keeps that from being reused, and what `shared_columns` made of it.
    joined: dict[int, tuple[Column, Column]] = field(default_factory=dict, init=False, repr=False)
    _sample_matches: dict[tuple[str, ...], Matches] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.sample)

    @property
    def is_sample(self) -> bool:
        return len(self) < self.summary.rows_audited

    @property
    def labels(self) -> Array:
        assert self.target, "only an audit with outcomes asks for labels"
        return self.sample.outcome

    @cached_property
    def features(self) -> list[Column]:
        return [c for c in self.columns if c.name not in self.left_out and c.name != self.spec.target]

    @cached_property
    def people(self) -> People:
        return replace(self.sample, clusters=self.clusters).people()

    @cached_property
    def private_columns(self) -> set[str]:
        """Those of which a report shows no value: identifiers and free text, whatever role they were given."""
        personal = ("identifier", "free_text")
        unjudged = [c for c in self.columns if c.name in (*self.spec.keep, *self.leaks, *self.spec.groups)]
        found = [c for c in unjudged if reason_to_leave_out(c, None, 1) in personal]
        return {c.name for c in found + self.columns_left_out(*personal, "ignored")} | {*filter(None, [self.spec.id])}

    def may_name(self, column: Column) -> Array:
        """Which of its values enough people share."""
        return np.asarray(self.people.by(column.codes, len(column.values)) >= SMALLEST_SHOWN)

    @cached_property
    def pooled_groups(self) -> list[Pooled]:
        return [pooled(grouping, self.people) for grouping in self.sample.groups]

    @cached_property
    def describing(self) -> list[Column]:
        """The features and the groups. A date always moves on, so it is not among them."""
        others = self.columns_left_out("group")
        return [column for column in self.features + others if column.kind != "date"]

    @cached_property
    def cohort(self) -> CohortRows:
        rows = self.sample
        weights = np.array([rows.weight, rows.squared_weight])
        return self.with_unlabelled or CohortRows(
            self.describing, rows.time, weights, rows.outcome != UNKNOWN, rows.rows
        )

    @cached_property
    def design_effect(self) -> float:
        """At its worst, where a person's rows are all alike."""
        sizes = np.bincount(self.clusters[self.clusters >= 0]) if self.clusters is not None else np.zeros(0)
        return 1 + float((sizes * (sizes - 1)).sum()) / len(self)

    def for_each(self, work: Callable[[Item], Found], columns: Iterable[Item]) -> list[Found]:
        return for_each(work, columns, len(self), self.spec.cores)

    def column(self, name: str) -> Column | None:
        return self._by_key.get(name_key(name))

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {name_key(column.name): column for column in reversed(self.columns)}

    def columns_left_out(self, *reasons: str) -> list[Column]:
        return [column for column in self.columns if self.left_out.get(column.name) in reasons]

    def share(self, rows: Array) -> float:
        """Of the sample, by weight."""
        return float(np.average(rows, weights=self.weights))

    @cached_property
    def row_numbers(self) -> list[str]:
        return [c.name for c in self.columns_left_out("identifier") if len(c.values) >= 0.9 * c.present]

    @cached_property
    def alike_in(self) -> dict[Alike, list[Column]]:
        """The sets of columns in which a match means something here."""
        steady = [column for column in self.features if 2 * len(column.values) <= len(self)]
        sets: dict[Alike, tuple[list[Column], object]] = {
            "renumbered": ([c for c in self.columns if c.name not in self.row_numbers], self.row_numbers),
            "described": (self.features + self.columns_left_out("group", "time", "ignored"), self.target),
            "inputs": (self.features + self.columns_left_out("score", "prediction"), True),
            "steady": (steady, self.subject_column is None and len(steady) < len(self.features)),
        }
        # With --count the user has said that like cases are several, so only a repeated line can be a copy.
        meant = (
            {} if self.spec.count else {name: columns for name, (columns, means) in sets.items() if columns and means}
        )
        return {"all": self.columns, **meant}

    def matches(self, alike: Alike) -> Matches | None:
        """Over all rows, unless the sample rules copies out. None where such a match means nothing."""
        if alike not in self.alike_in:
            return None
        if self.spec.count and alike not in self.engine_matches:
            lines = np.unique(self.sample.positions, return_index=True)[1]
            return find_matches([column.take(lines) for column in self.columns], self.sample.outcome[lines])
        return self.engine_matches.get(alike) or self.sample_matches(self.alike_in[alike])

    def counts_every_row(self, alike: Alike) -> bool:
        return self.engine_matches[alike].is_exact if alike in self.engine_matches else not self.is_sample

    def sample_matches(self, columns: list[Column]) -> Matches:
        if (key := tuple(column.name for column in columns)) not in self._sample_matches:
            self._sample_matches[key] = find_matches(columns, self.sample.outcome)
        return self._sample_matches[key]

    @cached_property
    def clustered_by(self) -> Alike | Literal["person"] | None:
        """What makes rows count as one: a person, or being so often copies, or alike in all but their measurements."""
        person = self.subject_column
        if person is not None and person.counts[~person.placeholders].max(initial=0) > 1:
            return "person"
        if (steady := self.matches("steady")) and steady.copied_share > _MOST_ROWS_REPEAT:
            return "steady"
        if (inputs := self.matches("inputs")) and inputs.copied_share > MANY_COPIES:
            return "inputs"
        return None if person is None else "person"

    @cached_property
    def clusters(self) -> Array | None:
        """For the sample: rows that count as one in an interval, or UNKNOWN. None if all rows stand alone."""
        if self.clustered_by is None:
            return self.sample.clusters
        if self.clustered_by == "person":
            return people_in(self.subject_column)
        matches = self.sample_matches(self.alike_in[self.clustered_by])
        return matches.sets(matches.copied() | (matches.size == 1))

    @cached_property
    def model_inputs(self) -> Matches:
        """The rows of the sample that a reference model cannot tell apart."""
        return self.sample_matches(self.features)

    @cached_property
    def fold_clusters(self) -> Array:
        """Rows that must share a fold."""
        inputs = self.model_inputs
        if self.clustered_by not in ("person", "steady") or self.clusters is None:
            return join_sets(len(self), inputs.sets(inputs.kept_together()))
        alone = join_sets(len(self), self.clusters)
        joined = join_sets(len(self), self.clusters, inputs.sets(inputs.copied()))
        chained = np.bincount(joined).max() > max(np.bincount(alone).max(), 0.05 * len(self))
        return alone if chained else joined

    @cached_property
    def independent_rows(self) -> Array:
        """Marks one row of each cluster, chosen at random."""
        if self.clusters is None:
            return np.ones(len(self), bool)
        shuffled = np.random.default_rng(self.spec.seed).permutation(len(self))
        chosen: Array = self.clusters == UNKNOWN
        chosen[shuffled[np.unique(self.clusters[shuffled], return_index=True)[1]]] = True
        return chosen

    @cached_property
    def proxies(self) -> dict[str, list[Proxy]]:
        """By group column."""
        rows = np.random.default_rng(self.spec.seed).permutation(np.flatnonzero(self.independent_rows))
        return {g.attribute: find_proxies(self.features, g, rows, self.weights) for g in self.pooled_groups}
