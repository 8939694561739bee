"""How far apart the groups' rates are, for side tables that have no intervals."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.rates import RATES
from auditor.population.pooling import Pooled
from auditor.results.basics import Metric
from auditor.results.groups import POOL

FEWEST_FOR_A_GAP = 20  # under this, a group's rate is mostly noise


def comparable_rates(counts: Counts, grouping: Pooled, metric: Metric, flagged: Array) -> dict[int, float]:
    """Of the groups that are large enough to compare, by their codes. `flagged` may hold chances."""
    among, counted = (part(counts.outcome, flagged) for part in RATES[metric])
    weight = counts.weight * among
    hits, trials = grouping.sum(weight * counted), grouping.sum(weight)
    rows = trials if counts.rows is counts.weight else grouping.sum(counts.rows * among)
    enough = np.flatnonzero((rows >= FEWEST_FOR_A_GAP) & ~grouping.withheld).tolist()
    return {at: float(hits[at] / trials[at]) for at in enough if grouping.names[at] != POOL}


def widest_gap(counts: Counts, grouping: Pooled, metric: Metric, flagged: Array) -> float | None:
    rates = comparable_rates(counts, grouping, metric, flagged).values()
    return max(rates) - min(rates) if len(rates) > 1 else None
