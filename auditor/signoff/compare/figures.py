"""Changes in the model's overall figures."""

import math
from collections.abc import Iterator

from auditor.metrics.expected import LEAST_RATIO
from auditor.results import Result
from auditor.results.basics import Estimate, Metric
from auditor.results.facts.changes import RawChange
from auditor.signoff.compare.shifts import LEVEL, Shift, aim, positive_rates, reading_of, share_shift
from auditor.signoff.compare.trades import FIGURE_LEVEL, Trade, ranks_better


def figure_changes(old: Result, new: Result, retuned: bool) -> Iterator[RawChange]:
    before, after = old.operating_point, new.operating_point
    if not (before and after and old.ranking and new.ranking and (rates := positive_rates(old, new))):
        yield from _selection_changes(old, new, retuned)
        return
    level = FIGURE_LEVEL
    reliable = int(not (old.selective_labels or new.selective_labels))
    # Precision, AUC-PR and cost all move with the positive rate, whatever the model does.
    same_mix = reliable and not rates.direction(0.01)
    if before.auc_pr and after.auc_pr:
        auc_pr, roc_auc = (
            Shift(before.auc_pr, after.auc_pr, False),
            Shift(old.ranking.roc_auc, new.ranking.roc_auc, False),
        )
        yield RawChange("figures", "auc_pr", *auc_pr.values, reading_of(auc_pr.direction(level), int(same_mix)))
        yield RawChange("figures", "roc_auc", *roc_auc.values, reading_of(roc_auc.direction(level), reliable))
    yield from _calibration_change(old, new) if reliable else ()
    if before.threshold != after.threshold:
        yield RawChange("figures", "threshold", before.threshold, after.threshold, "noise" if retuned else "changed")
    shifts = {m: Shift(before.intervals[m], after.intervals[m]) for m in before.intervals if m in after.intervals}
    # More recall for more false alarms, or less for fewer, is a move along the curve and no loss.
    traded = retuned and (after.recall - before.recall) * (after.fpr - before.fpr) > 0
    trade = Trade(shifts["recall"], shifts["fpr"], ranks_better(old, new))
    goods: dict[Metric, int] = {"recall": reliable, "fpr": -reliable, "precision": int(same_mix), "selection": 0}
    for metric, shift in shifts.items():
        # Under tuning, a rate that the rule does not pin down can stray alone; the areas and the cost then decide.
        good = 0 if traded or (retuned and (metric != "recall" or after.rule != "capacity")) else goods[metric]
        reading = trade.weighed(metric, reading_of(shift.direction(level), good))
        yield RawChange("figures", "rate", *shift.values, reading, metric=metric)
    if old.costs and new.costs and not new.costs.assumed and aim(old)[:2] == aim(new)[:2]:
        cost = Shift(_cost_per_thousand(old), _cost_per_thousand(new), False)
        good = -int(same_mix and not (retuned and after.rule in ("target_recall", "best_f1")))
        yield RawChange("figures", "cost", *cost.values, reading_of(cost.direction(level), good))


def _calibration_change(old: Result, new: Result) -> Iterator[RawChange]:
    """Outcomes over those that the user's probabilities expect."""
    before, after = (
        result.ranking.calibration if result.ranking and result.subject != "reference_model" else None
        for result in (old, new)
    )
    if not (before and after and before.mean_score and after.mean_score):
        return
    rates = share_shift(old, new, (before.outcome_rate, after.outcome_rate))
    was, now = (
        Estimate(**{key: value / each.mean_score for key, value in rate})
        for rate, each in ((rates.old, before), (rates.new, after))
    )
    errors = [abs(math.log(ratio.value)) for ratio in (was, now)]
    is_real = Shift(was, now, False).direction(FIGURE_LEVEL)
    direction = abs(is_real) * (1 if errors[1] > errors[0] else -1)
    reading = reading_of(direction, -int(max(errors) > math.log(LEAST_RATIO)))
    yield RawChange("figures", "calibration", was.value, now.value, reading)


def _cost_per_thousand(result: Result) -> Estimate:
    assert result.economics and result.validation
    judged = result.validation.weight_judged or result.validation.rows_judged
    return Estimate(**{key: 1_000 * value / judged for key, value in result.economics.expected_cost})


def _selection_changes(old: Result, new: Result, retuned: bool) -> Iterator[RawChange]:
    """Without outcomes on both sides, who is selected is all that there is, and no direction is better."""
    before, after = _selected(old), _selected(new)
    if not (before and after):
        return
    if before[0] != after[0]:
        yield RawChange("figures", "threshold", before[0], after[0], "noise" if retuned else "changed")
    shift = Shift(before[1], after[1])
    yield RawChange("figures", "rate", *shift.values, reading_of(shift.direction(LEVEL), 0), metric="selection")


def _selected(result: Result) -> tuple[float | None, Estimate] | None:
    """The threshold and the selection rate. Version 1 holds them only in the operating point."""
    if result.selection:
        return result.selection.threshold, result.selection.rate
    point = result.operating_point
    return (point.threshold, point.intervals["selection"]) if point else None
