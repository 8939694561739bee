"""One set of scores under one rule: its threshold, and its decisions on rows that did not choose it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.curve import Curve
from auditor.metrics.thresholds import LOWEST_COST, ThresholdRule, threshold_at


@dataclass(frozen=True)
class ThresholdedScores:
    counts: Counts
    rule: ThresholdRule
    holdout: int | None = None
    probabilities: bool = True
    # The user's scores on their own scale are `sign` times ours, in which higher is always more positive.
    sign: int = 1
    # A reference model's threshold may move by a few rows to become a short number. A supplied
    # score's may not: its decisions would then depend on its scale.
    round_threshold: bool = False

    def under(self, rule: ThresholdRule) -> "ThresholdedScores":
        other = replace(self, rule=rule)
        other.__dict__.update(tuning=self.tuning, judged=self.judged, curve=self.curve, _other_folds=self._other_folds)
        return other

    def as_stated(self, threshold: float | None) -> float | None:
        """On the user's own scale."""
        return None if threshold is None else self.sign * threshold + 0.0

    @cached_property
    def tuning(self) -> Counts:
        """The rows that choose threshold and strategy."""
        return self.counts.where(self.counts.fold != self.holdout) if self.holdout else self.counts

    @cached_property
    def judged(self) -> Counts:
        """The rows that all figures are about."""
        return self.counts.where(self.counts.fold == self.holdout) if self.holdout else self.counts

    @cached_property
    def curve(self) -> Curve:
        return self.tuning.curve()

    @cached_property
    def threshold(self) -> float | None:
        if self.round_threshold and self.rule == LOWEST_COST:
            cut, cost = self.rule.cut(self.curve), self.curve.cost
            slack = min(cut, len(cost) - 1 - cut) // 100
            rounded = threshold_at(self.curve, cut, slack)
            if cost[(self.curve.scores >= rounded).sum()] <= 1.005 * cost[cut]:
                return rounded
        return self.rule.threshold(self.curve)

    @property
    def flagged(self) -> Array:
        return self.judged.flagged_at(self.threshold)

    @cached_property
    def _other_folds(self) -> dict[int, tuple[Array, Curve]]:
        """Each tuning fold's cells, with the curve of the rest. A lone fold has only itself."""
        folds = {int(fold): self.tuning.fold == fold for fold in np.flatnonzero(np.bincount(self.tuning.fold))}
        return {
            fold: (inside, self.tuning.curve(~inside) if len(folds) > 1 else self.curve)
            for fold, inside in folds.items()
        }

    @cached_property
    def fold_thresholds(self) -> dict[int, float | None]:
        """For each tuning fold, the threshold that the other folds choose."""
        return {fold: self.rule.threshold(others) for fold, (_, others) in self._other_folds.items()}

    @cached_property
    def cross_fitted(self) -> Array:
        flagged = np.zeros(len(self.tuning), bool)
        for fold, (inside, _) in self._other_folds.items():
            flagged |= inside & self.tuning.flagged_at(self.fold_thresholds[fold])
        return flagged

    @property
    def flagged_unseen(self) -> Array:
        """Decisions on the judged rows, each at a threshold that was chosen without it."""
        return self.flagged if self.holdout else self.cross_fitted

    @cached_property
    def fold_costs(self) -> Array:
        wrong = self.tuning.cost * (self.cross_fitted != self.tuning.positive)
        return np.array([wrong[inside].sum() for inside, _ in self._other_folds.values()])
