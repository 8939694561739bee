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
        other.__dict__.update(tuning=self.tuning, judged=self.judged)
        return other

    def under_each(self, rules: list[ThresholdRule]) -> list["ThresholdedScores"]:
        """Each fold's curve is too large to keep, so all the rules choose on it at once."""
        others = [self.under(rule) for rule in rules]
        for other, thresholds in zip(others, self._chosen_without_each_fold(rules), strict=True):
            other.__dict__["fold_thresholds"] = thresholds
        return others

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

    @property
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
    def _folds(self) -> list[int]:
        return [int(fold) for fold in np.flatnonzero(np.bincount(self.tuning.fold))]

    def _chosen_without_each_fold(self, rules: list[ThresholdRule]) -> list[dict[int, float | None]]:
        """A lone fold has only itself."""
        found: list[dict[int, float | None]] = [{} for _ in rules]
        for fold in self._folds:
            is_chosen = len(self._folds) > 1 and not all(rule.is_fixed for rule in rules)
            curve = self.tuning.curve(self.tuning.fold != fold if is_chosen else None)
            for thresholds, rule in zip(found, rules, strict=True):
                thresholds[fold] = rule.threshold(curve)
            del curve  # before the next is made
        return found

    @cached_property
    def fold_thresholds(self) -> dict[int, float | None]:
        """For each tuning fold, the threshold that the other folds choose."""
        return self._chosen_without_each_fold([self.rule])[0]

    @cached_property
    def cross_fitted(self) -> Array:
        flagged = np.zeros(len(self.tuning), bool)
        for fold, threshold in self.fold_thresholds.items():
            flagged |= (self.tuning.fold == fold) & self.tuning.flagged_at(threshold)
        return flagged

    @property
    def flagged_unseen(self) -> Array:
        """Decisions on the judged rows, each at a threshold that was chosen without it."""
        return self.flagged if self.holdout else self.cross_fitted

    @cached_property
    def fold_costs(self) -> Array:
        wrong = self.tuning.cost * (self.cross_fitted != self.tuning.positive)
        return np.array([wrong[self.tuning.fold == fold].sum() for fold in self._folds])
