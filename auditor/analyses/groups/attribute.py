"""What is stored of one view of the groups, before any verdict on its gaps."""

from dataclasses import replace

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.briefs import named_by, stored_groups
from auditor.analyses.groups.four_fifths import comparisons_in, judge_ratios, median_of, ratio_tables
from auditor.analyses.groups.rates import outcome_groups
from auditor.analyses.groups.standards import judges_error_rates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.counting.merging import Merger
from auditor.population.dataset import Dataset
from auditor.population.pooling import Shown
from auditor.results.groups import Attribute, FourFifths, Gap, Group, Joined


def missing_shares(data: Dataset) -> dict[tuple[str, str], float]:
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


def is_read(evidence: Evidence, view: View) -> bool | None:
    """Whether a reference model reads a screened column."""
    if view.columns[0] in evidence.data.spec.groups or evidence.lacks(("training",)):
        return None
    return view.columns[0] not in evidence.data.left_out


def ratio_level(evidence: Evidence, views: list[View], share: float) -> float:
    return budget.for_ratios(share, judges_error_rates(evidence)) / comparisons_in(views, evidence)


def merger_of(evidence: Evidence, counts: Counts) -> Merger:
    """It keeps apart what the rates and the impact ratios tell apart."""
    if not (model := evidence.model):
        return Merger(counts)
    medians = [median_of(model.with_scores)] if model.with_scores else []
    return Merger(counts, (model.scored.threshold, *medians))


def outcome_attributes(evidence: Evidence, views: list[View], share: float) -> list[Attribute]:
    """One family, where there is no model to judge."""
    level, missing = ratio_level(evidence, views, share), missing_shares(evidence.data) if views else {}
    attributes = []
    for view in views:
        stored, tables = with_ratios(evidence, view, view, level, [])
        attributes.append(
            describe_attribute(evidence, view, outcome_groups(view.counts, stored.outcomes), missing, tables)
        )
    return attributes


def with_ratios(
    evidence: Evidence, view: View, merged: View, level: float, gaps: list[Gap]
) -> tuple[Shown, list[FourFifths]]:
    """The groups to store, on the cells of `merged`, and their impact ratios."""
    ratios = judge_ratios(evidence, merged, level)
    stored = stored_groups(merged, named_by(gaps).union(*(each.telling for each in ratios)))
    if stored is not merged.groups:
        view = merged = replace(merged, groups=stored)
    return stored, ratio_tables(evidence, view, merged, ratios)


def describe_attribute(
    evidence: Evidence, view: View, groups: list[Group], missing: dict[tuple[str, str], float], tables: list[FourFifths]
) -> Attribute:
    data, name, shown = evidence.data, view.name, view.groups
    missing = {} if view.in_segment else missing
    joins = {
        "rows": shown.decisions.join,
        "outcomes": shown.outcomes.join if shown.outcomes is not shown.decisions else None,
    }
    groups = [
        g.model_copy(update={"missing_share": missing.get((name, g.name))}) if g.outcome_rate else g for g in groups
    ]
    named = {group.name for group in groups}
    screened = view.columns[0] not in data.spec.groups
    return Attribute(
        attribute=name,
        columns=view.columns,
        screened=screened,
        protected=data.protected.get(shown.decisions.attribute),
        read_by_model=is_read(evidence, view),
        sample_rows=round(view.counts.rows.sum()) if screened and evidence.screens_a_sample else None,
        part=view.part,
        groups=groups,
        joined=[
            Joined(group=join.group, rows=join.rows, only_outcomes=kind == "outcomes")
            for kind, join in joins.items()
            if join
        ],
        four_fifths=tables,
        proxies=[proxy for proxy in data.proxies.get(name, []) if proxy.group in named and not view.in_segment],
    )
