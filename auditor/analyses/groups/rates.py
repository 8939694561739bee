"""Each group's counts and rates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from auditor.analyses.groups.gaps import GroupRates
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics import estimates
from auditor.population.groups import Grouping
from auditor.results.basics import SMALLEST_SHOWN, Metric
from auditor.results.groups import Group

_MOST_GROUPS_RANKED = 30


@dataclass(frozen=True)
class GroupTable:
    groups: list[Group]
    rates: dict[Metric, GroupRates]
    demographic_parity_difference: float | None
    equalized_odds_difference: float | None


def outcome_groups(counts: Counts, grouping: Grouping) -> list[Group]:
    """What can be said without a model."""
    rows, positives = grouping.sum(counts.rows), grouping.sum(counts.positives)
    labelled = positives.any()  # an audit with a target always has positives
    effective = estimates.effective_trials(counts, counts.positives, counts.rows, grouping.codes, len(rows))
    return [
        Group(name=name, n=round(n))
        if n < SMALLEST_SHOWN * counts.weight or not labelled
        else Group(
            name=name,
            n=round(n),
            positives=round(k),
            outcome_rate=estimates.rate_estimate(k / n, worth),
            imbalance_ratio=max(k, n - k) / min(k, n - k) if 0 < k < n else None,
        )
        for name, n, k, worth in zip(grouping.names, rows, positives, effective, strict=True)
    ]


def rate_groups(counts: Counts, grouping: Grouping, flagged: Array, ranked: bool, probabilities: bool) -> GroupTable:
    groups = outcome_groups(counts, grouping)
    rows = grouping.sum(counts.rows)
    shown = np.flatnonzero(rows >= SMALLEST_SHOWN * counts.weight)
    cells = {
        name: grouping.sum(amount * (flagged == decision))
        for name, amount, decision in (
            ("tp", counts.positives, True),
            ("fn", counts.positives, False),
            ("fp", counts.negatives, True),
            ("tn", counts.negatives, False),
        )
    }
    by_group, differences = _fairlearn_rates(np.column_stack(list(cells.values()))[shown])
    rates = {}
    for metric in estimates.METRICS:
        hits, trials = estimates.hits_and_trials(counts, flagged, metric)
        effective = estimates.effective_trials(counts, hits, trials, grouping.codes, len(rows))
        names = [grouping.names[at] for at in shown]
        rates[metric] = GroupRates(
            metric, names, rows[shown] / rows.sum(), by_group[metric], grouping.sum(trials)[shown], effective[shown]
        )

    costs = grouping.sum(counts.cost * (flagged != counts.positive))
    scores = grouping.sum(counts.rows * counts.typical_score) if probabilities else None
    expected = grouping.sum(counts.rows * _rate_at_score(counts))
    largest = set(np.argsort(-rows, kind="stable")[:_MOST_GROUPS_RANKED]) if ranked else set()
    for position, at in enumerate(shown):
        details: dict[str, Any] = {name: round(values[at]) for name, values in cells.items()}
        details |= {
            metric: estimates.rate_estimate(r.rates[position], r.effective[position]) for metric, r in rates.items()
        }
        details |= {
            "cost_per_row": float(costs[at] / rows[at]),
            "mean_score": None if scores is None else float(scores[at] / rows[at]),
        }
        details["expected_rate"] = float(expected[at] / rows[at]) if ranked else None
        if at in largest and groups[at].imbalance_ratio:
            details["roc_auc"] = estimates.roc_auc(counts.where(grouping.codes == at))
        groups[at] = groups[at].model_copy(update=details)
    odds = [differences[metric] for metric in ("recall", "fpr") if metric in differences]
    return GroupTable(groups, rates, differences.get("selection"), max(odds, default=None))


def _rate_at_score(counts: Counts) -> Array:
    """For each cell, the outcome rate of all rows with about its score. This needs no probabilities."""
    mass = counts.by_level(counts.rows / counts.rows.sum() + counts.positives / counts.positives.sum()) / 2
    band = (50 * (np.cumsum(mass) - mass / 2)).astype(np.intp)[counts.level]
    return np.asarray(np.bincount(band, counts.positives)[band] / np.bincount(band, counts.rows)[band])


def _fairlearn_rates(confusions: Array) -> tuple[dict[Metric, Array], dict[str, float]]:
    """Each row of `confusions` is a group's tp, fn, fp and tn. fairlearn gets them as four weighted rows."""
    from fairlearn.metrics import MetricFrame

    if not len(confusions):
        return {metric: np.zeros(0) for metric in estimates.METRICS}, {}
    frame = MetricFrame(
        metrics=_RATES,
        y_true=np.tile([1, 1, 0, 0], len(confusions)),
        y_pred=np.tile([1, 0, 1, 0], len(confusions)),
        sensitive_features=np.repeat(np.arange(len(confusions)), 4),
        sample_params={metric: {"rows": confusions.ravel()} for metric in _RATES},
    )
    by_group = {metric: frame.by_group[metric].to_numpy(float) for metric in estimates.METRICS}
    comparable = [metric for metric, rates in by_group.items() if np.isfinite(rates).sum() > 1]
    return by_group, {metric: float(frame.difference()[metric]) for metric in comparable}


def _share(hit: Array, among: Array, rows: Array) -> float:
    """NaN without a denominator. fairlearn's own metrics give 0 there, which would invent a gap."""
    total = (among * rows).sum()
    return float((hit * among * rows).sum() / total) if total else np.nan


_RATES: dict[Metric, Callable[[Array, Array, Array], float]] = {
    "recall": lambda y_true, y_pred, rows: _share(y_pred, y_true, rows),
    "fpr": lambda y_true, y_pred, rows: _share(y_pred, 1 - y_true, rows),
    "precision": lambda y_true, y_pred, rows: _share(y_true, y_pred, rows),
    "selection": lambda y_true, y_pred, rows: _share(y_pred, np.ones(len(rows)), rows),
}
