"""The states of the threshold explorer: counts, costs and each group's rates, at a few dozen thresholds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from auditor.analyses.costs.economics import COST_FACTORS
from auditor.analyses.costs.stops import choose_stops, cut_at, flagged_rows, round_thresholds, spread_thresholds
from auditor.arrays import Array, ratio_of
from auditor.counting.amounts import each_amount
from auditor.counting.counts import Counts
from auditor.metrics.rates import RATES, rates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, cheapest_threshold
from auditor.metrics.variance import squared_residuals, weight_caution
from auditor.population.pooling import Pooled
from auditor.population.population import UNKNOWN
from auditor.results.basics import Metric
from auditor.results.model import STOP_RATES, CostRatio, Costs, Explorer, Stop
from auditor.stats.intervals import design_effect, wilson

_MOST_GROUPS = 12
_OUTCOMES = (UNKNOWN, 0, 1)


def describe_explorer(scored: ThresholdedScores, costs: Costs, judged: list[Metric]) -> Explorer:
    counts = scored.judged
    curve = counts.curve()
    cheapest = {miss: _cheapest(scored, miss / costs.fn) for miss in _miss_costs(costs)}
    rounds = round_thresholds(curve, scored.probabilities)
    wanted = [cheapest[costs.fn], *rounds, *cheapest.values(), *spread_thresholds(curve)]
    thresholds = choose_stops(counts, curve, scored.threshold, wanted)
    metrics = [metric for metric in STOP_RATES if metric in ("recall", "fpr", *judged)]
    groups, by_stop = _group_rates(scored, np.array(list(thresholds.values())), metrics)
    caught, alarms = (
        flagged_rows(counts, curve, counts.table_rows * side) for side in (counts.positive, counts.negative)
    )
    stops = {}
    for (cut, threshold), group_rates in zip(thresholds.items(), by_stop, strict=True):
        tp, fp = round(caught[cut]), round(alarms[cut])
        stops[cut] = Stop(
            threshold=scored.sign * threshold + 0.0,
            tp=tp,
            fp=fp,
            fn=round(caught[-1]) - tp,
            tn=round(alarms[-1]) - fp,
            flags_per_thousand=round(1_000 * curve.selected[cut] / curve.selected[-1], 5),
            costs=[
                float(f"{curve.alarm_cost[cut] + miss / costs.fn * curve.missed_cost[cut]:.12g}") for miss in cheapest
            ],
            **group_rates,
        )
    cuts = sorted(stops, key=lambda cut: stops[cut].threshold)

    def nearest_stop(threshold: float) -> int:
        return int(np.abs(np.array(cuts) - cut_at(curve, threshold)).argmin())

    return Explorer(
        groups=groups,
        stops=[stops[cut] for cut in cuts],
        ratios=[
            CostRatio(ratio=miss / costs.fp, cost_fn=miss, cheapest_stop=nearest_stop(threshold))
            for miss, threshold in cheapest.items()
        ],
        audited_stop=None if scored.threshold is None else nearest_stop(scored.threshold),
        audited_ratio=list(cheapest).index(costs.fn),
        approximate_intervals=counts.clusters is not None or None,
    )


def _miss_costs(costs: Costs) -> list[float]:
    """The audited one, those of the table of other costs, and round ratios to a false alarm within ten times it."""
    if costs.fn_column or costs.fp_column:  # no option can scale a column
        return [costs.fn]
    audited = costs.fn / costs.fp
    sides = [digit * 10.0**power for power in range(7) for digit in (1, 2, 5)]
    ratios = [ratio for side in sides for ratio in (side, 1 / side) if 0.1 <= ratio / audited <= 10]
    ratios += [audited * factor for factor in COST_FACTORS]
    others = {float(f"{costs.fp * ratio:.12g}") for ratio in {*map(_two_digits, ratios)} - {_two_digits(audited)}}
    return sorted({costs.fn, *others})


def _two_digits(ratio: float) -> float:
    """So that it is just what its label says: 6.3:1, or 1:16."""
    return float(f"{ratio:.2g}") if ratio >= 1 else 1 / _two_digits(1 / ratio)


def _cheapest(scored: ThresholdedScores, factor: float) -> float:
    """If a miss cost this many times as much."""
    threshold = scored.under(LOWEST_COST).threshold if factor == 1 else cheapest_threshold(scored.curve, factor)
    assert threshold is not None
    return threshold


def _group_rates(
    scored: ThresholdedScores, falling: Array, metrics: list[Metric]
) -> tuple[list[tuple[str, str]], list[dict[str, Any]]]:
    """The groups, and for each of the `falling` thresholds their rates, as a stop holds them."""
    counts = scored.judged
    band = np.searchsorted(-falling, -counts.scores)[counts.level]  # the first threshold that flags each cell
    names: list[tuple[str, str]] = []
    by_stop: list[dict[str, Any]] = [{STOP_RATES[metric]: [] for metric in metrics} for _ in falling]
    of_outcomes: list[Metric] = [metric for metric in metrics if metric != "selection"]
    of_decisions: list[Metric] = [metric for metric in metrics if metric == "selection"]
    for decisions, outcomes in counts.shown_groups:
        largest = np.sort(np.argsort(-outcomes.sum(counts.rows * counts.labelled), kind="stable")[:_MOST_GROUPS])
        shown = largest[~(decisions if of_decisions else outcomes).withheld[largest]]
        names += [(outcomes.attribute, outcomes.names[group]) for group in shown]
        for grouping, its_metrics in ((outcomes, of_outcomes), (decisions, of_decisions)):
            for metric, table in _rate_tables(scored, band, len(falling), grouping, shown, its_metrics):
                for stop, row in zip(by_stop, table.tolist(), strict=True):
                    stop[STOP_RATES[metric]] += [None if np.isnan(rate[0]) else tuple(rate) for rate in row]
    return names, by_stop


def _rate_tables(
    scored: ThresholdedScores, band: Array, stops: int, grouping: Pooled, shown: Array, metrics: list[Metric]
) -> Iterator[tuple[Metric, Array]]:
    """Value, low and high, by stop and shown group. NaN where there is no rate, or it is withheld."""
    if not metrics:
        return
    groups = len(shown) + 1  # the last holds all the others
    place = np.full(len(grouping.names), len(shown))
    place[shown] = np.arange(len(shown))
    codes = place[grouping.codes]
    stacked, flagged, stop_and_group = _at_every_stop(scored.judged, band, stops, codes, groups)
    for metric in metrics:
        found = rates(stacked, metric, flagged, stop_and_group, stops * groups)
        effective = found.effective.reshape(stops, groups) / _cluster_effect(scored, metric, codes, groups)
        effective = np.where(np.append(grouping.withheld[shown], True) | ~(effective > 0), np.nan, effective)
        values = np.where(np.isnan(effective), np.nan, found.values.reshape(stops, groups))
        yield metric, np.stack(wilson(values, effective), axis=-1)[:, :-1].round(8)


def _at_every_stop(counts: Counts, band: Array, stops: int, codes: Array, groups: int) -> tuple[Counts, Array, Array]:
    """A small table with a cell for each flag, stop, group and outcome; and each cell's flag, and its stop and group.

    One pass over the rows then serves every stop, by the same formulas as the audited point.
    """
    shape = (stops + 1, groups, len(_OUTCOMES))
    cell = (band * groups + codes) * len(_OUTCOMES) + (counts.outcome - UNKNOWN)

    def either_side(amount: Array) -> Array:
        by_band = np.bincount(cell, amount, np.prod(shape)).reshape(shape)
        return np.array([by_band[::-1].cumsum(axis=0)[-2::-1], by_band.cumsum(axis=0)[:-1]]).ravel()

    flag, stop, group, outcome = np.indices((2, stops, *shape[1:])).reshape(4, -1)
    amounts = each_amount(counts.amounts, either_side)
    levels = np.array([1.0, 0.0])
    stacked = Counts(levels, levels, 1 - flag, outcome + UNKNOWN, np.ones_like(flag), groups=[], **amounts)
    return stacked, flag == 1, stop * groups + group


def _cluster_effect(scored: ThresholdedScores, metric: Metric, codes: Array, groups: int) -> Array:
    """How much people who repeat widen each group's interval. It is slow, so it is measured at the audited point."""
    counts = scored.judged
    if counts.clusters is None:
        return np.ones(groups)
    among, counted = (part(counts.outcome, scored.flagged) for part in RATES[metric])
    hits, trials = (np.bincount(codes, counts.weight * cells, groups) for cells in (among & counted, among))
    residuals = squared_residuals(counts, (counted - ratio_of(hits, trials, 0)[codes]) * among, among, codes, groups)
    # A rate takes the larger of this effect and the caution for uneven weights, which it has already.
    return np.asarray(np.maximum(design_effect(*residuals) / weight_caution(counts, among, codes, groups), 1))
