"""Every view of the groups that an audit judges."""

import math
from dataclasses import replace
from typing import NamedTuple

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import merger_of, outcome_attributes
from auditor.analyses.groups.intersections import without_repeated_ratios
from auditor.analyses.groups.judge import Judge
from auditor.analyses.groups.views import View, columns_of, intersections_of, parts_of
from auditor.counting.counts import Counts, count
from auditor.results.groups import Attribute


class Fairness(NamedTuple):
    shown: list[Attribute]
    withheld: list[Attribute]  # intersections in full, which are never stored


def describe_outcomes(evidence: Evidence) -> Fairness:
    """The groups, where there is no model to judge."""
    data, named, crossings, screened = evidence.data, [], Fairness([], []), []
    if data.spec.groups:
        named = outcome_attributes(evidence, columns_of(evidence.rows), budget.NAMED_GAPS)
        crossings = _crossings(evidence, evidence.rows, named)
    if (rows := data.screened) and rows.has_outcomes == bool(data.target):
        counts = count(replace(rows, outputs={}, time=None, tails=[]).take(rows.audited))
        screened = outcome_attributes(evidence, columns_of(counts), budget.SCREENED_GAPS)
    return crossings._replace(shown=named + crossings.shown + screened)


def describe_fairness(evidence: Evidence) -> Fairness:
    model, judge = evidence.audited, Judge(evidence)
    counts = model.scored.judged
    named = [
        judge.with_what_ifs(attribute, column)
        for column, attribute in enumerate(judge.family(columns_of(counts), budget.NAMED_GAPS))
    ]
    crossings = _crossings(evidence, counts, named)
    screened = judge.family(columns_of(model.screened), budget.SCREENED_GAPS)
    by_period = model.by_period and not model.scored.holdout
    parts = judge.telling_parts(parts_of(counts, by_period) + parts_of(model.screened, by_period), named + screened)
    shown = sorted(named + crossings.shown + screened + parts, key=lambda attribute: bool(attribute.screened))
    return crossings._replace(shown=shown)


def _crossings(evidence: Evidence, counts: Counts, named: list[Attribute]) -> Fairness:
    def judged(views: list[View], share: float) -> list[Attribute]:
        if evidence.model:
            found = Judge(evidence).family(views, share, columns=named)
        else:
            found = outcome_attributes(evidence, views, share)
        return [without_repeated_ratios(evidence, *pair, named) for pair in zip(views, found, strict=True)]

    safe, full = intersections_of(merger_of(evidence, counts), bool(evidence.model or evidence.data.spec.favourable))
    share = budget.INTERSECTIONS * len(full) / max(math.comb(len(named), 2), 1)
    return Fairness(judged(safe, budget.INTERSECTIONS), judged(full, share))
