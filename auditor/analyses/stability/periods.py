"""A row of figures for each calendar period."""

from collections.abc import Callable
from typing import Any

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.analyses.groups.standards import judged_metrics, judges_error_rates
from auditor.analyses.segments.tables import as_groups
from auditor.analyses.stability.expected import Departure, against_baseline
from auditor.analyses.stability.shifts import column_shifts, has_shifted, score_shift
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.timeline import period_names
from auditor.metrics.spreads import comparable_rates, widest_gap
from auditor.population.groups import is_unknown
from auditor.population.pooling import Pooled, shown
from auditor.results.basics import Estimate
from auditor.results.groups import Group, Joined
from auditor.results.stability import HIGH_PSI, Period, Timeline
from auditor.stats.drift import Shift

_FEWEST_IN_A_BASELINE = 200


def describe_periods(
    evidence: Evidence, counts: Counts, trained_on: Counts | None, is_overfitted: bool
) -> tuple[Timeline, list[Period]]:
    """`trained_on` has the training rows' scores, if there are any."""
    data, model = evidence.data, evidence.audited
    division = shown(counts.segments[0], counts.people, counts.labelled)
    names, codes = division.decisions.names, division.decisions.codes
    # A stub of a first period would hide any shift, so the next ones join it.
    sizes = np.cumsum(division.decisions.sum(counts.rows))
    stubs = 1 + int(np.searchsorted(sizes, min(_FEWEST_IN_A_BASELINE, sizes[-1] / 4)))
    first = 0 if trained_on else stubs
    baseline = trained_on or counts.where(codes < first)
    is_retrained, against = bool(model.training and not model.scored.holdout), score_shift(baseline)
    # Scores that a model gave to rows it had learned say little of the risk at each.
    first_known = counts.where(codes < stubs)
    has_risks = not is_retrained and evidence.sections.get("ranking") and not evidence.selective_labels
    risks = baseline if baseline.labelled.any() and not is_overfitted else first_known
    departure = against_baseline(risks, model.scored.probabilities, len(names)) if has_risks else lambda _: None
    periods = []
    for at, group in enumerate(as_groups(evidence, counts, division)):
        own = counts.where(cells := np.flatnonzero(codes == at))
        moved, is_known = against(own), group.outcome_rate is not None and not evidence.awaiting[cells].any()
        period = Period(
            name=group.name,
            rows=group.decided or group.n,
            selection=group.selection,
            score_psi=moved.psi,
            has_shifted=not is_retrained and has_shifted(moved, len(names) + 1),
            **_lowest_ratio(evidence, own),
        )
        known = _with_outcomes(group, departure(own)) | _worst_gap(evidence, own) if is_known else {}
        periods.append(period.model_copy(update=known))
    start = max(len(names) - max(len(names) // 3, 2), first)
    pooled = _pooled(names[start:], counts.where(codes >= start), against, len(names) + 1)
    shifted = [period for period in periods if period.has_shifted]
    high = [period for period in [*shifted, *filter(None, [pooled])] if (period.score_psi or 0) >= HIGH_PSI]
    breach = None if is_retrained else next(iter(high or shifted), pooled)
    join = division.outcomes.join
    timeline = Timeline(
        column=str(data.spec.time),
        baseline=names[:first],
        risk_baseline=names[: first if risks is baseline else stubs],
        is_retrained=is_retrained,
        favourable=data.spec.favourable or "positive",
        first_breach=breach.name if breach else None,
        pooled=pooled if breach is pooled else None,
        moved=_moved(evidence, names[:first], breach.name) if breach else {},
        joined=Joined(group=join.group, rows=join.rows, only_outcomes=True) if join else None,
    )
    return timeline, periods


def _moved(evidence: Evidence, baseline: list[str], breach: str) -> dict[str, float]:
    calendar = evidence.data.calendar
    assert calendar
    before = [name for period in baseline for name in period_names(calendar, period)]
    found = column_shifts(evidence.data, before or None, period_names(calendar, breach))
    return {each.column: each.psi for each in found if each.has_shifted}


def _pooled(names: list[str], counts: Counts, against: Callable[[Counts], Shift], comparisons: int) -> Period | None:
    """Periods that are too small to show a shift may show it together."""
    if len(names) < 2 or not has_shifted(moved := against(counts), comparisons):
        return None
    name = f"{names[0].partition(' to ')[0]} to {names[-1].rpartition(' to ')[2]}"
    return Period(name=name, rows=round(counts.table_rows.sum()), score_psi=moved.psi, has_shifted=True)


def _with_outcomes(group: Group, departure: Departure | None) -> dict[str, Any]:
    ratio = departure.ratio if departure else None
    by_score = ratio
    if group.outcome_rate and group.mean_score and group.mean_score > 1e-9:
        by_score = Estimate(**{key: value / group.mean_score for key, value in group.outcome_rate})
    return {
        "outcome_rate": group.outcome_rate,
        "roc_auc": group.roc_auc,
        "observed_over_expected": by_score,
        "against_baseline": ratio,
        "risk_has_changed": bool(departure and departure.is_clear),
    }


def _worst_gap(evidence: Evidence, counts: Counts) -> dict[str, Any]:
    flagged = counts.flagged_at(evidence.audited.scored.threshold)
    metrics = [m for m in judged_metrics(evidence) if m in ("recall", "fpr")] if judges_error_rates(evidence) else []
    gaps: list[dict[str, Any]] = [
        {"worst_gap": gap, "gap_metric": metric, "gap_attribute": grouping.attribute}
        for grouping in counts.outcome_groups
        for metric in metrics
        if (gap := widest_gap(counts, grouping, metric, flagged)) is not None
    ]
    return max(gaps, key=lambda each: each["worst_gap"], default={})


def _lowest_ratio(evidence: Evidence, counts: Counts) -> dict[str, Any]:
    spec, flagged = evidence.data.spec, counts.flagged_at(evidence.audited.scored.threshold)
    favoured = ~flagged if spec.favourable == "negative" else flagged
    ratios = {
        grouping.attribute: ratio
        for grouping, _ in counts.shown_groups
        if (ratio := _ratio(counts, grouping, favoured, spec.reference.get(grouping.attribute))) is not None
    }
    lowest = min(ratios, key=ratios.__getitem__, default=None)
    return {"lowest_ratio": ratios[lowest], "ratio_attribute": lowest} if lowest else {}


def _ratio(counts: Counts, grouping: Pooled, favoured: Array, reference: str | None) -> float | None:
    sizeable = grouping.sum(counts.rows) >= SMALL_SHARE * counts.rows.sum()
    found = comparable_rates(counts, grouping, "selection", favoured)
    rates = {name: rate for at, rate in found.items() if sizeable[at] and not is_unknown(name := grouping.names[at])}
    best = rates.get(reference) if reference else max(rates.values(), default=0)
    return min(rates.values()) / best if best and len(rates) > 1 else None
