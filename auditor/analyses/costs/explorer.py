"""The states of the threshold explorer: a few dozen thresholds, under a dozen cost ratios."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts, Curve
from auditor.metrics import estimates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, threshold_at
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.model import CostRatio, Costs, Explorer, Stop
from auditor.stats.intervals import wilson

_FACTORS = (0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
_STEPS = 25
_MOST_GROUPS = 12


def describe_explorer(trial: ThresholdedScores, costs: Costs) -> Explorer:
    counts, curve = trial.judged, trial.judged.curve()
    factors = (1,) if costs.fn_column or costs.fp_column else _FACTORS  # no flag can scale a column
    miss_costs = [costs.fn if factor == 1 else float(f"{factor * costs.fn:.3g}") for factor in factors]
    cheapest = [
        trial.under(LOWEST_COST).threshold
        if miss == costs.fn
        else LOWEST_COST.threshold(trial.curve.with_miss_costs_times(miss / costs.fn))
        for miss in miss_costs
    ]

    def cut_at(threshold: float | None) -> int:
        return int((curve.scores >= threshold).sum())

    # One threshold for each cut. The audited one comes last, so that it keeps its own spelling.
    by_cut = {cut_at(t): t for t in [*_spread(curve), *cheapest, trial.threshold] if t is not None}
    cuts = np.array(sorted(by_cut, reverse=trial.sign > 0))
    groups, recalls = _group_recalls(counts, trial.flagged, np.array([by_cut[cut] for cut in cuts]))
    missed = np.append(np.cumsum(curve.miss_costs[::-1])[::-1], 0)
    positives, rows = round(curve.caught[-1]), round(curve.flagged[-1])
    stops = []
    for at, cut in enumerate(cuts):
        tp, fp = round(curve.caught[cut]), round(curve.flagged[cut] - curve.caught[cut])
        stops.append(
            Stop(
                threshold=trial.sign * by_cut[cut] + 0.0,
                tp=tp,
                fp=fp,
                fn=positives - tp,
                tn=rows - positives - fp,
                flags_per_thousand=round(1_000 * (tp + fp) / rows, 2),
                costs=[float(f"{curve.cost[cut] + (miss / costs.fn - 1) * missed[cut]:.12g}") for miss in miss_costs],
                recalls=[of_group[at] for of_group in recalls],
            )
        )
    position = {cut: at for at, cut in enumerate(cuts.tolist())}
    return Explorer(
        groups=groups,
        stops=stops,
        ratios=[
            CostRatio(ratio=miss / costs.fp, cost_fn=miss, cheapest_stop=position[cut_at(t)])
            for miss, t in zip(miss_costs, cheapest, strict=True)
        ],
        audited_stop=None if trial.threshold is None else position[cut_at(trial.threshold)],
        audited_ratio=factors.index(1),
    )


def _spread(curve: Curve) -> list[float]:
    """Round thresholds, evenly over the positives and over all rows, and never just a few rows apart."""
    shares = np.arange(1, _STEPS) / _STEPS
    cuts = np.unique([np.searchsorted(total, shares * total[-1]) for total in (curve.caught, curve.flagged)])
    kept = [0]
    for cut in cuts.tolist():
        if curve.flagged[cut] - curve.flagged[kept[-1]] >= SMALLEST_SHOWN:
            kept.append(cut)
    return [threshold_at(curve, cut, min(cut, len(curve.scores) - cut) // 30) for cut in [*kept, len(curve.scores)]]


def _group_recalls(
    counts: Counts, audited: Array, thresholds: Array
) -> tuple[list[tuple[str, str]], list[list[tuple[float, float, float] | None]]]:
    """Where people repeat, every threshold takes the design effect of the audited one."""
    rising = np.sort(thresholds)
    passed = np.searchsorted(rising, counts.score, side="right")
    names: list[tuple[str, str]] = []
    recalls: list[list[tuple[float, float, float] | None]] = []
    for grouping in counts.pooled_groups:
        rows = grouping.sum(counts.rows)
        effective = estimates.effective_trials(
            counts, counts.positives * audited, counts.positives, grouping.codes, len(rows)
        )
        for group in sorted(np.argsort(-rows, kind="stable")[:_MOST_GROUPS]):
            if rows[group] < SMALLEST_SHOWN * counts.weight:
                continue
            names.append((grouping.attribute, grouping.names[group]))
            at_least = np.cumsum(
                np.bincount(passed, counts.positives * (grouping.codes == group), len(rising) + 1)[::-1]
            )[::-1]
            if not at_least[0]:
                recalls.append([None] * len(thresholds))
                continue
            rates = wilson(at_least[1 + np.searchsorted(rising, thresholds)] / at_least[0], effective[group])
            recalls.append([(value, low, high) for value, low, high in np.round(rates, 6).T.tolist()])
    return names, recalls
