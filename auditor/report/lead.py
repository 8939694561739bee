"""What a report speaks of first. The verdict's box, its chart and the first finding all follow from here."""

from typing import Literal, NamedTuple

from auditor.report import basis
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Finding, Metric, worst
from auditor.results.codes import GAP_CODES
from auditor.results.groups import Attribute, FourFifths, Gap

SELECTION_CODES = ("four-fifths", GAP_CODES["selection"], "unnamed-group")
WITHIN_CODES = ("group-no-skill", "group-calibration")
_METRICS = {code: metric for metric, code in GAP_CODES.items()}


def finding(result: Result) -> Finding | None:
    """The one that set the verdict."""
    return next(iter(result.open_findings), None)


def attribute_behind(result: Result, found: Finding) -> Attribute | None:
    name = found.attribute or " × ".join(found.columns)
    return next((a for a in result.fairness if a.attribute == name and found.section == "groups"), None)


def findings_about(result: Result, attribute: Attribute) -> list[Finding]:
    return [found for found in result.findings if attribute_behind(result, found) is attribute]


def gap_behind(result: Result, found: Finding) -> tuple[Attribute, Gap] | None:
    attribute, metric = attribute_behind(result, found), found.metric or _METRICS.get(found.code)
    return (attribute, judged) if attribute and metric and (judged := attribute.gap(metric)) else None


def gap(result: Result) -> tuple[Attribute, Gap] | None:
    """That of the worst finding. An intersection can lead only with a gap that it detects."""
    behind = filter(None, (gap_behind(result, found) for found in result.findings))
    return next((each for each in behind if len(each[0].columns) == 1 or each[1].is_detected), None)


def selection_ratios(attribute: Attribute) -> list[FourFifths]:
    return [table for table in attribute.four_fifths if table.basis != "outcomes"]


def lowest_ratio(attribute: Attribute) -> FourFifths | None:
    return min(selection_ratios(attribute), key=lambda table: table.lowest_ratio, default=None)


def selection(result: Result) -> tuple[Attribute, FourFifths | None] | None:
    """The selection rates to speak of first: those with the worst finding, else the lowest ratio of a named column."""

    def rank(attribute: Attribute) -> tuple[bool, int, bool, int, float]:
        found = [f for f in findings_about(result, attribute) if f.code in SELECTION_CODES]
        status = worst(f.status for f in found if f.status != "pass" and not f.unsettled)
        table = lowest_ratio(attribute)
        lowest = table.lowest_ratio if table else 1
        return table is None, WORST_FIRST.index(status), bool(attribute.screened), len(attribute.columns), lowest

    attribute = min(result.fairness, key=rank, default=None)
    if attribute is None:
        return None
    return attribute, None if basis.one_decision(result) else lowest_ratio(attribute)


def rates(result: Result) -> tuple[Attribute, Metric | None] | None:
    """The rates by group to show first. Without a metric, those of the outcome."""
    if basis.selection_leads(result):
        return (leading[0], "selection") if (leading := selection(result)) else None
    if judged := gap(result):
        return judged[0], judged[1].metric
    return (result.named_columns[0], None) if result.named_columns and result.imbalance else None


class Exhibit(NamedTuple):
    kind: Literal["selection", "rates", "within", "subgroups", "errors", "columns"]
    attribute: Attribute | None = None
    metric: Metric | None = None
    columns: tuple[str, ...] = ()  # where only these are at issue


def exhibit(result: Result) -> Exhibit:
    """Page 1's chart."""
    if first := finding(result):
        attribute = attribute_behind(result, first)
        if first.code in WITHIN_CODES:
            return Exhibit("within", attribute)
        if first.code == "weak-subgroup":
            return Exhibit("subgroups")
        if attribute and first.code in SELECTION_CODES and not gap_behind(result, first):
            return Exhibit("selection", attribute)
        if first.section in ("ranking", "cost") and not basis.selection_leads(result):
            return Exhibit("errors")
        if first.code == "outcome-rates-differ":
            return Exhibit("rates", next(a for a in result.fairness if a.columns == first.columns))
        columns = tuple(name for name in first.columns if name != result.data.target)
        if first.section == "data" and columns and (result.selection or result.named_columns):
            return Exhibit("columns", columns=columns)
    if leading := rates(result):
        return Exhibit("selection" if basis.selection_leads(result) else "rates", *leading)
    return Exhibit("errors" if result.operating_point and not result.selective_labels else "columns")
