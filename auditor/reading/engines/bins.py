"""Bins for scores, where there are too many distinct ones to count each."""

import math
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from auditor.arrays import Array
from auditor.reading.engines.engine import Engine

_ACROSS_THE_BULK = 400
_TINY, _HUGE = 1e-15, 1e150
_MOST_SPLITS = 24
_PARTS = 200


@dataclass(frozen=True)
class Bins:
    """Even steps on a scale that stretches the tails: log-odds for probabilities, else logs about the middle.

    Its constants are rounded, so that two samples of one table, or two engines, nearly always get the same bins.
    """

    step: float
    middle: float | None = None  # None for probabilities
    width: float = 1.0
    # Ranges of scores that are cut into even parts. Those of each round lie inside the bins of the round before.
    splits: tuple[tuple[tuple[float, float], ...], ...] = ()

    @classmethod
    def for_sample(cls, scores: Array) -> "Bins":
        distinct = np.unique(scores[np.isfinite(scores)].clip(-_HUGE, _HUGE))
        distinct = np.union1d(distinct, [0, 1]) if len(distinct) < 2 else distinct
        if distinct[0] >= 0 and distinct[-1] <= 1:
            return cls(_step(np.log((distinct + _TINY) / (1 + _TINY - distinct))))
        low, middle, high = map(float, np.quantile(distinct, [0.25, 0.5, 0.75]))
        width = 2.0 ** math.floor(math.log2(max(high - low, 1e-100)))
        middle = round(middle / width) * width
        away = (distinct - middle) / width
        return cls(_step(np.sign(away) * np.log1p(np.abs(away))), middle, width)

    def refined(self, ranges: Array) -> "Bins":
        """Each row of `ranges` is the lowest and the highest score of a bin to split."""
        if len(ranges) > _MOST_SPLITS and not self.splits:
            return replace(self, step=self.step / 8)
        return replace(self, splits=(*self.splits, tuple((low, high) for low, high in ranges[:_MOST_SPLITS].tolist())))

    @property
    def keys(self) -> list[str]:
        """The columns that `added` adds. Sorting by them, in this order, sorts the scores."""
        return ["bin", *(f"part{at}" for at in range(len(self.splits)))]

    def added(self, engine: Engine, frame: Any, column: str) -> Any:
        """The bin of a row without a score means nothing."""
        low, high = (0.0, 1.0) if self.middle is None else (-_HUGE, _HUGE)
        frame = engine.computed(frame, "clipped", f"least(greatest({column}, {low:e}), {high:e})")
        stretched = f"ln((clipped + {_TINY:.17e}) / ({1 + _TINY:.17e} - clipped))"
        if self.middle is not None:
            frame = engine.computed(frame, "away", f"(clipped - {self.middle:.17e}) / {self.width:.17e}")
            stretched = "sign(away) * ln(1 + abs(away))"
        frame, score = engine.computed(frame, "bin", f"floor({stretched} / {self.step:.17e})"), nw.col(column)
        for key, ranges in zip(self.keys[1:], self.splits, strict=True):
            parts = (
                nw.when(score.is_between(low, high)).then(
                    ((score / 2 - low / 2) / (high / 2 - low / 2) * _PARTS).floor()
                )
                for low, high in ranges
            )
            frame = frame.with_columns(nw.coalesce(*parts, nw.lit(0.0)).alias(key))
        return frame


def _step(distinct: Array) -> float:
    low, high = np.quantile(distinct, [0.01, 0.99])
    step = 2.0 ** math.floor(math.log2(max(high - low, 1e-12) / _ACROSS_THE_BULK))
    for _ in range(40):  # scores in tight, distant clusters need finer steps than their range suggests
        if np.unique(np.floor(distinct / step), return_counts=True)[1].max() <= max(0.02 * len(distinct), 1):
            break
        step /= 2
    return float(step)
