"""The states of the threshold explorer: a few dozen thresholds, under a dozen cost ratios."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.curve import Curve
from auditor.metrics.rates import rates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, threshold_at
from auditor.results.model import CostRatio, Costs, Explorer, Stop
from auditor.stats.intervals import wilson

_FACTORS = (0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
_STEPS = 25
_MOST_GROUPS = 12


def describe_explorer(scored: ThresholdedScores, costs: Costs) -> Explorer:
    counts, curve = scored.judged, scored.judged.curve()
    factors = (1,) if costs.fn_column or costs.fp_column else _FACTORS  # no flag can scale a column
    miss_costs = [costs.fn if factor == 1 else float(f"{factor * costs.fn:.3g}") for factor in factors]
    cheapest = [
        scored.under(LOWEST_COST).threshold
        if miss == costs.fn
        else LOWEST_COST.threshold(scored.curve.with_miss_costs_times(miss / costs.fn))
        for miss in miss_costs
    ]

    def cut_at(threshold: float | None) -> int:
        return int((curve.scores >= threshold).sum())

    # One threshold for each cut. The audited one comes last, so that it keeps its own spelling.
    by_cut = {cut_at(t): t for t in [*_spread(counts, curve), *cheapest, scored.threshold] if t is not None}
    cuts = np.array(sorted(by_cut, reverse=scored.sign > 0))
    groups, recalls = _group_recalls(counts, scored.flagged, np.array([by_cut[cut] for cut in cuts]))
    caught, alarms = (_flagged_rows(counts, curve, side) for side in (counts.positive, counts.negative))
    stops = []
    for at, cut in enumerate(cuts):
        tp, fp = round(caught[cut]), round(alarms[cut])
        stops.append(
            Stop(
                threshold=scored.sign * by_cut[cut] + 0.0,
                tp=tp,
                fp=fp,
                fn=round(caught[-1]) - tp,
                tn=round(alarms[-1]) - fp,
                flags_per_thousand=round(1_000 * curve.selected[cut] / curve.selected[-1], 2),
                costs=[
                    float(f"{curve.cost[cut] + (miss / costs.fn - 1) * curve.missed_cost[cut]:.12g}")
                    for miss in miss_costs
                ],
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
        audited_stop=None if scored.threshold is None else position[cut_at(scored.threshold)],
        audited_ratio=factors.index(1),
    )


def _flagged_rows(counts: Counts, curve: Curve, cells: Array) -> Array:
    """At each cut."""
    return np.append(0, np.cumsum(counts.by_level(counts.table_rows * cells)[np.isin(counts.scores, curve.scores)]))


def _spread(counts: Counts, curve: Curve) -> list[float]:
    """Round thresholds, evenly over the positives and over all rows, and never just a few people apart."""
    shares = np.arange(1, _STEPS) / _STEPS
    cuts = np.unique([np.searchsorted(total, shares * total[-1]) for total in (curve.caught, curve.selected)])
    kept, rows = [0], _flagged_rows(counts, curve, counts.labelled)
    for cut in cuts.tolist():
        between = rows[cut] - rows[kept[-1]]
        if between >= counts.people.surely_enough or (
            between and _has_enough_people(counts, curve.scores[kept[-1] : cut])
        ):
            kept.append(cut)
    return [threshold_at(curve, cut, min(cut, len(curve.scores) - cut) // 30) for cut in [*kept, len(curve.scores)]]


def _has_enough_people(counts: Counts, scores: Array) -> bool:
    return counts.people.are_enough(counts.labelled & (counts.score <= scores[0]) & (counts.score >= scores[-1]))


def _group_recalls(
    counts: Counts, audited: Array, thresholds: Array
) -> tuple[list[tuple[str, str]], list[list[tuple[float, float, float] | None]]]:
    """With weights or people who repeat, every threshold takes the design effect of the audited one."""
    rising = np.sort(thresholds)
    passed = np.searchsorted(rising, counts.score, side="right")
    names: list[tuple[str, str]] = []
    recalls: list[list[tuple[float, float, float] | None]] = []
    for grouping in counts.outcome_groups:
        rows = grouping.sum(counts.rows * counts.labelled)
        effective = rates(counts, "recall", audited, grouping.codes, len(rows)).effective
        for group in sorted(np.argsort(-rows, kind="stable")[:_MOST_GROUPS]):
            if grouping.withheld[group]:
                continue
            names.append((grouping.attribute, grouping.names[group]))
            at_least = np.cumsum(
                np.bincount(passed, counts.positives * (grouping.codes == group), len(rising) + 1)[::-1]
            )[::-1]
            if not at_least[0]:
                recalls.append([None] * len(thresholds))
                continue
            recall = wilson(at_least[1 + np.searchsorted(rising, thresholds)] / at_least[0], effective[group])
            recalls.append([(value, low, high) for value, low, high in np.round(recall, 6).T.tolist()])
    return names, recalls
