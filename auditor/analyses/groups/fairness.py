"""Each view of the groups: rates, verdicts, causes and what-ifs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.causes import explain_gap
from auditor.analyses.groups.four_fifths import four_fifths
from auditor.analyses.groups.gaps import HINT, GroupRates, describe_gap, harmful_way, judge_gap
from auditor.analyses.groups.intersections import standing_out
from auditor.analyses.groups.rates import group_rates, outcome_groups, rate_groups
from auditor.analyses.groups.standards import judged_metrics, obstacle_to, standard_for
from auditor.analyses.groups.views import View, columns_of, intersections_of, parts_of
from auditor.analyses.groups.what_ifs import what_ifs
from auditor.analyses.groups.within import within_groups
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import count
from auditor.metrics.expected import Expected
from auditor.population.dataset import Dataset
from auditor.results.basics import Metric
from auditor.results.groups import Attribute, Gap, Group, Joined


def describe_outcomes(evidence: Evidence) -> list[Attribute]:
    """The groups, where there is no model to judge."""
    data = evidence.data
    views = columns_of(evidence.rows) + intersections_of(evidence.rows) if data.spec.groups else []
    if (rows := data.screened) and rows.has_outcomes == bool(data.target):
        views += columns_of(count(replace(rows, outputs={}, time=None, tails=[]).take(rows.audited)))
    missing = _missing_shares(data)
    return [_attribute(evidence, view, outcome_groups(view.counts, view.groups.outcomes), missing) for view in views]


def describe_fairness(evidence: Evidence) -> list[Attribute]:
    model, judge = evidence.audited, _Judge(evidence)
    counts = model.scored.judged
    named = [
        judge.with_what_ifs(attribute, column)
        for column, attribute in enumerate(judge.family(columns_of(counts), budget.NAMED_GAPS))
    ]
    pairs = intersections_of(counts)
    crossings = [
        judge.beyond_its_columns(view, attribute, named)
        for view, attribute in zip(pairs, judge.family(pairs, budget.INTERSECTIONS), strict=True)
    ]
    screened = judge.family(columns_of(model.screened), budget.SCREENED_GAPS)
    by_period = model.by_period and not model.scored.holdout
    parts = judge.telling_parts(parts_of(counts, by_period) + parts_of(model.screened, by_period), named + screened)
    return sorted(named + crossings + screened + parts, key=lambda attribute: bool(attribute.screened))


@dataclass(frozen=True)
class _Judge:
    evidence: Evidence

    @cached_property
    def metrics(self) -> list[Metric]:
        return judged_metrics(self.evidence)

    @cached_property
    def missing(self) -> dict[tuple[str, str], float]:
        return _missing_shares(self.evidence.data)

    @cached_property
    def tested_groups(self) -> int:
        model = self.evidence.audited
        return sum(len(v.groups.outcomes.names) for v in columns_of(model.scored.judged) + columns_of(model.screened))

    def flagged(self, view: View) -> Array:
        return view.counts.flagged_at(self.evidence.audited.scored.threshold)

    def rates(self, view: View, metric: Metric) -> GroupRates:
        return group_rates(view.counts, view.groups, self.flagged(view), metric)

    def family(self, views: list[View], share: float, comparisons: int = 0, hint: float = HINT) -> list[Attribute]:
        """Views that share one part of the budget, so that no other family costs them any power."""
        evidence, probabilities = self.evidence, self.evidence.audited.scored.probabilities
        tables = [
            rate_groups(v.counts, v.groups, self.flagged(v), probabilities, v.name in evidence.data.spec.groups)
            for v in views
        ]
        comparisons = comparisons or sum(table.rates[metric].pairs for table in tables for metric in self.metrics)
        attributes, expected = [], None
        for view, table in zip(views, tables, strict=True):
            attribute = _attribute(evidence, view, table.groups, self.missing)
            if not evidence.lacks(("scores", "outcomes")) and view.counts.positive.any() and view.counts.negative.any():
                expected = expected if expected and expected.counts is view.counts else Expected.by_score(view.counts)
                tests = self.tested_groups if attribute.is_column and evidence.has_skilled_scores else None
                attribute = within_groups(attribute, view.groups.outcomes, expected, tests)
            gaps = [self._gap(view, rates, share / max(comparisons, 1), hint) for rates in table.rates.values()]
            update = {
                "gaps": [_explained(gap, attribute) for gap in gaps],
                "demographic_parity_difference": table.demographic_parity_difference,
                "equalized_odds_difference": table.equalized_odds_difference,
            }
            attributes.append(attribute.model_copy(update=update))
        return attributes

    def _gap(self, view: View, rates: GroupRates, level: float, hint: float) -> Gap:
        evidence = self.evidence
        # Without outcomes, selection is all there is. If it cannot be compared, the audit must not pass in silence.
        shows_nothing = evidence.data.target is None and (not rates.pairs or obstacle_to(evidence, rates.metric))
        if rates.metric in self.metrics or shows_nothing:
            # The luck of training, which no interval here allows for, makes gaps in a column that the model reads.
            standard = standard_for(evidence, rates.metric, level)
            return judge_gap(rates, standard._replace(hint=hint, only_beyond=bool(_is_read(evidence, view))))
        return describe_gap(rates)

    def with_what_ifs(self, attribute: Attribute, column: int) -> Attribute:
        evidence, detected = self.evidence, {gap.metric for gap in attribute.gaps if gap.is_detected}
        if not (detected and evidence.has_skilled_scores):
            return attribute
        return attribute.model_copy(update={"what_ifs": what_ifs(evidence.audited, column, detected)})

    def beyond_its_columns(self, view: View, crossing: Attribute, columns: list[Attribute]) -> Attribute:
        """Where one of its columns shows a gap as badly, only a cell that stands out from both can show another."""
        parents, gaps, repeats = [c for c in columns if c.attribute in crossing.columns], [], []
        for gap in crossing.gaps:
            if gap.is_detected and any((own := c.gap(gap.metric)) and own.severity >= gap.severity for c in parents):
                rates = self.rates(view, gap.metric)
                standard = standard_for(self.evidence, gap.metric, budget.INTERSECTIONS / rates.pairs)
                only = standing_out(view, rates, harmful_way(gap.metric, standard.favourable), standard.tolerance)
                if (further := judge_gap(rates, standard._replace(only=only))).is_detected:
                    gaps.append(further)
                    continue
                repeats.append(gap.metric)
            gaps.append(gap)
        return crossing.model_copy(update={"gaps": gaps, "repeats": repeats})

    def telling_parts(self, views: list[View], columns: list[Attribute]) -> list[Attribute]:
        """The parts that show more than their columns do."""
        tables = [[self.rates(view, metric) for metric in self.metrics] for view in views]
        comparisons = max(sum(rates.pairs for table in tables for rates in table), 1)
        hint = HINT / max(sum(len(rates.defined) for table in tables for rates in table), 1)
        wholes = {column.attribute: column for column in columns}
        telling = [
            view
            for view, table in zip(views, tables, strict=True)
            if any(
                shows_more(self._gap(view, rates, budget.PARTS / comparisons, hint), wholes[view.columns[0]])
                for rates in table
            )
        ]
        return self.family(telling, budget.PARTS, comparisons, hint)


def shows_more(part: Gap, column: Attribute) -> bool:
    whole = column.gap(part.metric)
    assert whole
    if whole.is_detected:
        return part.is_detected and (part.low or 0) > (whole.widest or 0)
    return part.is_detected or (bool(part.suspect) and whole.verdict == "pass" and not column.screened)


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


def _is_read(evidence: Evidence, view: View) -> bool | None:
    """Whether a reference model reads a screened column."""
    if view.columns[0] in evidence.data.spec.groups or evidence.lacks(("training",)):
        return None
    return view.columns[0] not in evidence.data.left_out


def _attribute(evidence: Evidence, view: View, groups: list[Group], missing: dict[tuple[str, str], float]) -> Attribute:
    data, name, shown = evidence.data, view.name, view.groups
    joins = {
        "rows": shown.decisions.join,
        "outcomes": shown.outcomes.join if shown.outcomes is not shown.decisions else None,
    }
    groups = [
        g.model_copy(update={"missing_share": missing.get((name, g.name))}) if g.outcome_rate else g for g in groups
    ]
    named = {group.name for group in groups}
    above_median = evidence.model is not None and evidence.model.scored.rule.name == "above_median"
    screened = view.columns[0] not in data.spec.groups
    return Attribute(
        attribute=name,
        columns=view.columns,
        screened=screened,
        protected=data.protected.get(shown.decisions.attribute),
        read_by_model=_is_read(evidence, view),
        sample_rows=round(view.counts.rows.sum()) if screened and evidence.screens_a_sample else None,
        part=view.part,
        groups=groups,
        joined=[
            Joined(group=join.group, rows=join.rows, only_outcomes=kind == "outcomes")
            for kind, join in joins.items()
            if join
        ],
        four_fifths=four_fifths(groups, data.spec.favourable, "above_median" if above_median else "decisions"),
        proxies=[proxy for proxy in data.proxies.get(name, []) if proxy.group in named],
    )


def _explained(gap: Gap, attribute: Attribute) -> Gap:
    if not gap.is_detected:
        return gap
    return gap.model_copy(
        update={"causes": explain_gap(gap, attribute.group(gap.lower_group), attribute.group(gap.higher_group))}
    )
