"""Do the same scores still mean the same risk?"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from auditor.analyses import budget
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.estimates import as_estimate
from auditor.metrics.rates import rates
from auditor.population.population import rarer_class
from auditor.results.basics import Estimate
from auditor.stats import intervals

_MOST_BANDS = 20
_FEWEST_OF_A_CLASS = 10  # in the baseline, for each band
_LIMIT = 1.25


class Departure(NamedTuple):
    ratio: Estimate  # the outcome rate, over what the baseline had at the same scores
    is_clear: bool


def against_baseline(baseline: Counts, probabilities: bool, comparisons: int) -> Callable[[Counts], Departure | None]:
    """Probabilities give their own mean, times the baseline's excess. Other scores give its rate in each band."""
    baseline = baseline.where(baseline.labelled)
    fewest = min(baseline.rows[side].sum() for side in (baseline.positive, baseline.negative))
    if fewest < 2 * _FEWEST_OF_A_CLASS:
        return lambda _: None
    rare = baseline.outcome == rarer_class(baseline.positive_rate)
    steps = np.linspace(0, 1, 1 + min(_MOST_BANDS, int(fewest // _FEWEST_OF_A_CLASS)))[1:-1]
    edges = np.unique(np.quantile(baseline.score[rare], steps, weights=baseline.weight[rare], method="inverted_cdf"))
    edges = edges[:0] if probabilities else edges[edges < baseline.score.max()]
    known = rates(baseline, "outcome", group=np.searchsorted(edges, baseline.score), groups=len(edges) + 1)

    def mean_score(counts: Counts) -> float:
        return float(np.average(counts.typical_score, weights=counts.labelled_weight))

    def departure(counts: Counts) -> Departure | None:
        if not counts.labelled.any():
            return None
        shares = np.bincount(np.searchsorted(edges, counts.score), counts.labelled_weight, len(edges) + 1)
        shares = shares / shares.sum() * (mean_score(counts) / (mean_score(baseline) or 1) if probabilities else 1)
        expected = float(np.clip(shares @ known.values, 1e-9, 1 - 1e-9))
        variance = shares**2 @ ratio_of(known.values * (1 - known.values), known.effective, 0)
        observed = rates(counts, "outcome")
        sides = [
            (observed.values[0], observed.effective[0]),
            (expected, expected * (1 - expected) / max(variance, 1e-18)),
        ]

        def ratio(level: float, turned: bool) -> intervals.Interval:
            pair: list[tuple[Array, Array]] = [(np.array(abs(turned - rate)), np.array(rows)) for rate, rows in sides]
            return intervals.ratio(*(intervals.wilson_with_exact_ends(*each, level) for each in pair))

        tested = ratio(1 - budget.DRIFT / comparisons, not rarer_class(baseline.positive_rate))
        is_clear = (tested.value > _LIMIT and tested.low > 1) or (tested.value < 1 / _LIMIT and tested.high < 1)
        found = ratio(0.95, False)
        return Departure(as_estimate(found._replace(high=np.minimum(found.high, 1e6))), bool(is_clear))

    return departure
