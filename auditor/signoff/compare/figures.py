"""Changes in the model's overall figures."""

from collections.abc import Iterator

from auditor.results import Result
from auditor.results.basics import Estimate, Metric
from auditor.results.facts.changes import RawChange
from auditor.signoff.compare.shifts import LEVEL, Shift, aim, positive_rates, reading_of


def figure_changes(old: Result, new: Result, retuned: bool) -> Iterator[RawChange]:
    before, after = old.operating_point, new.operating_point
    if not (before and after and old.ranking and new.ranking and (rates := positive_rates(old, new))):
        yield from _selection_changes(old, new, retuned)
        return
    level = LEVEL / 6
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
    if before.threshold != after.threshold:
        yield RawChange("figures", "threshold", before.threshold, after.threshold, "noise" if retuned else "changed")
    shifts = {m: Shift(before.intervals[m], after.intervals[m]) for m in before.intervals if m in after.intervals}
    # More recall for more false alarms, or less for fewer, is a move along the curve and no loss.
    traded = retuned and (after.recall - before.recall) * (after.fpr - before.fpr) > 0
    goods: dict[Metric, int] = {"recall": reliable, "fpr": -reliable, "precision": int(same_mix), "selection": 0}
    for metric, shift in shifts.items():
        # Under tuning, a rate that the rule does not pin down can stray alone; the areas and the cost then decide.
        good = 0 if traded or (retuned and (metric != "recall" or after.rule != "capacity")) else goods[metric]
        yield RawChange("figures", "rate", *shift.values, reading_of(shift.direction(level), good), metric=metric)
    if old.costs and new.costs and not new.costs.assumed and aim(old)[:2] == aim(new)[:2]:
        cost = Shift(_cost_per_thousand(old), _cost_per_thousand(new), False)
        good = -int(same_mix and not (retuned and after.rule in ("target_recall", "best_f1")))
        yield RawChange("figures", "cost", *cost.values, reading_of(cost.direction(level), good))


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
