"""A result's figures under flat names."""

import re
from collections.abc import Iterator

from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, WORST_FIRST, Estimate

_NOT_FOR_TRACKERS = re.compile(r"[^\w-]+")
Named = Iterator[tuple[tuple[str, ...], Estimate | float | None]]


def flat_metrics(result: Result) -> dict[str, float]:
    found: dict[str, float] = {}
    for parts, figure in (*_overall(result), *_by_group(result), *_against_others(result)):
        name = ".".join(_NOT_FOR_TRACKERS.sub("_", part).strip("_") or "_" for part in parts)
        while name in found:  # such as "<30" and ">30"
            name += "_"
        if isinstance(figure, Estimate):
            found |= {name: figure.value, f"{name}.low": figure.low, f"{name}.high": figure.high}
        elif figure is not None:
            found[name] = float(figure)
    return found


def _overall(result: Result) -> Named:
    yield ("rows",), result.data.rows_audited
    for status in WORST_FIRST[: WORST_FIRST.index("inconclusive") + 1]:
        yield ("findings", status), sum(finding.status == status for finding in result.findings)
    yield ("positive_rate",), result.imbalance.positive_rate if result.imbalance else None
    if selection := result.selection:
        yield ("threshold",), selection.threshold
        yield ("selection",), selection.rate
    if not (point := result.operating_point):
        return
    yield from (((name,), each) for name, each in point.intervals.items() if name != "selection" or not selection)
    if not (ranking := result.ranking):
        return
    yield ("auc_pr",), point.auc_pr
    yield ("roc_auc",), point.auc_pr and ranking.roc_auc
    for name in ("gini", "ks", "specificity", "npv", "flags_per_case"):
        yield (name,), getattr(ranking.performance, name, None)
    yield ("brier",), ranking.calibration.brier if ranking.calibration else None
    if result.economics and result.costs and not result.costs.assumed:
        yield ("expected_cost",), result.economics.expected_cost


def _by_group(result: Result) -> Named:
    for attribute in (each for each in result.fairness if each.is_column):
        column = attribute.attribute
        yield from (((f"{gap.metric}_gap", column), gap.value) for gap in attribute.gaps)
        lowest = [table.lowest_ratio for table in attribute.allocations]
        yield ("lowest_ratio", column), min(lowest) if lowest and None not in lowest else None
        for group in attribute.groups:
            rates = {"outcome_rate": group.outcome_rate} | {metric: group.rate(metric) for metric in METRIC_NAMES}
            yield from (((name, column, group.name), rate.value) for name, rate in rates.items() if rate)


def _against_others(result: Result) -> Named:
    for rival in result.versus:
        yield from (((name, rival.name), getattr(rival, name)) for name in ("roc_auc", "roc_auc_difference"))
    if training := result.training_data:
        yield from (((name,), getattr(training, name)) for name in ("roc_auc_drop", "score_psi"))
    for period in result.periods:
        yield ("score_psi", period.name), period.score_psi
        yield ("roc_auc", period.name), period.roc_auc and period.roc_auc.value
