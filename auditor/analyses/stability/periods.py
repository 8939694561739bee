"""A row of figures for each calendar period."""

from typing import Any

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.analyses.groups.standards import judged_metrics, judges_error_rates
from auditor.analyses.segments.tables import as_groups
from auditor.analyses.stability.shifts import column_shifts, has_shifted, score_shift
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.timeline import period_names
from auditor.metrics.points import FEWEST_FOR_A_GAP, widest_gap
from auditor.metrics.rates import RATES
from auditor.population.groups import is_unknown
from auditor.population.pooling import Pooled, shown
from auditor.results.basics import Estimate
from auditor.results.groups import POOL, Group, Joined
from auditor.results.stability import HIGH_PSI, Period, Timeline

_FEWEST_IN_A_BASELINE = 200


def describe_periods(evidence: Evidence, counts: Counts, trained_on: Counts | None) -> tuple[Timeline, list[Period]]:
    """`trained_on` has the training rows' scores, if there are any."""
    data, model = evidence.data, evidence.audited
    division = shown(counts.segments[0], counts.people, counts.labelled)
    names, codes = division.decisions.names, division.decisions.codes
    # A stub of a first period would hide any shift, so the next ones join it.
    sizes = np.cumsum(division.decisions.sum(counts.rows))
    first = 0 if trained_on else 1 + int(np.searchsorted(sizes, min(_FEWEST_IN_A_BASELINE, sizes[-1] / 4)))
    against = score_shift(trained_on or counts.where(codes < first))
    is_retrained = bool(model.training and not model.scored.holdout)
    periods = []
    for at, group in enumerate(as_groups(evidence, counts, division)):
        own = counts.where(np.flatnonzero(codes == at))
        moved = against(own) if data.spec.has_scores else None
        periods.append(
            Period(
                name=group.name,
                rows=group.decided or group.n,
                outcome_rate=group.outcome_rate,
                selection=group.selection,
                roc_auc=group.roc_auc,
                observed_over_expected=_observed_over_expected(group),
                score_psi=moved and moved.psi,
                has_shifted=bool(moved and not is_retrained and has_shifted(moved, len(names))),
                **_worst_gap(evidence, own),
                **_lowest_ratio(evidence, own),
            )
        )
    shifted = [period for period in periods if period.has_shifted]
    breach = next((period for period in shifted if (period.score_psi or 0) >= HIGH_PSI), next(iter(shifted), None))
    join = division.outcomes.join
    timeline = Timeline(
        column=str(data.spec.time),
        baseline=names[:first],
        is_retrained=is_retrained,
        favourable=data.spec.favourable or "positive",
        first_breach=breach.name if breach else None,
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


def _observed_over_expected(group: Group) -> Estimate | None:
    expected = group.expected_rate if group.mean_score is None else group.mean_score
    if not (group.outcome_rate and expected and expected > 1e-9):
        return None
    return Estimate(**{key: value / expected for key, value in group.outcome_rate})


def _worst_gap(evidence: Evidence, counts: Counts) -> dict[str, Any]:
    flagged = counts.flagged_at(evidence.audited.scored.threshold)
    metrics = [m for m in judged_metrics(evidence) if m in ("recall", "fpr")] if judges_error_rates(evidence) else []
    gaps: list[dict[str, Any]] = [
        {"worst_gap": gap, "gap_metric": metric, "gap_attribute": grouping.attribute}
        for grouping in counts.outcome_groups
        for metric in metrics
        if (gap := widest_gap(counts, grouping, RATES[metric].among(counts.outcome, flagged), flagged)) is not None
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
    rows, hits, weights = (grouping.sum(part) for part in (counts.rows, counts.weight * favoured, counts.weight))
    rates = {
        name: float(hits[at] / weights[at])
        for at, name in enumerate(grouping.names)
        if rows[at] >= max(FEWEST_FOR_A_GAP, SMALL_SHARE * rows.sum()) and name != POOL and not is_unknown(name)
    }
    best = rates.get(reference) if reference else max(rates.values(), default=0)
    return min(rates.values()) / best if best and len(rates) > 1 else None
