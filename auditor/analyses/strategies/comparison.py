"""Each strategy's figures, and the reason for the one that was chosen."""

from functools import partial

import numpy as np

from auditor.metrics import estimates
from auditor.metrics.calibration import calibration
from auditor.metrics.points import is_degenerate, point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.models.choice import beats
from auditor.models.model import Training
from auditor.population.population import rarer_class
from auditor.results.facts.reasons import Choice, PointName
from auditor.results.model import Recommendation, StrategyResult
from auditor.stats.ranking import average_precision

_AS_CHEAP = 0.05
_SMALLER_GAP = 0.03


def describe_strategy(name: str, scored: ThresholdedScores) -> StrategyResult:
    counts = scored.counts if scored.holdout else scored.judged
    curves = (counts.curve(counts.fold == fold) for fold in np.unique(counts.fold))
    return StrategyResult(
        name=name,
        status="ok",
        auc_pr=estimates.auc_pr(scored.judged),
        auc_pr_by_fold=[average_precision(c.positives, c.negatives).value for c in curves if c.positives.any()],
        roc_auc=estimates.roc_auc(scored.judged),
        at_half=point_at(PointName("threshold", 0.5), scored, 0.5),
        tuned=point_at(PointName("tuned"), scored, scored.threshold),
        expected_cost=estimates.total_cost(scored.judged, scored.flagged_unseen),
        calibration=calibration(scored.judged) if scored.probabilities else None,
    )


def recommend(
    chosen: str, training: Training, table: list[StrategyResult], skill: bool, fixed_threshold: bool
) -> Recommendation:
    strategies, better = training.scored, training.cheaper
    return Recommendation(
        strategy=chosen,
        reason=_reason(chosen, strategies, better, skill, fixed_threshold),
        cheaper_beyond_noise=better if skill and (fixed_threshold or chosen in better) else [],
        smaller_gap=_with_smaller_gap(chosen, strategies, table) if skill else [],
        rare_class_lift=_rare_class_lift(training.plain),
    )


def _rare_class_lift(scored: ThresholdedScores) -> float:
    """AUC-PR over chance. When most rows are positive, twice chance is out of reach, so the other class counts."""
    curve, rate = scored.curve, scored.tuning.positive_rate
    if rarer_class(rate):
        return average_precision(curve.positives, curve.negatives).value / rate
    return average_precision(curve.negatives[::-1], curve.positives[::-1]).value / (1 - rate)


def _reason(
    chosen: str, strategies: dict[str, ThresholdedScores], better: list[str], skill: bool, fixed_threshold: bool
) -> Choice:
    simplest = next(iter(strategies))
    costs = {name: scored.fold_costs.sum() for name, scored in strategies.items()}
    cheapest = min(costs, key=costs.__getitem__)
    choice = partial(Choice, simplest=simplest, on_earlier_rows=bool(strategies[chosen].holdout))
    if not skill:
        return Choice("no_skill", simplest)
    if len(strategies) == 1:
        return choice("only_one")
    if chosen != simplest:
        return choice("cheaper", rivals=(chosen,), saving=1 - costs[chosen] / costs[simplest])
    if better:
        return choice("fixed_threshold" if fixed_threshold else "sample_only", rivals=tuple(better))
    if costs[cheapest] >= 0.999 * costs[simplest]:
        return choice("none_cheaper")
    return choice("within_noise", rivals=(cheapest,), saving=1 - costs[cheapest] / costs[simplest])


def _with_smaller_gap(chosen: str, strategies: dict[str, ThresholdedScores], table: list[StrategyResult]) -> list[str]:
    points = {strategy.name: strategy.tuned for strategy in table if strategy.tuned}
    gap = points[chosen].recall_gap
    return [
        name
        for name, point in points.items()
        if gap is not None
        and point.recall_gap is not None
        and point.recall_gap <= gap - _SMALLER_GAP
        and not is_degenerate(point.recall, point.fpr)
        and not beats(strategies[chosen], strategies[name])
        and strategies[name].fold_costs.sum() <= (1 + _AS_CHEAP) * strategies[chosen].fold_costs.sum()
    ]
