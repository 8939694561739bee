"""What the decisions cost, against no model and against other thresholds."""

import numpy as np

from auditor.analyses.ranking.skill import drawn_cuts
from auditor.metrics import estimates
from auditor.metrics.points import point_at
from auditor.metrics.rates import rate
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, ThresholdRule, cheapest_threshold
from auditor.results.basics import Estimate
from auditor.results.facts.reasons import PointName
from auditor.results.model import Costs, Economics, Point, Sensitivity

TOP_SHARES = (0.01, 0.05, 0.10, 0.20)
COST_FACTORS = (0.2, 0.5, 1, 2, 5)


def saving_of(scored: ThresholdedScores) -> Estimate:
    """Against the cheaper way to use no model."""
    counts = scored.judged
    everybody = counts.cost[counts.negative].sum() < counts.cost[counts.positive].sum()
    return estimates.cost_saved(counts, scored.flagged_unseen, np.full(len(counts), everybody))


def describe_economics(scored: ThresholdedScores, costs: Costs, saving: Estimate | None, has_scores: bool) -> Economics:
    counts = scored.judged
    nobody, everybody = float(counts.cost[counts.positive].sum()), float(counts.cost[counts.negative].sum())
    within_capacity = None
    # A team with a capacity cannot flag everybody. Without a model, it would fill its places blindly.
    if scored.rule.name == "capacity" and everybody < nobody and saving and saving.value < 0 and scored.flagged.any():
        at_random = np.full(len(counts), rate(counts, "selection", scored.flagged_unseen))
        within_capacity = estimates.cost_saved(counts, scored.flagged_unseen, at_random)
    economics = Economics(
        cost_flag_nobody=nobody,
        cost_flag_everybody=everybody,
        expected_cost=estimates.total_cost(counts, scored.flagged_unseen),
        saving=saving,
        saving_within_capacity=within_capacity,
    )
    if not has_scores:
        return economics
    curve = counts.curve()
    cuts = drawn_cuts(curve)
    cheapest = scored if scored.rule == LOWEST_COST else scored.under(LOWEST_COST)
    on_top = (
        None if cheapest is scored else estimates.cost_saved(counts, cheapest.flagged_unseen, scored.flagged_unseen)
    )
    return economics.model_copy(
        update={
            "cheapest_saving": on_top,
            "curve_flagged": (curve.selected[cuts] / curve.selected[-1]).round(6).tolist(),
            "curve_cost": curve.cost[cuts].tolist(),
            "alternatives": _alternatives(scored, cheapest),
            "top": [
                point_at(PointName("top", share), scored, ThresholdRule("capacity", share).threshold(curve))
                for share in TOP_SHARES
            ],
            "sensitivity": [_sensitivity(cheapest, costs, factor) for factor in COST_FACTORS],
        }
    )


def _alternatives(scored: ThresholdedScores, cheapest: ThresholdedScores) -> list[Point]:
    thresholds = {
        PointName("lowest_cost"): cheapest.threshold,
        PointName("best_f1"): ThresholdRule("best_f1").threshold(scored.curve),
        PointName("recall", 0.8): ThresholdRule("target_recall", 0.8).threshold(scored.curve),
    }
    if scored.probabilities:
        thresholds[PointName("default", 0.5)] = 0.5
    return [point_at(name, scored, threshold) for name, threshold in thresholds.items()]


def _sensitivity(cheapest: ThresholdedScores, costs: Costs, factor: float) -> Sensitivity:
    threshold = cheapest.threshold if factor == 1 else cheapest_threshold(cheapest.curve, factor)
    return Sensitivity(
        cost_ratio=factor * costs.fn / costs.fp,
        audited=factor == 1,
        point=point_at(PointName("miss_cost", factor), cheapest, threshold),
    )
