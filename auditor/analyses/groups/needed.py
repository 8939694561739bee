"""How many more rows would settle a gap."""

import math

import numpy as np

from auditor.analyses.groups.compared import GroupRates
from auditor.arrays import Array, ratio_of
from auditor.stats import intervals


def still_needed(rates: GroupRates, tolerance: float, unsettled: Array) -> dict[str, int | None]:
    """Rows that would give a four in five chance of a pass against the best-measured group, if the two are alike.

    A group that has those already is held back by the gap that it shows, so that gap is assumed to stay.
    """
    best = int(rates.effective.argmax())
    overall = float(np.nansum(rates.rates * rates.trials) / rates.trials.sum())
    variance = max(overall * (1 - overall), tolerance / 2)

    alone = variance * ((intervals.z_for(0.9) + intervals.z_for(0.8)) / tolerance) ** 2
    enough = 2 * alone if rates.effective[best] < 2 * alone else 1 / (1 / alone - 1 / float(rates.effective[best]))
    is_short = rates.effective < enough
    lacking = np.ceil((enough - rates.effective) * ratio_of(rates.trials, rates.effective, 1)).astype(np.int64).tolist()
    needed: dict[str, int | None] = {}
    for at in np.flatnonzero(unsettled).tolist():
        if is_short[at]:
            needed[rates.names[at]] = lacking[at]
        elif at != best:
            growth = _growth_to_pass(rates, at, tolerance)
            needed[rates.names[at]] = math.ceil((growth - 1) * rates.trials[at]) if growth else None
    return needed


def _growth_to_pass(rates: GroupRates, group: int, tolerance: float) -> float | None:
    """How many times its rows a group needs to pass against all better-measured ones, at the rates seen."""
    others = np.flatnonzero((rates.effective >= rates.effective[group]) & (np.arange(len(rates.names)) != group))
    for growth in (1.1, 1.25, 1.5, 2, 3, 5, 10):
        own = intervals.wilson(rates.rates[group], growth * rates.effective[group], 0.90)
        gap = intervals.difference(own, intervals.wilson(rates.rates[others], rates.effective[others], 0.90))
        if (np.maximum(gap.high, -gap.low) <= tolerance).all():
            return growth
    return None
