"""What would narrow a gap, and at what price. Every option is judged on rows that did not choose it."""

from typing import Any, Literal

import numpy as np

from auditor.arrays import Array
from auditor.evaluation.points import FEWEST_FOR_A_GAP, is_degenerate, widest_gap
from auditor.evaluation.thresholds import Policy
from auditor.evaluation.trial import Trial
from auditor.results.basics import Metric
from auditor.results.groups import WhatIf
from auditor.tally.counts import Counts

_RECALLS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_OPTIMIZER_ROWS = 1_500
_MOST_GROUPS = 12
Kind = Literal["audited", "threshold", "strategy", "group_thresholds"]


def what_ifs(trial: Trial, column: int, metrics: set[Metric], strategies: dict[str, Trial]) -> list[WhatIf]:
    """`column` is the group column's position; `metrics` are those that show a gap."""
    options: list[tuple[Kind, str, Counts, Array]] = [
        ("audited", "The audited rule", trial.judged, trial.flagged_unseen)
    ]
    for recall in _RECALLS:
        flagged = trial.under(Policy("target_recall", recall)).flagged_unseen
        options.append(("threshold", f"One threshold, for {recall:.0%} recall", trial.judged, flagged))
    options += [
        ("strategy", f"Strategy {name}", other.judged, other.flagged_unseen) for name, other in strategies.items()
    ]
    constraint, aim = _constraint(metrics)
    options.append(
        (
            "group_thresholds",
            f"Thresholds by group, for equal {aim}",
            trial.judged,
            _by_group(trial, column, constraint),
        )
    )

    found: dict[tuple[float, float], WhatIf] = {}
    for kind, name, counts, flagged in options:
        grouping = counts.pooled_groups[column]
        recall, fpr = (float((rows * flagged).sum() / rows.sum()) for rows in (counts.positives, counts.negatives))
        recall_gap = widest_gap(grouping, counts.positives, flagged)
        if recall_gap is not None and (kind == "audited" or not is_degenerate(recall, fpr)):
            cost = float((counts.cost * np.abs(counts.positive - flagged.astype(float))).sum())
            option = WhatIf(
                kind=kind,
                name=name,
                cost=cost,
                recall=recall,
                recall_gap=recall_gap,
                fpr_gap=widest_gap(grouping, counts.negatives, flagged),
            )
            found.setdefault((cost, recall), option)  # tied scores can make two options one
    return list(found.values()) if len(found) > 1 else []


def _constraint(metrics: set[Metric]) -> tuple[str, str]:
    if {"recall", "fpr"} <= metrics:
        return "equalized_odds", "recall and false alarms"
    if "fpr" in metrics:
        return "false_positive_rate_parity", "false alarms"
    if metrics == {"selection"}:
        return "demographic_parity", "selection"
    return "true_positive_rate_parity", "recall"


def _by_group(trial: Trial, column: int, constraint: str) -> Array:
    """The chance that each judged cell is flagged. A group too small to tune keeps the audited decisions."""
    tuning, judged = trial.tuning, trial.judged
    chances = trial.flagged_unseen.astype(float)
    for fold in np.unique(judged.fold):
        sample = _weighted_sample(tuning, column, tuning.fold != fold, by_cost=constraint != "demographic_parity")
        for group, rule in (_optimise(sample, constraint) if sample else {}).items():
            cells = (judged.fold == fold) & (judged.groups[column].codes == group)
            ranks = -judged.level[cells]
            chance = rule.p0 * rule.operation0(ranks) + rule.p1 * rule.operation1(ranks)
            ignored = rule.get("p_ignore", 0)
            chances[cells] = ignored * rule.get("prediction_constant", 0) + (1 - ignored) * chance
    return chances


def _weighted_sample(counts: Counts, column: int, chosen: Array, by_cost: bool) -> list[tuple[int, int, Array]]:
    """Evenly spaced score ranks for each group and label. Classes are sized by cost, so accuracy means low cost."""
    grouping = counts.groups[column]
    fewest = np.minimum(grouping.sum(counts.positives * chosen), grouping.sum(counts.negatives * chosen))
    groups = [int(g) for g in np.argsort(-fewest, kind="stable")[:_MOST_GROUPS] if fewest[g] >= FEWEST_FOR_A_GAP * 0.7]
    mass = (counts.cost if by_cost else counts.rows) * chosen
    sample = []
    for group in groups if len(groups) > 1 else []:
        for label in (0, 1):
            cells = np.flatnonzero(chosen & (grouping.codes == group) & (counts.positive == label))
            size = max(25, round(_OPTIMIZER_ROWS * mass[cells].sum() / (mass.sum() or 1)))
            running = np.cumsum(counts.rows[cells])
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
