"""Which rows train a model and which rows judge it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.counting.dealing import FOLDS, like_cards
from auditor.errors import InputError
from auditor.population.dataset import Dataset
from auditor.population.periods import HELD_OUT, period_starts
from auditor.population.population import rarer_class

FEWEST_OF_A_CLASS = 5


@dataclass(frozen=True)
class Folds:
    scheme: Literal["shuffled", "forward", "split"]
    of_row: Array  # from 1; 0 for rows that only ever train
    order: Array  # the rows in an order that does not depend on the file's
    period: Array | None = None  # with time: a fold trains on the periods before its own

    @property
    def count(self) -> int:
        return int(self.of_row.max())

    @property
    def holdout(self) -> int | None:
        """The fold that judges what the earlier ones chose, if there is one."""
        return self.count if self.scheme == "split" else None

    @property
    def judged(self) -> Array:
        return np.asarray(self.of_row == self.holdout if self.holdout else self.of_row > 0)

    def splits(self) -> Iterator[tuple[Array, Array]]:
        in_order = self.of_row[self.order]
        for fold in range(1, self.count + 1):
            tested = self.order[in_order == fold]
            if self.period is None:
                yield self.order[~np.isin(in_order, [fold, self.holdout or fold])], tested
            else:
                yield self.order[self.period[self.order] < self.period[tested[0]]], tested


def make_folds(data: Dataset) -> Folds:
    order, time = content_order(data), data.sample.time
    if data.training_rows:
        of_row = _dealt(data, order[order < data.training_rows])
        return Folds("split", np.where(of_row > 0, of_row, FOLDS + 1), order)
    if time is None:
        return Folds("shuffled", _dealt(data, order), order)
    earlier = data.sample.period != HELD_OUT
    if data.spec.test_from and len(np.unique(data.labels[~earlier])) < 2:
        raise InputError("The sample holds only one class from --test-from on. Choose an earlier point.")
    of_row = np.zeros(len(data), np.int8)
    of_row[earlier] = _periods(time.codes[earlier], data.labels[earlier])
    period = np.where(earlier, of_row, of_row.max() + 1)
    if of_row.max() == 1:  # a lone period would judge the threshold that it chose, so its rows are dealt out
        lone = np.random.default_rng(data.spec.seed).permutation(order[of_row[order] == 1])
        of_row[lone] = 1 + np.arange(len(lone)) % FOLDS
    of_row[~earlier] = of_row.max() + 1
    return Folds("split" if data.spec.test_from else "forward", of_row, order, period)


def content_order(data: Dataset) -> Array:
    """Sorting the file or renaming a group must not move a row to another fold."""
    subject = [data.subject_column.codes] if data.subject_column else []
    group_sizes = [grouping.sum()[grouping.codes] for grouping in data.sample.groups]
    return np.lexsort([data.sample.weight, *group_sizes, *subject, data.labels, data.model_inputs.pattern])


def _dealt(data: Dataset, order: Array) -> Array:
    """Clusters are shuffled, sorted by what they hold, and dealt round like cards: stratified, and never split."""
    _, first_seen, clusters = np.unique(data.fold_clusters[order], return_index=True, return_inverse=True)
    labels, of_row = data.labels[order], np.zeros(len(data), np.int8)
    positives, sizes = np.bincount(clusters, labels), np.bincount(clusters)
    _require_enough(labels, int(min((positives > 0).sum(), (positives < sizes).sum())))
    shuffled = np.random.default_rng(data.spec.seed).permutation(len(order))[first_seen]
    rare = positives if rarer_class(labels.mean()) else sizes - positives
    of_row[order] = like_cards(np.lexsort([shuffled, -sizes, -rare]))[clusters]
    return of_row


def _require_enough(labels: Array, independent: int) -> None:
    if independent >= FEWEST_OF_A_CLASS:
        return
    positives = int(labels.sum())
    rows, kind = min((positives, "positive"), (len(labels) - positives, "negative"))
    shared = (
        f", from only {words.counted(independent, 'person or distinct row', 'people or distinct rows')}"
        if independent < rows
        else ""
    )
    raise InputError(
        f"Too few {kind}s to train a model: {words.counted(rows, kind + ' row')}{shared}, and {FOLDS} folds need at "
        "least "
        f"{FEWEST_OF_A_CLASS}. Add rows, audit an existing model with --score, or run `auditor check`."
    )


def _periods(time: Array, labels: Array) -> Array:
    """Periods of about equal size, never splitting a moment. The first only trains, and holds both classes."""
    starts = period_starts(*np.unique(time, return_counts=True), FOLDS + 1)
    starts = np.array([s for s in starts if np.bincount(labels[time < s], minlength=2).min() >= FEWEST_OF_A_CLASS])
    if not len(starts) or len(np.unique(labels[time >= starts[0]])) < 2:
        raise InputError(
            f"Too few positives or negatives to train on the past: the first period needs {FEWEST_OF_A_CLASS} of each, "
            "and the later ones both classes. Use a longer history, a later --test-from, or no --time."
        )
    return np.searchsorted(starts, time, side="right")
