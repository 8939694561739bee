"""Bins for scores, where there are too many distinct ones to count each."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import narwhals as nw
import numpy as np

from auditor.arrays import Array
from auditor.tally.counts import Curve

_ACROSS_THE_BULK = 400
_TINY = 1e-15


@dataclass(frozen=True)
class Bins:
    """Even steps on a scale that stretches the tails.

    Steps are powers of two, so that two samples of one table, or two engines, nearly always get the same bins.
    """

    scale: Literal["log-odds", "log", "plain"]
    step: float
    lowest: float  # scores beyond these two share the outermost bins
    highest: float

    @classmethod
    def for_sample(cls, scores: Array) -> "Bins":
        distinct = np.unique(scores[np.isfinite(scores)])
        distinct = np.union1d(distinct, [0, 1]) if len(distinct) < 2 else distinct
        low, middle, high = map(float, np.quantile(distinct, [0.01, 0.5, 0.99]))
        reach = 50 * (high - low)
        if distinct[0] >= 0 and distinct[-1] <= 1:
            return cls("log-odds", _step(np.log((distinct + _TINY) / (1 + _TINY - distinct))), 0.0, 1.0)
        if distinct[0] >= 0 and high - middle > 10 * (middle - low):
            return cls("log", _step(np.log1p(distinct)), 0.0, 1e300)
        return cls("plain", _step(distinct), low - reach, high + reach)

    def finer(self) -> "Bins":
        return replace(self, step=self.step / 8)

    def added(self, frame: Any, score: nw.Expr) -> Any:
        """The frame with a column `bin`. Step by step, as one expression would repeat each part many times in SQL."""
        value = nw.col("bin")
        stretch = {
            "log-odds": [(value + _TINY) / (1 + _TINY - value), value.log()],
            "log": [value + 1, value.log()],
            "plain": [],
        }
        for step in (score.clip(self.lowest, self.highest), *stretch[self.scale], (value / self.step).floor()):
            frame = frame.with_columns(bin=step)
        return frame


def _step(distinct: Array) -> float:
    low, high = np.quantile(distinct, [0.01, 0.99])
    step = 2.0 ** math.floor(math.log2(max(high - low, 1e-12) / _ACROSS_THE_BULK))
    for _ in range(40):  # scores in tight, distant clusters need finer steps than their range suggests
        if np.unique(np.floor(distinct / step), return_counts=True)[1].max() <= max(0.02 * len(distinct), 1):
            break
        step /= 2
    return float(step)


def too_coarse(curve: Curve) -> bool:
    """Whether the unknown order within some bin could move AUC-PR by a fraction of 0.001."""
    precision = curve.caught[1:] / curve.flagged[1:]
    drift = np.abs(np.diff(precision, prepend=1))
    return bool((curve.positives * drift * (curve.tops > curve.scores)).max() > 0.0002 * curve.caught[-1])
