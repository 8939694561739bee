"""Bins for scores, where there are too many distinct ones to count each."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import narwhals as nw
import numpy as np

from auditor.arrays import Array
from auditor.tally.counts import Curve

_ACROSS_THE_BULK = 400
AUC_PR_ERROR = 0.0005


@dataclass(frozen=True)
class Bins:
    """Even steps on a scale that stretches the tails.

    Steps are powers of two, so that two samples of one table, or two engines, nearly always get the same bins.
    """

    scale: Literal["log-odds", "log", "plain"]
    step: float
    reach: float  # bins this far from zero hold all that lies beyond

    @classmethod
    def for_sample(cls, scores: Array) -> "Bins":
        distinct = np.unique(scores[np.isfinite(scores)])
        distinct = np.append(distinct, [0, 1]) if len(distinct) < 2 else distinct
        low, middle, high = np.quantile(distinct, [0.01, 0.5, 0.99])
        scale: Literal["log-odds", "log", "plain"] = "plain"
        if distinct.min() >= 0 and distinct.max() <= 1:
            scale, distinct = "log-odds", np.log((distinct + 1e-15) / (1 + 1e-15 - distinct))
        elif high - middle > 10 * (middle - low) and distinct.min() >= 0:
            scale, distinct = "log", np.log1p(distinct)
        low, high = np.quantile(distinct, [0.01, 0.99])
        step = 2.0 ** math.floor(math.log2(max(high - low, 1e-12) / _ACROSS_THE_BULK))
        for _ in range(40):  # scores in tight, distant clusters need finer steps than their range suggests
            if np.unique(np.floor(distinct / step), return_counts=True)[1].max() <= max(0.02 * len(distinct), 1):
                break
            step /= 2
        return cls(scale, step, max(abs(low), abs(high)) + 50 * (high - low))

    def finer(self) -> "Bins":
        return replace(self, step=self.step / 8)

    def of(self, score: nw.Expr) -> nw.Expr:
        if self.scale == "log-odds":
            inside = score.clip(0.0, 1.0)
            score = ((inside + 1e-15) / (1 + 1e-15 - inside)).log()
        elif self.scale == "log":
            score = (score.clip(lower_bound=0.0) + 1).log()
        return (score.clip(-self.reach, self.reach) / self.step).floor()


def auc_pr_error(curve: Curve) -> float:
    """About how far binning moved AUC-PR: within a bin, precision runs from its value before to its value after."""
    precision = curve.caught[1:] / curve.flagged[1:]
    drift = np.abs(np.diff(precision, prepend=precision[0])) / 2
    return float((curve.positives * drift * (curve.tops > curve.scores)).sum() / curve.caught[-1])
