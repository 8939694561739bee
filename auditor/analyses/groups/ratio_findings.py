"""From a table of impact ratios to a finding."""

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.results.basics import Status
from auditor.results.facts import RawFinding
from auditor.results.facts.model import LowRatio
from auditor.results.groups import Attribute, FourFifths
from auditor.stats.intervals import growth_to_settle

_FAR_UNDER = 0.75  # of the limit. A ratio that low must be ruled out


def ratio_finding(code: str, attribute: Attribute, tables: list[FourFifths], side_is_named: bool) -> RawFinding | None:
    """For review where a ratio is clearly low. Only a note unless a side was named as favourable."""
    judged = attribute.gap("selection")
    if "selection" in attribute.repeats or (judged and judged.verdict and tables == attribute.allocations):
        return None
    status: Status = "review" if side_is_named else "note"
    if low := [LowRatio(attribute, table, side_is_named, table.below[0]) for table in tables if table.below]:
        facts = min(low, key=lambda each: each.table.lowest_ratio)
        return RawFinding(code, status, facts, attribute.columns, size=facts.table.deepest_shortfall)
    # As with gaps, a want of data in an intersection, a screened column or a tiny group holds nothing up.
    if not (side_is_named and attribute.is_column and tables) or attribute.screened:
        return None
    (table,), rows = tables, sum(each.rows for each in tables[0].impacts)
    doubtful = [
        (ratio, each)
        for each in table.impacts
        if (ratio := each.ratio)
        and each.rows >= SMALL_SHARE * rows
        and (table.is_under(ratio.value) or ratio.low < _FAR_UNDER * table.least_ratio)
    ]
    if not doubtful:
        return None
    ratio, impact = min(doubtful, key=lambda pair: pair[0].value)
    bound, limit = (ratio.high, 1.0) if table.is_under(ratio.value) else (ratio.low, _FAR_UNDER * table.least_ratio)
    growth = growth_to_settle(ratio.value, bound, limit)
    facts = LowRatio(attribute, table, side_is_named, impact, growth and max(growth, 1.5))
    return RawFinding(code, "inconclusive", facts, attribute.columns, unsettled=True, size=max(1 - ratio.value, 0))
