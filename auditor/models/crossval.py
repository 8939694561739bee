"""Every strategy on every fold, spread over the cores."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import ThreadpoolController

from auditor.arrays import Array
from auditor.models.encode import MOST_CATEGORIES
from auditor.models.fold_model import Fold
from auditor.models.folds import Folds
from auditor.models.importance import permutation_importance
from auditor.models.learners import Learner
from auditor.models.strategies import PLAIN, Strategy
from auditor.models.trained import NotApplicable
from auditor.population.dataset import Dataset
from auditor.results.basics import Unworded

COMPARISON_ROWS = 16_000
_ABOUT_THE_CODE = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)


@dataclass
class Run:
    """One strategy's out-of-fold scores, or the reason why it has none."""

    strategy: Strategy
    on_sample: bool
    scores: Array
    refusal: Unworded | None = None
    importance: dict[str, float] = field(default_factory=dict)


@dataclass
class Trainer:
    data: Dataset
    folds: Folds
    learner: Learner
    error_costs: Array
    on_progress: Callable[[float], None]
    tunes: bool = True  # otherwise only the rows that judge are scored
    warned: set[str] = field(default_factory=set)

    def sample_rows(self, strategies: list[Strategy]) -> int | None:
        """The training rows that all strategies get, where neighbour searches on the whole would take too long."""
        if len(strategies) < 2 or not any(strategy.searches_neighbours for strategy in strategies):
            return None
        width = sum(1 if c.is_ordered or len(c.values) > MOST_CATEGORIES else len(c.values) for c in self.data.features)
        rows = int(round(max(4_000, COMPARISON_ROWS * min(1, (200 / width) ** 0.5)), -2))
        return rows if max(len(train) for train, _ in self.folds.splits()) > 1.05 * rows else None

    def run(self, on_whole: list[Strategy], on_sample: list[Strategy]) -> list[Run]:
        asked = [(strategy, False) for strategy in on_whole] + [(strategy, True) for strategy in on_sample]
        runs = [Run(strategy, sampled, np.full(len(self.data), np.nan)) for strategy, sampled in asked]
        sample, cores = self.sample_rows(on_sample), self.data.spec.cores
        splits = [split for split in self.folds.splits() if self.tunes or self.folds.judged[split[1][0]]]
        self.learner.load()
        libraries = ThreadpoolController()

        def prepare(at: int) -> tuple[Fold, Fold]:
            whole = Fold.prepare(self.data, self.learner, splits[at], self.error_costs)
            return whole, whole.with_rows(sample) if sample else whole

        def fit(run: Run, prepared: Future[tuple[Fold, Fold]], is_last: bool, threads: int) -> Unworded | None:
            fold = prepared.result()[run.on_sample]
            try:
                score = fold.fit(run.strategy, threads).score
            except NotApplicable as refusal:
                return refusal.reason
            run.scores[fold.test_rows] = _rounded(
                score(fold.train.layout.blanked(fold.test_inputs, run.strategy.without)), len(self.data)
            )
            if is_last and self.tunes and run.strategy is PLAIN and not run.on_sample:
                run.importance = permutation_importance(fold, score)
            return None

        # One thread inside each library keeps sums in one order, so that --jobs cannot change a figure.
        pool = ThreadPoolExecutor(cores, initializer=lambda: libraries.limit(limits=1, user_api="openmp"))
        with libraries.limit(limits=1), warnings.catch_warnings(record=True, action="always") as caught:
            try:
                tasks: dict[Future[Unworded | None], Run] = {}
                upcoming = pool.submit(prepare, len(splits) - 1)
                for at in reversed(range(len(splits))):  # largest first, when folds run forward
                    current, upcoming = upcoming, pool.submit(prepare, at - 1) if at else upcoming
                    for run in runs:
                        threads = _threads(len(tasks), len(runs) * len(splits), cores)
                        tasks[pool.submit(fit, run, current, at == len(splits) - 1, threads)] = run
                for done, task in enumerate(as_completed(tasks), start=1):
                    task.result()
                    self.on_progress(done / len(tasks))
            finally:
                pool.shutdown(cancel_futures=True)
        for task, run in tasks.items():
            run.refusal = run.refusal or task.result()
        self.warned |= {w.category.__name__ for w in caught if not issubclass(w.category, _ABOUT_THE_CODE)}
        return runs


def _threads(task: int, tasks: int, cores: int) -> int:
    """One each, but those of the last round share the cores that would be idle."""
    left_over = tasks % cores
    return cores // left_over if task >= tasks - left_over else 1


def _rounded(scores: Array, rows: int) -> Array:
    """Nine decimals survive any CSV reader. With many rows, fewer digits keep the count tables small."""
    if rows > 50_000:
        unit = 10.0 ** (np.floor(np.log10(np.maximum(np.minimum(scores, 1 - scores), 1e-9))) - 3)
        scores = np.round(scores / unit) * unit
    return np.asarray(scores.round(9))
