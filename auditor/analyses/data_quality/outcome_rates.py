"""Groups whose outcome rates differ."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.data_quality.comparisons import extremes
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.ratio_findings import ratio_finding
from auditor.metrics.rates import rates
from auditor.results.facts.data import OutcomeRates
from auditor.results.facts.model import LowRatio
from auditor.stats.tests import rates_differ, rates_vary


def find(evidence: Evidence) -> Iterator[Problem]:
    low = list(_low_ratios(evidence)) if evidence.data.spec.favourable else []
    yield from low
    counts = evidence.rows
    for grouping in (g for g in counts.outcome_groups if all(problem.columns != [g.attribute] for problem in low)):
        found = rates(counts, "outcome", group=grouping.codes, groups=len(grouping.names))
        by_chance = min(test(found.hits, found.effective) for test in (rates_differ, rates_vary))
        if by_chance < 0.01 / len(counts.groups) and (spread := extremes(found, grouping.names)):
            yield Problem("note", [grouping.attribute], OutcomeRates(grouping.attribute, spread))


def _low_ratios(evidence: Evidence) -> Iterator[Problem]:
    """Beside a model the outcomes are not what is given out, so a column's ratio must be clearly under the limit."""
    for attribute in (a for a in evidence.sections["fairness"] if not (a.screened or a.part)):
        tables = [table for table in attribute.four_fifths if table.basis == "outcomes"]
        if (found := ratio_finding("", attribute, tables, True)) and isinstance(facts := found.facts, LowRatio):
            is_clear = attribute.is_column and facts.impact.ratio and facts.table.is_under(facts.impact.ratio.high)
            if not evidence.model or (is_clear and facts.impact.below):
                yield Problem(found.status, found.columns, facts)


CHECK = Check("outcome-rates-differ", find, ("outcomes", "groups"), always)
