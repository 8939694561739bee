"""Each group column and each pair of them: rates, verdicts, causes and what-ifs."""

from itertools import combinations

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.causes import explain_gap
from auditor.analyses.groups.four_fifths import four_fifths
from auditor.analyses.groups.gaps import GroupRates, describe_gap, judge_gap
from auditor.analyses.groups.rates import GroupTable, outcome_groups, rate_groups
from auditor.analyses.groups.what_ifs import what_ifs
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.points import is_degenerate
from auditor.population.dataset import Dataset
from auditor.population.pooling import Shown, crossed
from auditor.results.basics import Metric
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Attribute, Gap, Group, Joined

_MOST_INTERSECTIONS = 2_000


def describe_outcomes(evidence: Evidence) -> list[Attribute]:
    """The groups, where there is no model to judge."""
    if not evidence.data.spec.groups:
        return []
    counts, missing = evidence.rows, _missing_shares(evidence.data)
    return [
        _attribute(evidence, shown, outcome_groups(counts, shown.outcomes), missing)
        for shown in counts.shown_groups + _intersections(counts)
    ]


def _judged_metrics(evidence: Evidence) -> list[Metric]:
    """Without outcomes there is only selection, and a tolerance is then taken to be for that."""
    spec = evidence.data.spec
    if evidence.data.target:
        return spec.judged_metrics
    return ["selection"] if spec.tolerance or "selection" in spec.judged_metrics else []


def describe_fairness(evidence: Evidence) -> list[Attribute]:
    spec, scored = evidence.data.spec, evidence.audited.scored
    counts, judged, missing = scored.judged, _judged_metrics(evidence), _missing_shares(evidence.data)
    attributes = []
    # Intersections are a family of their own, so they cost the single columns no power.
    for family in (counts.shown_groups, _intersections(counts)):
        tables = [rate_groups(counts, g, scored.flagged, spec.has_scores, scored.probabilities) for g in family]
        comparisons = sum(table.rates[metric].pairs for table in tables for metric in judged)
        for column, (shown, table) in enumerate(zip(family, tables, strict=True)):
            attribute = _attribute(evidence, shown, table.groups, missing)
            gaps = [_explained(gap, attribute) for gap in _gaps(evidence, table, comparisons)]
            detected = {gap.metric for gap in gaps if gap.is_detected}
            priced = detected and family is counts.shown_groups and _can_price(evidence)
            update = {
                "gaps": gaps,
                "demographic_parity_difference": table.demographic_parity_difference,
                "equalized_odds_difference": table.equalized_odds_difference,
                "what_ifs": what_ifs(evidence.audited, column, detected) if priced else [],
            }
            attributes.append(attribute.model_copy(update=update))
    return attributes


def _can_price(evidence: Evidence) -> bool:
    lacking = evidence.lacks(("scores", "outcomes")) or evidence.selective_labels
    return not lacking and evidence.sections["ranking"].skill


def _intersections(counts: Counts) -> list[Shown]:
    pairs = (crossed(*pair, counts.people, counts.labelled) for pair in combinations(counts.shown_groups, 2))
    return [shown for shown in pairs if shown and len(shown.decisions.names) <= _MOST_INTERSECTIONS]


def _missing_shares(data: Dataset) -> dict[tuple[str, str], float]:
    """The share of feature values that are missing, by group column and group."""
    if not (data.features and data.spec.groups):
        return {}
    absent: Array = np.zeros(len(data))
    for column in data.features:
        if column.present < len(data) or column.placeholders.any():
            absent += column.absent
    weight = data.sample.weight
    return {
        (g.attribute, name): share / len(data.features)
        for g in data.pooled_groups
        for name, share in zip(g.names, ratio_of(g.sum(absent * weight), g.sum(weight)).tolist(), strict=True)
    }


def _attribute(
    evidence: Evidence, shown: Shown, groups: list[Group], missing: dict[tuple[str, str], float]
) -> Attribute:
    data, name = evidence.data, shown.decisions.attribute
    joins = {
        "rows": shown.decisions.join,
        "outcomes": shown.outcomes.join if shown.outcomes is not shown.decisions else None,
    }
    groups = [
        g.model_copy(update={"missing_share": missing.get((name, g.name))}) if g.outcome_rate else g for g in groups
    ]
    named = {group.name for group in groups}
    above_median = evidence.model is not None and evidence.model.scored.rule.name == "above_median"
    return Attribute(
        attribute=name,
        columns=list(shown.decisions.columns),
        screened=False,
        groups=groups,
        joined=[
            Joined(group=join.group, rows=join.rows, only_outcomes=kind == "outcomes")
            for kind, join in joins.items()
            if join
        ],
        four_fifths=four_fifths(groups, data.spec.favourable, "above_median" if above_median else "decisions"),
        proxies=[proxy for proxy in data.proxies.get(name, []) if proxy.group in named],
    )


def _gaps(evidence: Evidence, table: GroupTable, comparisons: int) -> list[Gap]:
    spec = evidence.data.spec
    return [
        judge_gap(rates, spec.tolerance_for(metric), max(comparisons, 1), spec.favourable, _obstacle(evidence, metric))
        if metric in _judged_metrics(evidence) or _shows_nothing(evidence, rates)
        else describe_gap(rates)
        for metric, rates in table.rates.items()
    ]


def _shows_nothing(evidence: Evidence, rates: GroupRates) -> bool:
    """Without outcomes, selection is all there is. If it cannot be compared, the audit must not pass in silence."""
    return evidence.data.target is None and bool(not rates.pairs or _obstacle(evidence, rates.metric))


def _obstacle(evidence: Evidence, metric: Metric) -> Obstacle | None:
    if evidence.selective_labels and metric != "selection":
        return Obstacle.SELECTIVE_LABELS
    if (point := evidence.sections.get("operating_point")) and not evidence.selective_labels:
        nobody, degenerate = point.recall < 0.05, is_degenerate(point.recall, point.fpr)
    else:
        selection = evidence.sections["selection"]
        nobody, degenerate = not selection.flagged, selection.flagged in (0, selection.rows)
    return None if not degenerate else Obstacle.FLAGS_NOBODY if nobody else Obstacle.FLAGS_EVERYBODY


def _explained(gap: Gap, attribute: Attribute) -> Gap:
    if not gap.is_detected:
        return gap
    return gap.model_copy(
        update={"causes": explain_gap(gap, attribute.group(gap.lower_group), attribute.group(gap.higher_group))}
    )
