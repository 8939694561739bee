"""Comparing strategies, and recommending the simplest one that is not beaten beyond noise."""

from collections.abc import Callable
from functools import partial

import numpy as np

from auditor.metrics import estimates
from auditor.metrics.calibration import calibration
from auditor.metrics.points import is_degenerate, point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.facts.reasons import Choice, PointName
from auditor.results.model import Recommendation, StrategyResult
from auditor.stats.intervals import z_for
from auditor.stats.ranking import average_precision
from auditor.stats.tests import mean_is_positive

LEVEL = 0.05
_WORTHWHILE = 0.01  # a smaller saving does not pay for a more complex model
_AS_CHEAP = 0.05
_SMALLER_GAP = 0.03


def describe_strategy(name: str, trial: ThresholdedScores) -> StrategyResult:
    counts = trial.counts if trial.holdout else trial.judged
    curves = (counts.curve(counts.fold == fold) for fold in np.unique(counts.fold))
    return StrategyResult(
        name=name,
        status="ok",
        auc_pr=estimates.auc_pr(trial.judged),
        auc_pr_by_fold=[average_precision(c.positives, c.negatives).value for c in curves if c.positives.any()],
        roc_auc=estimates.roc_auc(trial.judged),
        at_half=point_at(PointName("threshold", 0.5), trial, 0.5),
        tuned=point_at(PointName("tuned"), trial, trial.threshold),
        expected_cost=estimates.total_cost(trial.judged, trial.flagged_unseen),
        calibration=calibration(trial.judged) if trial.probabilities else None,
    )


def beats(challenger: ThresholdedScores, holder: ThresholdedScores, level: float = LEVEL) -> bool:
    """A paired test over the folds, which sees the noise of training as well as that of the rows."""
    savings = holder.fold_costs - challenger.fold_costs
    return bool(savings.sum() > _WORTHWHILE * holder.fold_costs.sum() and mean_is_positive(savings) < level)


def winners(trials: dict[str, ThresholdedScores], beside_simplest: Callable[[str], ThresholdedScores]) -> list[str]:
    """Those that beat the simplest strategy, which is the first, allowing for how many were tried.

    Five folds can agree by luck, so the saving must also stand out row by row. `beside_simplest` gives a
    strategy's counts with the simplest one's decisions in them.
    """
    simplest, *others = trials
    level = LEVEL / max(len(others), 1)

    def stands_out(name: str) -> bool:
        paired = beside_simplest(name)
        saving = estimates.cost_saved(paired.tuning, paired.cross_fitted, paired.tuning.flagged_at(None))
        return saving.value > z_for(1 - 2 * level) * (saving.high - saving.value) / z_for(0.95)

    return [name for name in others if beats(trials[name], trials[simplest], level) and stands_out(name)]


def choose(trials: dict[str, ThresholdedScores], better: list[str]) -> str:
    """The simplest of the winners that the cheapest does not beat."""
    if not better:
        return next(iter(trials))
    cheapest = min(better, key=lambda name: trials[name].fold_costs.sum())
    return next(name for name in better if not beats(trials[cheapest], trials[name]))


def recommend(
    chosen: str,
    trials: dict[str, ThresholdedScores],
    better: list[str],
    table: list[StrategyResult],
    skill: bool,
    fixed_threshold: bool,
) -> Recommendation:
    return Recommendation(
        strategy=chosen,
        reason=_reason(chosen, trials, better, skill, fixed_threshold),
        cheaper_beyond_noise=better if skill and (fixed_threshold or chosen in better) else [],
        smaller_gap=_with_smaller_gap(chosen, trials, table) if skill else [],
    )


def _reason(
    chosen: str, trials: dict[str, ThresholdedScores], better: list[str], skill: bool, fixed_threshold: bool
) -> Choice:
    simplest = next(iter(trials))
    costs = {name: trial.fold_costs.sum() for name, trial in trials.items()}
    cheapest = min(costs, key=costs.__getitem__)
    choice = partial(Choice, simplest=simplest, on_earlier_rows=bool(trials[chosen].holdout))
    if not skill:
        return Choice("no_skill", simplest)
    if len(trials) == 1:
        return choice("only_one")
    if chosen != simplest:
        return choice("cheaper", rivals=(chosen,), saving=1 - costs[chosen] / costs[simplest])
    if better:
        return choice("fixed_threshold" if fixed_threshold else "sample_only", rivals=tuple(better))
    if costs[cheapest] >= 0.999 * costs[simplest]:
        return choice("none_cheaper")
    return choice("within_noise", rivals=(cheapest,), saving=1 - costs[cheapest] / costs[simplest])


def _with_smaller_gap(chosen: str, trials: dict[str, ThresholdedScores], table: list[StrategyResult]) -> list[str]:
    points = {strategy.name: strategy.tuned for strategy in table if strategy.tuned}
    gap = points[chosen].recall_gap
    return [
        name
        for name, point in points.items()
        if gap is not None
        and point.recall_gap is not None
        and point.recall_gap <= gap - _SMALLER_GAP
        and not is_degenerate(point.recall, point.fpr)
        and not beats(trials[chosen], trials[name])
        and trials[name].fold_costs.sum() <= (1 + _AS_CHEAP) * trials[chosen].fold_costs.sum()
    ]
