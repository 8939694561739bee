"""The audited rows, typed, with each column in its role."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from auditor.arrays import Array
from auditor.population.copies import Matches, find_matches, join_sets
from auditor.population.groups import Grouping
from auditor.population.leaks import Leak
from auditor.population.proxies import find_proxies
from auditor.population.target import Target
from auditor.reading.column import Column
from auditor.results.groups import Proxy
from auditor.spec import Spec

# For each group column and group: the rows that were left out, and all rows.
ByGroup = dict[str, dict[str, tuple[int, int]]]


@dataclass(frozen=True)
class Cases:
    """What is judged about each row, apart from its features."""

    row_numbers: Array  # 1 is the source's first data row
    labels: Array | None
    groups: list[Grouping]
    scores: Array | None = None  # higher always means more likely positive
    decisions: Array | None = None
    miss_costs: Array | None = None
    alarm_costs: Array | None = None
    time: Column | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)


@dataclass(frozen=True)
class SourceSummary:
    """What was read, counted over the whole source."""

    name: str
    sha256: str
    size_bytes: int | None
    rows_audited: int
    positives: int | None
    rows_left_out: dict[str, int]
    unlabelled: ByGroup
    unscored: ByGroup
    notes: list[str]
    loader: str | None = None


@dataclass(frozen=True)
class Dataset:
    spec: Spec  # with every column spelled as in the file
    summary: SourceSummary
    target: Target | None
    cases: Cases
    columns: list[Column]
    left_out: dict[str, str]
    subject_column: Column | None = None
    leaks: dict[str, Leak] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def is_sample(self) -> bool:
        return len(self) < self.summary.rows_audited

    @property
    def labels(self) -> Array:
        assert self.cases.labels is not None, "only an audit with a target asks for labels"
        return self.cases.labels

    @cached_property
    def features(self) -> list[Column]:
        return [c for c in self.columns if c.name not in self.left_out and c.name != self.spec.target]

    @cached_property
    def pooled_groups(self) -> list[Grouping]:
        return [grouping.pooled() for grouping in self.cases.groups]

    def columns_left_out(self, *reasons: str) -> list[Column]:
        return [column for column in self.columns if self.left_out.get(column.name) in reasons]

    @cached_property
    def matches(self) -> Matches:
        """Rows that the model cannot tell apart."""
        return find_matches(self.features + self.columns_left_out("score", "prediction"), len(self))

    @cached_property
    def near_duplicates(self) -> Array | None:
        """Rows that repeat others in all but their measurements. Where most do, each set is one person's."""
        steady = [column for column in self.features if 2 * len(column.values) <= len(self)]
        if self.subject_column is not None or len(steady) in (0, len(self.features)):
            return None
        matches = find_matches(steady, len(self))
        sets = matches.sets(matches.copied())
        return sets if (sets >= 0).mean() > 0.8 else None

    @cached_property
    def clusters(self) -> Array | None:
        """Rows that count as one in an interval: one subject's, and copies. None if rows stand alone."""
        if self.near_duplicates is not None:
            return join_sets(len(self), self.near_duplicates)
        copies = self.matches.sets(self.matches.copied())
        if self.subject_column is None:
            return join_sets(len(self), copies) if (copies >= 0).mean() > 0.02 else None
        subjects = np.where(self.subject_column.absent, -1, self.subject_column.codes)
        alone, joined = join_sets(len(self), subjects), join_sets(len(self), subjects, copies)
        chained = np.bincount(joined).max() > max(np.bincount(alone).max(), 0.05 * len(self))
        return alone if chained else joined

    @cached_property
    def fold_clusters(self) -> Array:
        """Rows that must share a fold."""
        if (self.subject_column is not None or self.near_duplicates is not None) and self.clusters is not None:
            return self.clusters
        return join_sets(len(self), self.matches.sets(self.matches.kept_together()))

    @cached_property
    def independent_rows(self) -> Array:
        """Marks one row of each unit, chosen at random."""
        if self.clusters is None:
            return np.ones(len(self), bool)
        shuffled = np.random.default_rng(self.spec.seed).permutation(len(self))
        chosen = np.zeros(len(self), bool)
        chosen[shuffled[np.unique(self.clusters[shuffled], return_index=True)[1]]] = True
        return chosen

    @cached_property
    def proxies(self) -> dict[str, list[Proxy]]:
        """By group column."""
        rows = np.random.default_rng(self.spec.seed).permutation(np.flatnonzero(self.independent_rows))
        return {grouping.attribute: find_proxies(self.features, grouping, rows) for grouping in self.pooled_groups}
