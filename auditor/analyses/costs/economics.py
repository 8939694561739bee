"""What the decisions cost, against no model and against other thresholds."""

import numpy as np

from auditor.analyses.ranking.skill import drawn_cuts
from auditor.metrics import estimates
from auditor.metrics.points import point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, ThresholdRule
from auditor.results.facts.reasons import PointName
from auditor.results.model import Costs, Economics, Point, Sensitivity

TOP_SHARES = (0.01, 0.05, 0.10, 0.20)
_COST_FACTORS = (0.2, 0.5, 1, 2, 5)


def describe_economics(trial: ThresholdedScores, costs: Costs, has_scores: bool) -> Economics:
    counts = trial.judged
    nobody, everybody = float(counts.cost[counts.positive].sum()), float(counts.cost[~counts.positive].sum())
    without_model = np.full(len(counts.rows), everybody < nobody)
    saving = None if costs.assumed else estimates.cost_saved(counts, trial.flagged_unseen, without_model)
    within_capacity = None
    # A team with a capacity cannot flag everybody. Without a model, it would fill its places blindly.
    if trial.policy.rule == "capacity" and everybody < nobody and saving and saving.value < 0 and trial.flagged.any():
        at_random = np.full(len(counts.rows), np.average(trial.flagged_unseen, weights=counts.rows))
        within_capacity = estimates.cost_saved(counts, trial.flagged_unseen, at_random)
    economics = Economics(
        cost_flag_nobody=nobody,
        cost_flag_everybody=everybody,
        expected_cost=estimates.total_cost(counts, trial.flagged_unseen),
        saving=saving,
        saving_within_capacity=within_capacity,
    )
    if not has_scores:
        return economics
    curve = counts.curve()
    cuts = drawn_cuts(curve)
    cheapest = trial if trial.policy == LOWEST_COST else trial.under(LOWEST_COST)
    on_top = None if cheapest is trial else estimates.cost_saved(counts, cheapest.flagged_unseen, trial.flagged_unseen)
    return economics.model_copy(
        update={
            "cheapest_saving": on_top,
            "curve_flagged": (curve.flagged[cuts] / curve.flagged[-1]).round(6).tolist(),
            "curve_cost": curve.cost[cuts].tolist(),
            "alternatives": _alternatives(trial, cheapest),
            "top": [
                point_at(PointName("top", share), trial, ThresholdRule("capacity", share).threshold(curve))
                for share in TOP_SHARES
            ],
            "sensitivity": [_sensitivity(cheapest, costs, factor) for factor in _COST_FACTORS],
        }
    )


def _alternatives(trial: ThresholdedScores, cheapest: ThresholdedScores) -> list[Point]:
    thresholds = {
        PointName("lowest_cost"): cheapest.threshold,
        PointName("best_f1"): ThresholdRule("best_f1").threshold(trial.curve),
        PointName("recall", 0.8): ThresholdRule("target_recall", 0.8).threshold(trial.curve),
    }
    if trial.probabilities:
        thresholds[PointName("default", 0.5)] = 0.5
    return [point_at(name, trial, threshold) for name, threshold in thresholds.items()]


def _sensitivity(cheapest: ThresholdedScores, costs: Costs, factor: float) -> Sensitivity:
    threshold = (
        cheapest.threshold if factor == 1 else LOWEST_COST.threshold(cheapest.curve.with_miss_costs_times(factor))
    )
    return Sensitivity(
        cost_ratio=factor * costs.fn / costs.fp,
        audited=factor == 1,
        point=point_at(PointName("miss_cost", factor), cheapest, threshold),
    )
