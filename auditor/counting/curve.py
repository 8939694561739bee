"""Totals at each score, from which thresholds are chosen and curves drawn."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from auditor.arrays import Array


@dataclass(frozen=True)
class Curve:
    """Sums of weights, highest score first. Cut k flags the first k scores."""

    scores: Array
    tops: Array  # the highest score counted with each, where scores were binned
    positives: Array
    negatives: Array
    unknown: Array  # rows without an outcome
    miss_costs: Array
    alarm_costs: Array
    squared_miss_costs: Array
    squared_alarm_costs: Array
    row_weight: float  # the mean

    def where(self, levels: Array) -> "Curve":
        arrays: dict[str, Any] = {
            name: getattr(self, name) for name in self.__dataclass_fields__ if name != "row_weight"
        }
        return replace(self, **{name: array[levels] for name, array in arrays.items()})

    @property
    def labelled(self) -> "Curve":
        """Without the scores that only rows without an outcome have."""
        return self._labelled or self

    @cached_property
    def _labelled(self) -> "Curve | None":
        """Never the curve itself, which would then hold on to its own memory."""
        return self.where(self.positives + self.negatives > 0) if self.unknown.any() else None

    @cached_property
    def caught(self) -> Array:
        return np.append(0, np.cumsum(self.positives))

    @cached_property
    def flagged(self) -> Array:
        """Among the rows with an outcome."""
        return np.append(0, np.cumsum(self.positives + self.negatives))

    @cached_property
    def selected(self) -> Array:
        """Among all rows."""
        if not self.unknown.any():
            return self.flagged
        return np.append(0, np.cumsum(self.positives + self.negatives + self.unknown))

    @cached_property
    def missed_cost(self) -> Array:
        return np.append(np.cumsum(self.miss_costs[::-1])[::-1], 0)

    @cached_property
    def alarm_cost(self) -> Array:
        return np.append(0, np.cumsum(self.alarm_costs))

    @property
    def cost(self) -> Array:
        return np.asarray(self.missed_cost + self.alarm_cost)
