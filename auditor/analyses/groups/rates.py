"""Each group's counts and rates."""

from dataclasses import replace
from typing import Any

import numpy as np

from auditor.analyses.groups.compared import GroupRates
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.counting.tally import KINDS, Tally
from auditor.metrics.points import confusion
from auditor.metrics.rates import METRICS, RATES, Rates, rates_by
from auditor.population.groups import Grouping
from auditor.population.pooling import Pooled, Shown
from auditor.population.population import UNKNOWN
from auditor.results.basics import Metric
from auditor.results.groups import Group


def outcome_groups(counts: Counts, grouping: Pooled) -> list[Group]:
    """What can be said without a model."""
    outcomes = rates_by(counts, "outcome", None, grouping)
    sizes = grouping.sum(counts.table_rows * (counts.labelled | ~counts.labelled.any()))
    rows, positives, negatives = map(
        grouping.sum, (counts.table_rows * counts.positive, counts.positives, counts.negatives)
    )
    ratios = ratio_of(np.maximum(positives, negatives), np.minimum(positives, negatives), 0)
    estimates = outcomes.estimates()
    return [
        Group(name=name, n=round(sizes[at]))
        if grouping.withheld[at] or not outcomes.rows[at]
        else Group(
            name=name,
            n=round(sizes[at]),
            positives=round(rows[at]),
            outcome_rate=estimates[at],
            imbalance_ratio=ratios[at] or None,
        )
        for at, name in enumerate(grouping.names)
    ]


def group_rates(counts: Counts, groupings: Shown, flagged: Array, metric: Metric) -> GroupRates:
    grouping = groupings.decisions if metric == "selection" else groupings.outcomes
    shown, known = np.flatnonzero(~groupings.decisions.withheld), ~grouping.withheld
    found = rates_by(counts, metric, flagged, grouping)
    rows, weight = (groupings.decisions.sum(amount) for amount in (counts.rows, counts.weight))
    trials = grouping.sum(counts.weight * RATES[metric].among(counts.outcome, flagged))
    return GroupRates(
        metric,
        [grouping.names[at] for at in shown.tolist()],
        shares=(rows / rows.sum())[shown],
        weight_shares=(weight / weight.sum())[shown],
        rates=np.where(known, found.values, np.nan)[shown],
        trials=(found.rows * known)[shown],
        effective=(found.effective * known)[shown],
        weights=(trials * known)[shown],
    )


def rate_tables(counts: Counts, groupings: Shown, flagged: Array, is_named: bool = False) -> dict[Metric, GroupRates]:
    """fairlearn disaggregates the columns that the user named. It is slow, so the many other views do without."""
    grouping, by_outcome = groupings
    metrics: tuple[Metric, ...] = METRICS if counts.labelled.any() else ("selection",)
    tables = {metric: group_rates(counts, groupings, flagged, metric) for metric in metrics}
    if not is_named:
        return tables
    has_outcomes = ~by_outcome.withheld & (by_outcome.sum(counts.rows * counts.labelled) > 0)
    weights = [_weights_by_kind(counts, each, flagged, has_outcomes)[~grouping.withheld] for each in groupings]
    found = _fairlearn_rates(metrics, *weights)
    return {metric: replace(tables[metric], rates=found[:, at]) for at, metric in enumerate(metrics)}


def parity_differences(tables: dict[Metric, GroupRates]) -> dict[str, float | None]:
    widest = {metric: float(np.ptp(table.rates[table.defined])) for metric, table in tables.items() if table.pairs}
    odds = max((widest[metric] for metric in ("recall", "fpr") if metric in widest), default=None)
    return {"demographic_parity_difference": widest.get("selection"), "equalized_odds_difference": odds}


def rate_groups(
    counts: Counts,
    groupings: Shown,
    flagged: Array,
    probabilities: bool,
    tables: dict[Metric, GroupRates] | None = None,
) -> list[Group]:
    """`tables` are their rates, if those are known already."""
    grouping, by_outcome = groupings
    groups, tables = outcome_groups(counts, by_outcome), tables or rate_tables(counts, groupings, flagged)
    has_outcomes = np.array([group.outcome_rate is not None for group in groups])
    details = _error_details(counts, by_outcome, flagged, probabilities, has_outcomes)
    decided, chosen = (grouping.sum(counts.table_rows * cells) for cells in (True, flagged))
    estimates = {metric: Rates(t.rates, t.trials, t.effective).estimates() for metric, t in tables.items()}
    for position, at in enumerate(np.flatnonzero(~grouping.withheld)):
        details[at] |= {metric: found[position] for metric, found in estimates.items()}
        details[at] |= {"decided": round(decided[at]), "flagged": round(chosen[at])}
    return [group.model_copy(update=found) for group, found in zip(groups, details, strict=True)]


def _error_details(
    counts: Counts, grouping: Grouping, flagged: Array, probabilities: bool, has_outcomes: Array
) -> list[dict[str, Any]]:
    details: list[dict[str, Any]] = [{} for _ in grouping.names]
    if not has_outcomes.any():
        return details
    kinds = {
        kind: grouping.sum(counts.table_rows * cells) for kind, cells in confusion(counts.outcome, flagged).items()
    }
    totals = {"cost_per_row": counts.cost * (flagged != counts.positive)}
    if probabilities:
        totals["mean_score"] = counts.labelled_weight * counts.typical_score
    means = {
        name: ratio_of(grouping.sum(total), grouping.sum(counts.labelled_weight)) for name, total in totals.items()
    }
    for at in np.flatnonzero(has_outcomes):
        details[at] = {kind: round(rows[at]) for kind, rows in kinds.items()}
        details[at] |= {name: float(values[at]) for name, values in means.items()}
    return details


def _weights_by_kind(counts: Counts, grouping: Grouping, flagged: Array, has_outcomes: Array) -> Array:
    """A row for each group and a column for each of the kinds. Outcomes that may not be shown count as unknown."""
    weights = Tally(counts, flagged, grouping.codes, len(grouping.names)).table(counts.weight)
    by_flag = weights[~has_outcomes].reshape(-1, 3, 2).sum(axis=1)
    weights[~has_outcomes] = np.tile(by_flag, 3) * (KINDS[0] == UNKNOWN)
    return weights


def _fairlearn_rates(metrics: tuple[Metric, ...], by_decision: Array, by_outcome: Array) -> Array:
    """A row a group. fairlearn gets each as six weighted rows, and our own rates: its give 0 without a denominator."""
    from fairlearn.metrics import MetricFrame

    def all_rates(y_true: Array, y_pred: Array, by_decision: Array, by_outcome: Array) -> tuple[float, ...]:
        """In one function, as fairlearn takes long to hand over each group's rows."""
        return tuple(RATES[m].of(y_true, y_pred, by_decision if m == "selection" else by_outcome) for m in metrics)

    if not (groups := len(by_decision)):
        return np.zeros((0, len(metrics)))
    outcomes, flags = np.tile(KINDS, groups)
    frame = MetricFrame(
        metrics=all_rates,
        y_true=outcomes,
        y_pred=flags,
        sensitive_features=np.repeat(np.arange(groups), len(KINDS[0])),
        sample_params={"by_decision": by_decision.ravel(), "by_outcome": by_outcome.ravel()},
    )
    return np.array(frame.by_group.tolist())
