"""Every view of the groups that an audit stores."""

from dataclasses import replace

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import outcome_attributes
from auditor.analyses.groups.intersections import without_repeated_ratios
from auditor.analyses.groups.judge import Judge
from auditor.analyses.groups.views import columns_of, intersections_of, parts_of
from auditor.counting.counts import count
from auditor.results.groups import Attribute


def describe_outcomes(evidence: Evidence) -> list[Attribute]:
    """The groups, where there is no model to judge."""
    data, attributes = evidence.data, []
    if data.spec.groups:
        attributes += outcome_attributes(evidence, columns_of(evidence.rows), budget.NAMED_GAPS)
        pairs = intersections_of(evidence.rows)
        crossings = zip(pairs, outcome_attributes(evidence, pairs, budget.INTERSECTIONS), strict=True)
        attributes += [without_repeated_ratios(evidence, view, crossing, attributes) for view, crossing in crossings]
    if (rows := data.screened) and rows.has_outcomes == bool(data.target):
        counts = count(replace(rows, outputs={}, time=None, tails=[]).take(rows.audited))
        attributes += outcome_attributes(evidence, columns_of(counts), budget.SCREENED_GAPS)
    return attributes


def describe_fairness(evidence: Evidence) -> list[Attribute]:
    model, judge = evidence.audited, Judge(evidence)
    counts = model.scored.judged
    named = [
        judge.with_what_ifs(attribute, column)
        for column, attribute in enumerate(judge.family(columns_of(counts), budget.NAMED_GAPS))
    ]
    pairs = intersections_of(counts)
    crossings = [
        without_repeated_ratios(evidence, view, judge.beyond_its_columns(view, attribute, named), named)
        for view, attribute in zip(pairs, judge.family(pairs, budget.INTERSECTIONS), strict=True)
    ]
    screened = judge.family(columns_of(model.screened), budget.SCREENED_GAPS)
    by_period = model.by_period and not model.scored.holdout
    parts = judge.telling_parts(parts_of(counts, by_period) + parts_of(model.screened, by_period), named + screened)
    return sorted(named + crossings + screened + parts, key=lambda attribute: bool(attribute.screened))
