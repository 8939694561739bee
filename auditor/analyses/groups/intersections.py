"""Whether an intersection shows more than its two columns do."""

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.compared import GroupRates
from auditor.analyses.groups.gaps import harmful_way
from auditor.analyses.groups.rates import group_rates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.results.groups import POOL, Attribute
from auditor.stats.intervals import wilson_with_exact_ends
from auditor.stats.tests import beyond_main_effects


def standing_out(view: View, rates: GroupRates, way: int, tolerance: float) -> Array:
    """The cells that are clearly worse off than both of their groups, where the two columns do not add up to that."""
    found, cells = np.zeros(len(rates.names), bool), (rates.trials > 0) & (np.array(rates.names) != POOL)
    if not cells.any():
        return found
    place = view.places()
    place, own, weights, effective = place[:, cells], rates.rates[cells], rates.weights[cells], rates.effective[cells]
    by_chance, fitted = beyond_main_effects(own, effective, *place)
    margins = [ratio_of(np.bincount(side, own * weights), np.bincount(side, weights))[side] for side in place]
    worse_margin = np.max(way * np.array(margins), axis=0)
    interval = wilson_with_exact_ends(own, effective, 1 - 0.05 / len(own))
    clear = np.minimum(way * interval.low, way * interval.high) > worse_margin
    found[cells] = clear & (way * own - worse_margin > tolerance / 2) & (way * (own - fitted) > 0)
    return found & (by_chance < budget.INTERSECTIONS)


def without_repeated_ratios(evidence: Evidence, view: View, crossing: Attribute, columns: list[Attribute]) -> Attribute:
    """Where one of its columns has a low ratio, the intersection's repeats that unless some cell stands out."""
    parents = [table for column in columns if column.attribute in crossing.columns for table in column.allocations]
    low = [table for table in crossing.allocations if table.below]
    if not (low and any(table.below for table in parents)) or any(
        g.metric == "selection" and g.verdict for g in crossing.gaps
    ):
        return crossing
    flagged = view.counts.flagged_at(evidence.model.scored.threshold) if evidence.model else view.counts.positive
    rates = group_rates(view.counts, view.groups, flagged, "selection")
    for table in low:
        margin = (1 - table.least_ratio) * table.impact(table.reference_group).rate.value
        cells = standing_out(view, rates, harmful_way("selection", table.favourable), margin)
        if any(cells[rates.names.index(each.group)] for each in table.below):
            return crossing
    return crossing.model_copy(update={"repeats": [*crossing.repeats, "selection"]})
