"""Thresholds that differ by group, from fairlearn's optimizer. They serve only as a what-if."""

from functools import partial
from typing import Any

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.spreads import FEWEST_FOR_A_GAP
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, threshold_at

_OPTIMIZER_ROWS = 1_500
_MOST_GROUPS = 12
_HALVINGS = 7


def flagged_by_group(scored: ThresholdedScores, column: int, constraint: str) -> tuple[Array, dict[str, float]]:
    """Each judged cell's decision, by thresholds that other folds chose; and those that all tuning rows choose.

    A group too small to tune keeps the audited decisions.
    """
    tuning, judged = scored.tuning, scored.judged
    sample_weight = tuning.weight if constraint == "demographic_parity" else _sample_weight(scored, column, constraint)

    # The cost is flat near its lowest, so each fold would find another rate to even out than the stated thresholds do.
    rules = _optimise(_weighted_sample(tuning, column, sample_weight), constraint)
    chosen_on = partial(_thresholds, rules, tuning, column, constraint)
    flagged, grouping = scored.flagged_unseen.copy(), judged.groups[column]
    for fold in np.unique(judged.fold):
        for group, threshold in chosen_on(tuning.fold != fold).items():
            cells = (judged.fold == fold) & (grouping.codes == group)
            flagged[cells] = judged.score[cells] >= threshold
    stated = {
        grouping.names[group]: scored.sign * value + 0.0 for group, value in sorted(chosen_on(tuning.rows > 0).items())
    }
    return flagged, {name: value for name, value in stated.items() if name in judged.outcome_groups[column].names}


def _thresholds(rules: dict[int, Any], counts: Counts, column: int, constraint: str, chosen: Array) -> dict[int, float]:
    """The optimizer tosses coins between two thresholds. In their place, the one with the rate that it evened out."""
    chances, found = _applied(rules, counts, column, np.zeros(len(counts))), {}
    for group in rules:
        cells = counts.groups[column].codes == group
        if not (cells & chosen).any():
            continue
        curve = counts.curve(cells & chosen)
        weight, flagged = {
            "true_positive_rate_parity": (counts.positives, curve.caught),
            "false_positive_rate_parity": (counts.negatives, curve.flagged - curve.caught),
        }.get(constraint, (counts.weight, curve.selected))
        cut = int(np.abs(flagged - flagged[-1] * np.average(chances[cells], weights=weight[cells])).argmin())
        found[group] = threshold_at(curve, cut, min(cut, len(curve.scores) - cut) // 100)
    return found


def _sample_weight(scored: ThresholdedScores, column: int, constraint: str) -> Array:
    """The costs; or, where the user fixed the operating point, costs under which the optimizer comes closest to it."""
    tuning, audited = scored.tuning, scored.cross_fitted
    if scored.rule == LOWEST_COST:
        return tuning.cost
    kept = tuning.positives if scored.rule.name == "target_recall" else tuning.weight
    miss_cost, step, tried = 1 / tuning.positive_rate - 1, 10.0, []
    for _ in range(_HALVINGS):
        sample_weight = tuning.negatives + miss_cost * tuning.positives
        rules = _optimise(_weighted_sample(tuning, column, sample_weight), constraint)
        excess = (kept * (_applied(rules, tuning, column, audited) - audited)).sum()
        tried.append((abs(excess), sample_weight))
        miss_cost, step = miss_cost / step ** np.sign(excess), step**0.5
    return np.asarray(min(tried, key=lambda attempt: attempt[0])[1])


def _applied(rules: dict[int, Any], counts: Counts, column: int, otherwise: Array) -> Array:
    chances = otherwise.astype(float)
    for group, rule in rules.items():
        cells = counts.groups[column].codes == group
        ranks = -counts.level[cells]
        chance = rule.p0 * rule.operation0(ranks) + rule.p1 * rule.operation1(ranks)
        ignored = rule.get("p_ignore", 0)
        chances[cells] = ignored * rule.get("prediction_constant", 0) + (1 - ignored) * chance
    return chances


def _weighted_sample(counts: Counts, column: int, sample_weight: Array) -> list[tuple[int, int, Array]]:
    """Evenly spaced score ranks for each group and label. Classes are sized by weight, so accuracy means low cost."""
    grouping = counts.groups[column]
    fewest = np.minimum(*(grouping.sum(counts.rows * side) for side in (counts.positive, counts.negative)))
    groups = [int(g) for g in np.argsort(-fewest, kind="stable")[:_MOST_GROUPS] if fewest[g] >= FEWEST_FOR_A_GAP * 0.7]
    mass = sample_weight * counts.labelled
    sample = []
    for group in groups if len(groups) > 1 else []:
        for label in (0, 1):
            cells = np.flatnonzero((grouping.codes == group) & (counts.outcome == label))
            size = max(25, round(_OPTIMIZER_ROWS * mass[cells].sum() / (mass.sum() or 1)))
            running = np.cumsum(counts.weight[cells])
            picked = cells[np.searchsorted(running, (np.arange(size) + 0.5) / size * running[-1])]
            sample.append((group, label, -counts.level[picked].astype(float)))
    return sample


def _optimise(sample: list[tuple[int, int, Array]], constraint: str) -> dict[int, Any]:
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.base import BaseEstimator

    class GivenScores(BaseEstimator):  # type: ignore[misc]
        def fit(self, *_: Array) -> "GivenScores":
            return self

        def __sklearn_is_fitted__(self) -> bool:
            return True

        def predict(self, scores: Array) -> Array:
            return np.asarray(scores)[:, 0]

    if not sample:
        return {}
    sizes = [len(ranks) for _, _, ranks in sample]
    optimizer = ThresholdOptimizer(
        estimator=GivenScores(), constraints=constraint, prefit=True, predict_method="predict", grid_size=200
    )
    optimizer.fit(
        np.concatenate([ranks for _, _, ranks in sample])[:, None],
        np.repeat([label for _, label, _ in sample], sizes),
        sensitive_features=np.repeat([group for group, _, _ in sample], sizes),
    )
    return dict(optimizer.interpolated_thresholder_.interpolation_dict)
