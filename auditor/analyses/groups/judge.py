"""Verdicts, causes and what-ifs for families of views."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import describe_attribute, is_read, missing_shares, ratio_level
from auditor.analyses.groups.causes import explain_gap
from auditor.analyses.groups.gaps import HINT, GroupRates, describe_gap, harmful_way, judge_gap
from auditor.analyses.groups.intersections import standing_out
from auditor.analyses.groups.rates import group_rates, rate_groups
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

    def flagged(self, view: View) -> Array:
        return view.counts.flagged_at(self.evidence.audited.scored.threshold)

    def rates(self, view: View, metric: Metric) -> GroupRates:
        return group_rates(view.counts, view.groups, self.flagged(view), metric)

    def family(self, views: list[View], share: float, comparisons: int = 0, hint: float = HINT) -> list[Attribute]:
        """Views that share one part of the budget, so that no other family costs them any power."""
        evidence, probabilities = self.evidence, self.evidence.audited.scored.probabilities
        tables = [
            rate_groups(
                v.counts,
                v.groups,
                self.flagged(v),
                probabilities,
                v.name in evidence.data.spec.groups and not v.in_segment,
            )
            for v in views
        ]
        comparisons = comparisons or sum(table.rates[metric].pairs for table in tables for metric in self.metrics)
        attributes, expected, level = [], None, ratio_level(evidence, views, share)
        for view, table in zip(views, tables, strict=True):
            attribute = describe_attribute(evidence, view, table.groups, self.missing, level)
            if (
                not (evidence.lacks(("scores", "outcomes")) or view.in_segment)
                and 0 < view.counts.positives.sum() < view.counts.labelled_weight.sum()
            ):
                expected = expected if expected and expected.counts is view.counts else Expected.by_score(view.counts)
                tests = self.tested_groups if attribute.is_column and evidence.has_skilled_scores else None
                attribute = within_groups(attribute, view.groups.outcomes, expected, tests)
            gaps = [self._gap(view, rates, share / max(comparisons, 1), hint) for rates in table.rates.values()]
            update = {
                "gaps": [_explained(gap, attribute) for gap in gaps],
                "overall": {m: _overall(t) for m, t in table.rates.items() if view.part == "latest" and t.pairs},
                "demographic_parity_difference": table.demographic_parity_difference,
                "equalized_odds_difference": table.equalized_odds_difference,
            }
            attributes.append(attribute.model_copy(update=update))
        return attributes

    def _gap(self, view: View, rates: GroupRates, level: float, hint: float) -> Gap:
        evidence = self.evidence
        if rates.metric == "selection" and len(view.columns) == 1:
            rates = rates.only(np.array([not is_unknown(name) for name in rates.names], bool))
        # Without outcomes, selection is all there is. If it cannot be compared, the audit must not pass in silence.
        shows_nothing = evidence.data.target is None and (not rates.pairs or obstacle_to(evidence, rates.metric))
        if rates.metric in self.metrics or shows_nothing:
            standard = standard_for(evidence, rates.metric, level, view.columns[0] if len(view.columns) == 1 else "")
            return judge_gap(rates, standard._replace(hint=hint, luck=self.luck if is_read(evidence, view) else 0))
        return describe_gap(rates)

    def with_what_ifs(self, attribute: Attribute, column: int) -> Attribute:
        evidence, detected = self.evidence, any(gap.is_detected for gap in attribute.gaps)
        if not (detected and evidence.has_skilled_scores):
            return attribute
        # The rows of --train, on which such thresholds would be chosen, are not read by group.
        by_group = not (evidence.data.spec.no_group_thresholds or (evidence.data.train and evidence.audited.training))
        return attribute.model_copy(update={"what_ifs": what_ifs(evidence.audited, attribute, column, by_group)})

    def beyond_its_columns(self, view: View, crossing: Attribute, columns: list[Attribute]) -> Attribute:
        """Where one of its columns shows a gap as badly, only a cell that stands out from both can show another."""
        parents, gaps, repeats = [c for c in columns if c.attribute in crossing.columns], [], []
        for gap in crossing.gaps:
            if gap.is_detected and any((own := c.gap(gap.metric)) and own.severity >= gap.severity for c in parents):
                rates = self.rates(view, gap.metric)
                standard = standard_for(self.evidence, gap.metric, budget.INTERSECTIONS / rates.pairs, "")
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


def _overall(rates: GroupRates) -> float:
    return float(np.average(np.nan_to_num(rates.rates), weights=rates.weights))


def _explained(gap: Gap, attribute: Attribute) -> Gap:
    if not gap.is_detected:
        return gap
    return gap.model_copy(
        update={"causes": explain_gap(gap, attribute.group(gap.lower_group), attribute.group(gap.higher_group))}
    )
