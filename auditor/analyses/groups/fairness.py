"""Each group column and each pair of them: rates, verdicts, causes and what-ifs."""

from dataclasses import dataclass, field
from itertools import combinations

from auditor.analyses.groups.causes import explain_gap
from auditor.analyses.groups.four_fifths import four_fifths
from auditor.analyses.groups.gaps import describe_gap, judge_gap
from auditor.analyses.groups.rates import GroupTable, outcome_groups, rate_groups
from auditor.analyses.groups.what_ifs import what_ifs
from auditor.counting.counts import Counts
from auditor.metrics.points import is_degenerate
from auditor.metrics.thresholded import ThresholdedScores
from auditor.population.groups import Grouping
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Attribute, Gap, Group, Proxy
from auditor.results.model import Point
from auditor.spec import Spec

_MOST_INTERSECTIONS = 2_000


@dataclass(frozen=True)
class Background:
    """What the features say about each group column, by its name."""

    missing_shares: dict[str, dict[str, float]] = field(default_factory=dict)
    proxies: dict[str, list[Proxy]] = field(default_factory=dict)


def describe_outcomes(counts: Counts, spec: Spec, background: Background) -> list[Attribute]:
    """The groups, where there is no model to judge."""
    return [
        _attribute(grouping, outcome_groups(counts, grouping), spec, background)
        for grouping in counts.pooled_groups + _intersections(counts)
    ]


def describe_fairness(
    trial: ThresholdedScores,
    point: Point,
    spec: Spec,
    background: Background,
    strategies: dict[str, ThresholdedScores] | None,
) -> list[Attribute]:
    """`strategies` are the rivals for what-ifs, or None for a model without skill, which has none."""
    counts, has_scores = trial.judged, bool(spec.score or not spec.prediction)
    obstacle = None
    if is_degenerate(point.recall, point.fpr):
        obstacle = Obstacle.FLAGS_NOBODY if point.recall < 0.05 else Obstacle.FLAGS_EVERYBODY
    attributes = []
    # Intersections are a family of their own, so they cost the single columns no power.
    for family in (counts.pooled_groups, _intersections(counts)):
        single = family is counts.pooled_groups
        tables = [rate_groups(counts, grouping, trial.flagged, has_scores, trial.probabilities) for grouping in family]
        comparisons = sum(table.rates[metric].pairs for table in tables for metric in spec.judged_metrics)
        for column, (grouping, table) in enumerate(zip(family, tables, strict=True)):
            attribute = _attribute(grouping, table.groups, spec, background)
            gaps = [_explained(gap, attribute) for gap in _gaps(table, spec, comparisons, obstacle)]
            detected = {gap.metric for gap in gaps if gap.is_detected}
            update = {
                "gaps": gaps,
                "demographic_parity_difference": table.demographic_parity_difference,
                "equalized_odds_difference": table.equalized_odds_difference,
                "what_ifs": what_ifs(trial, column, detected, strategies)
                if detected and single and has_scores and strategies is not None
                else [],
            }
            attributes.append(attribute.model_copy(update=update))
    return attributes


def _intersections(counts: Counts) -> list[Grouping]:
    crossed = (
        first.crossed(second).pooled(counts.rows / counts.weight)
        for first, second in combinations(counts.pooled_groups, 2)
    )
    return [grouping for grouping in crossed if len(grouping.names) <= _MOST_INTERSECTIONS]


def _attribute(grouping: Grouping, groups: list[Group], spec: Spec, background: Background) -> Attribute:
    missing = background.missing_shares.get(grouping.attribute, {})
    groups = [g.model_copy(update={"missing_share": missing.get(g.name)}) if g.outcome_rate else g for g in groups]
    named = {group.name for group in groups}
    return Attribute(
        attribute=grouping.attribute,
        columns=list(grouping.columns),
        groups=groups,
        four_fifths=four_fifths(groups, spec.favourable),
        proxies=[proxy for proxy in background.proxies.get(grouping.attribute, []) if proxy.group in named],
    )


def _gaps(table: GroupTable, spec: Spec, comparisons: int, obstacle: Obstacle | None) -> list[Gap]:
    return [
        judge_gap(rates, spec.tolerance_for(metric), comparisons, spec.favourable, obstacle)
        if metric in spec.judged_metrics
        else describe_gap(rates)
        for metric, rates in table.rates.items()
    ]


def _explained(gap: Gap, attribute: Attribute) -> Gap:
    if not gap.is_detected:
        return gap
    return gap.model_copy(
        update={"causes": explain_gap(gap, attribute.group(gap.lower_group), attribute.group(gap.higher_group))}
    )
