"""Whether an intersection shows more than its two columns do."""

import numpy as np

from auditor.analyses import budget
from auditor.analyses.groups.gaps import GroupRates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.results.groups import POOL
from auditor.stats.intervals import wilson_with_exact_ends
from auditor.stats.tests import beyond_main_effects


def standing_out(view: View, rates: GroupRates, way: int, tolerance: float) -> Array:
    """The cells that are clearly worse off than both of their groups, where the two columns do not add up to that."""
    found, cells = np.zeros(len(rates.names), bool), (rates.trials > 0) & (np.array(rates.names) != POOL)
    if not cells.any():
        return found
    parents = [shown.decisions for shown in view.counts.shown_groups if shown.decisions.attribute in view.columns]
    place = np.zeros((2, len(found)), np.intp)
    place[:, view.groups.decisions.codes] = [parent.codes for parent in parents]
    place, own, weights, effective = place[:, cells], rates.rates[cells], rates.weights[cells], rates.effective[cells]
    by_chance, fitted = beyond_main_effects(own, effective, *place)
    margins = [ratio_of(np.bincount(side, own * weights), np.bincount(side, weights))[side] for side in place]
    worse_margin = np.max(way * np.array(margins), axis=0)
    interval = wilson_with_exact_ends(own, effective, 1 - 0.05 / len(own))
    clear = np.minimum(way * interval.low, way * interval.high) > worse_margin
    found[cells] = clear & (way * own - worse_margin > tolerance / 2) & (way * (own - fitted) > 0)
    return found & (by_chance < budget.INTERSECTIONS)
