"""One rate of every group, as its gaps are judged."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from auditor.arrays import Array, ratio_of
from auditor.results.basics import Metric

ASSESSED_SHARE = 0.90


@dataclass(frozen=True)
class GroupRates:
    """One rate for each group that may be shown."""

    metric: Metric
    names: list[str]
    shares: Array  # of all rows
    weight_shares: Array
    rates: Array  # NaN where undefined
    trials: Array
    effective: Array
    weights: Array  # of the trials

    @cached_property
    def defined(self) -> Array:
        return np.flatnonzero(self.trials > 0)

    def are_most(self, groups: Array) -> bool:
        return bool(min(self.shares[groups].sum(), self.weight_shares[groups].sum()) >= ASSESSED_SHARE)

    @property
    def pairs(self) -> int:
        return math.comb(len(self.defined), 2)

    def named(self, chosen: Array) -> list[str]:
        return [self.names[at] for at in np.flatnonzero(chosen).tolist()]

    def only(self, chosen: Array) -> "GroupRates":
        arrays: dict[str, Any] = {
            name: getattr(self, name)[chosen] for name in ("rates", "trials", "effective", "weights")
        }
        arrays |= {
            name: (part := getattr(self, name)[chosen]) / (part.sum() or 1) for name in ("shares", "weight_shares")
        }
        return GroupRates(self.metric, self.named(chosen), **arrays)

    @cached_property
    def others(self) -> Array:
        """For each group, the rate of everyone else."""
        hits = np.nan_to_num(self.rates) * self.weights
        return ratio_of(hits.sum() - hits, self.weights.sum() - self.weights).clip(0, 1)
