"""Verdicts, causes and what-ifs for families of views."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import (
    describe_attribute,
    is_read,
    merger_of,
    missing_shares,
    ratio_level,
    with_ratios,
)
from auditor.analyses.groups.causes import explain_gap
from auditor.analyses.groups.compared import GroupRates
from auditor.analyses.groups.gaps import HINT, Standard, describe_gap, harmful_way, judge_gap
from auditor.analyses.groups.intersections import standing_out
from auditor.analyses.groups.rates import group_rates, parity_differences, rate_groups, rate_tables
from auditor.analyses.groups.standards import judged_metrics, obstacle_to, standard_for
from auditor.analyses.groups.views import View, columns_of
from auditor.analyses.groups.what_ifs import what_ifs
from auditor.analyses.groups.within import within_groups
from auditor.arrays import Array
from auditor.metrics.expected import Expected
from auditor.population.groups import is_unknown
from auditor.results.basics import Metric
from auditor.results.groups import Attribute, Gap


@dataclass(frozen=True)
class Judge:
    evidence: Evidence
    _standards: dict[Metric, Standard] = field(default_factory=dict)

    @cached_property
    def metrics(self) -> list[Metric]:
        return judged_metrics(self.evidence)

    @cached_property
    def missing(self) -> dict[tuple[str, str], float]:
        return missing_shares(self.evidence.data)

    @cached_property
    def tested_groups(self) -> int:
        model = self.evidence.audited
        return sum(len(v.groups.outcomes.names) for v in columns_of(model.scored.judged) + columns_of(model.screened))

    @cached_property
    def luck(self) -> float:
        """Training alone makes gaps of about this size in a column that the model reads. No interval allows for it."""
        counts = self.evidence.audited.scored.judged
        return float(max(min(counts.rows[side].sum() for side in (counts.positive, counts.negative)), 1) ** -0.5)

    def _standard(self, metric: Metric, level: float) -> Standard:
        if metric not in self._standards:  # the overall rate takes a pass over all cells
            self._standards[metric] = standard_for(self.evidence, metric, level)
        return self._standards[metric]._replace(level=level)

    def flagged(self, view: View) -> Array:
        return view.counts.flagged_at(self.evidence.audited.scored.threshold)

    def rates(self, view: View, metric: Metric) -> GroupRates:
        return group_rates(view.counts, view.groups, self.flagged(view), metric)

    def family(
        self,
        views: list[View],
        share: float,
        comparisons: int = 0,
        hint: float = HINT,
        columns: list[Attribute] | None = None,
    ) -> list[Attribute]:
        """Views that share one part of the budget, so that no other family costs them any power.

        With `columns`, they are intersections of those.
        """
        evidence, merged = self.evidence, self._merged(views)
        tables = [
            rate_tables(v.counts, v.groups, self.flagged(v), v.name in evidence.data.spec.groups and not v.in_segment)
            for v in merged
        ]
        comparisons = comparisons or sum(table[metric].pairs for table in tables for metric in self.metrics)
        attributes, level = [], ratio_level(evidence, views, share)
        for view, small, table in zip(views, merged, tables, strict=True):
            gaps = [self._gap(view, rates, share / max(comparisons, 1), hint) for rates in table.values()]
            gaps, repeats = self._beyond_its_columns(view, gaps, table, columns or [])
            attribute = self._described(view, small, table, gaps, level)
            update = {
                "gaps": [_explained(gap, attribute) for gap in gaps],
                "repeats": repeats,
                "overall": {m: _overall(t) for m, t in table.items() if view.part == "latest" and t.pairs},
            }
            attributes.append(attribute.model_copy(update=update | parity_differences(table)))
        return attributes

    def _merged(self, views: list[View]) -> list[View]:
        """An intersection is merged already."""
        mergers = {id(view.counts): merger_of(self.evidence, view.counts) for view in views if not view.source}
        return [view if view.source else view.merged(mergers[id(view.counts)]) for view in views]

    def _described(
        self, view: View, merged: View, table: dict[Metric, GroupRates], gaps: list[Gap], level: float
    ) -> Attribute:
        evidence, counts = self.evidence, merged.counts
        stored, ratios = with_ratios(evidence, view, merged, level, gaps)
        known = table if stored is merged.groups else None
        groups = rate_groups(counts, stored, self.flagged(merged), evidence.audited.scored.probabilities, known)
        attribute = describe_attribute(evidence, view, groups, self.missing, ratios)
        # In an intersection these figures get no verdict, and serve to explain a gap. They take a pass over all scores.
        is_wanted = not view.in_segment and (not view.is_one_of_many or any(gap.is_detected for gap in gaps))
        if (
            not is_wanted
            or evidence.lacks(("scores", "outcomes"))
            or not 0 < counts.positives.sum() < counts.labelled_weight.sum()
        ):
            return attribute
        view = replace(view, groups=stored).with_each_score() if view.source else view
        tests = self.tested_groups if attribute.is_column and evidence.has_skilled_scores else None
        return within_groups(attribute, view.groups.outcomes, view.counts.once(Expected.by_score), tests)

    def _gap(self, view: View, rates: GroupRates, level: float, hint: float) -> Gap:
        evidence = self.evidence
        if rates.metric == "selection" and len(view.columns) == 1:
            rates = rates.only(np.array([not is_unknown(name) for name in rates.names], bool))
        # Without outcomes, selection is all there is. If it cannot be compared, the audit must not pass in silence.
        shows_nothing = evidence.data.target is None and (not rates.pairs or obstacle_to(evidence, rates.metric))
        if rates.metric in self.metrics or shows_nothing:
            reference = evidence.data.spec.reference.get(view.columns[0]) if len(view.columns) == 1 else None
            luck = self.luck if is_read(evidence, view) else 0
            return judge_gap(
                rates, self._standard(rates.metric, level)._replace(reference=reference, hint=hint, luck=luck)
            )
        return describe_gap(rates)

    def with_what_ifs(self, attribute: Attribute, column: int) -> Attribute:
        evidence, detected = self.evidence, any(gap.is_detected for gap in attribute.gaps)
        if not (detected and evidence.has_skilled_scores):
            return attribute
        # The rows of --train, on which such thresholds would be chosen, are not read by group.
        by_group = not (evidence.data.spec.no_group_thresholds or (evidence.data.train and evidence.audited.training))
        return attribute.model_copy(update={"what_ifs": what_ifs(evidence.audited, attribute, column, by_group)})

    def _beyond_its_columns(
        self, view: View, gaps: list[Gap], table: dict[Metric, GroupRates], columns: list[Attribute]
    ) -> tuple[list[Gap], list[Metric]]:
        """Where one of its columns shows a gap as badly, only a cell that stands out from both can show another.

        With the rates in which none does.
        """
        parents, found, repeats = [c for c in columns if c.attribute in view.columns], [], []
        for gap in gaps:
            if gap.is_detected and any((own := c.gap(gap.metric)) and own.severity >= gap.severity for c in parents):
                rates = table[gap.metric]
                standard = self._standard(gap.metric, budget.INTERSECTIONS / rates.pairs)
                only = standing_out(view, rates, harmful_way(gap.metric, standard.favourable), standard.tolerance)
                if only.any() and (further := judge_gap(rates, standard._replace(only=only))).is_detected:
                    found.append(further)
                    continue
                repeats.append(gap.metric)
            found.append(gap)
        return found, repeats

    def telling_parts(self, views: list[View], columns: list[Attribute]) -> list[Attribute]:
        """The parts that show more than their columns do."""
        tables = [[self.rates(view, metric) for metric in self.metrics] for view in self._merged(views)]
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


def _overall(rates: GroupRates) -> float:
    return float(np.average(np.nan_to_num(rates.rates), weights=rates.weights))


def _explained(gap: Gap, attribute: Attribute) -> Gap:
    if not gap.is_detected:
        return gap
    return gap.model_copy(
        update={"causes": explain_gap(gap, attribute.group(gap.lower_group), attribute.group(gap.higher_group))}
    )
