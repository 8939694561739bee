"""What is stored of one view of the groups, before any verdict on its gaps."""

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.four_fifths import comparisons_in, four_fifths
from auditor.analyses.groups.rates import outcome_groups
from auditor.analyses.groups.standards import judges_error_rates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.population.dataset import Dataset
from auditor.results.groups import Attribute, Group, Joined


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


def outcome_attributes(evidence: Evidence, views: list[View], share: float) -> list[Attribute]:
    """One family, where there is no model to judge."""
    level, missing = ratio_level(evidence, views, share), missing_shares(evidence.data) if views else {}
    return [describe_attribute(evidence, v, outcome_groups(v.counts, v.groups.outcomes), missing, level) for v in views]


def describe_attribute(
    evidence: Evidence, view: View, groups: list[Group], missing: dict[tuple[str, str], float], level: float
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
        four_fifths=four_fifths(evidence, view, level),
        proxies=[proxy for proxy in data.proxies.get(name, []) if proxy.group in named and not view.in_segment],
    )
