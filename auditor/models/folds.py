"""Which rows train a model and which rows judge it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.dataset import Dataset
from auditor.reading import dates
from auditor.reading.column import Column
from auditor.spec import Spec

FOLDS = 5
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
            trains = in_order != fold if self.period is None else self.period[self.order] < self.period[tested[0]]
            yield self.order[trains], tested


def make_folds(data: Dataset) -> Folds:
    order, time = _content_order(data), data.cases.time
    if time is None:
        return Folds("shuffled", _dealt(data, order), order)
    earlier = time.numbers < split_moment(data.spec, time)
    of_row = np.zeros(len(data), np.int8)
    if data.spec.test_from:
        for rows, side in ((earlier, "before"), (~earlier, "from")):
            if len(np.unique(data.labels[rows])) < 2:
                raise InputError(
                    f"The rows {side} --test-from {data.spec.test_from} do not hold both classes. "
                    f"{words.quoted(time.name)} runs from {time.spell(0)} to {time.spell(-1)}: choose a point between."
                )
    of_row[earlier] = _periods(time.codes[earlier], data.labels[earlier], trains=not data.spec.supplied)
    period = np.where(earlier, of_row, of_row.max() + 1)
    if of_row.max() == 1:  # a lone period would judge the threshold that it chose, so its rows are dealt out
        lone = np.random.default_rng(data.spec.seed).permutation(order[of_row[order] == 1])
        of_row[lone] = 1 + np.arange(len(lone)) % FOLDS
    of_row[~earlier] = of_row.max() + 1
    return Folds("split" if data.spec.test_from else "forward", of_row, order, period)


def split_moment(spec: Spec, time: Column) -> float:
    """--test-from on the time column's scale; infinity without it."""
    if not spec.test_from:
        return np.inf
    text = spec.test_from.strip()
    if time.kind == "date":
        spelled = pa.array([f"{text}-01-01" if text.isdigit() else text])
        proved, doubtful = dates.order_used(spelled)
        dayfirst = spec.dayfirst if proved is None else proved
        moment = dates.parse_dates(spelled, bool(dayfirst))[0]
        if np.isnan(moment) or (doubtful and dayfirst is None):
            raise InputError(f"--test-from {words.quoted(text)} is not a clear date. Write it as year-month-day.")
        return float(moment)
    try:
        return float(text)
    except ValueError:
        raise InputError(
            f"{words.quoted(time.name)} holds numbers, so --test-from must be one, such as "
            f"{time.spell(len(time.values) * 4 // 5)}."
        ) from None


def _content_order(data: Dataset) -> Array:
    """Sorting the file, renaming a group or rescaling a score must not move a row to another fold."""
    cases = data.cases
    content = [key for key in (cases.scores, cases.decisions) if key is not None] or [data.matches.pattern]
    subject = [data.subject_column.codes] if data.subject_column else []
    group_sizes = [grouping.sum()[grouping.codes] for grouping in cases.groups]
    return np.lexsort([*group_sizes, *subject, data.labels, *content])


def _dealt(data: Dataset, order: Array) -> Array:
    """Units are shuffled, sorted by what they hold, and dealt round like cards: stratified, and never split."""
    units = data.clusters if data.spec.supplied else data.fold_clusters
    if units is None:
        units = np.arange(len(data))
    _, first_seen = np.unique(units[order], return_index=True)
    positives, sizes = np.bincount(units, data.labels), np.bincount(units)
    if not data.spec.supplied:
        _require_enough(data, int(min((positives > 0).sum(), (positives < sizes).sum())))
    shuffled = np.random.default_rng(data.spec.seed).permutation(len(data))[first_seen]
    rare = positives if data.labels.mean() <= 0.5 else sizes - positives
    turn = np.empty(len(sizes), np.int64)
    turn[np.lexsort([shuffled, -sizes, -rare])] = np.arange(len(sizes))
    lap, seat = np.divmod(turn, FOLDS)
    return np.asarray(1 + np.where(lap % 2, FOLDS - 1 - seat, seat), np.int8)[units]


def _require_enough(data: Dataset, independent: int) -> None:
    if independent >= FEWEST_OF_A_CLASS:
        return
    positives = int(data.labels.sum())
    rows, kind = min((positives, "positive"), (len(data) - positives, "negative"))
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


def _periods(time: Array, labels: Array, trains: bool) -> Array:
    """Periods of about equal size, never splitting a moment. The first only trains, and holds both classes."""
    periods = FOLDS + trains
    starts = np.unique(np.sort(time)[np.arange(1, periods) * len(time) // periods])
    starts = starts[starts > time.min()]
    if not trains:
        return 1 + np.searchsorted(starts, time, side="right")
    starts = np.array([s for s in starts if np.bincount(labels[time < s], minlength=2).min() >= FEWEST_OF_A_CLASS])
    if not len(starts) or len(np.unique(labels[time >= starts[0]])) < 2:
        raise InputError(
            f"Too few positives or negatives to train on the past: the first period needs {FEWEST_OF_A_CLASS} of each, "
            "and the later ones both classes. Use a longer history, a later --test-from, or no --time."
        )
    return np.searchsorted(starts, time, side="right")
