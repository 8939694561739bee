"""What a report speaks of first. The verdict's box, its chart and the first finding all follow from here."""

from typing import Literal, NamedTuple

from auditor.report import basis
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Finding, Metric, worst
from auditor.results.codes import GAP_CODES, GAP_METRICS
from auditor.results.groups import Attribute, FourFifths, Gap

SELECTION_CODES = ("four-fifths", GAP_CODES["selection"], "unnamed-group", "outcome-rates-differ")
WITHIN_CODES = ("group-no-skill", "group-calibration")


def finding(result: Result) -> Finding | None:
    """The one that set the verdict."""
    return next(iter(result.open_findings), None)


def attribute_behind(result: Result, found: Finding) -> Attribute | None:
    name = found.attribute or (" × ".join(found.columns) if found.section == "groups" else None)
    if found.code == "withheld-gap":
        return None
    return next((attribute for attribute in result.fairness if attribute.attribute == name), None)


def findings_about(result: Result, attribute: Attribute | None) -> list[Finding]:
    return [found for found in result.findings if attribute_behind(result, found) is attribute]


def worst_first(result: Result) -> list[Attribute]:
    """Those with an open finding, in the findings' order, and then the others. Screened ones come last."""
    raised = [attribute_behind(result, found) for found in result.open_findings]
    place = {each.attribute: at for at, each in reversed(list(enumerate(raised))) if each}
    return sorted(result.fairness, key=lambda each: (bool(each.screened), place.get(each.attribute, len(raised))))


def gap_behind(result: Result, found: Finding) -> tuple[Attribute, Gap] | None:
    attribute, metric = attribute_behind(result, found), found.metric or GAP_METRICS.get(found.code)
    return (attribute, judged) if attribute and metric and (judged := attribute.gap(metric)) else None


def gap(result: Result) -> tuple[Attribute, Gap] | None:
    """That of the worst finding. An intersection can lead only with a gap that it detects."""
    behind = filter(None, (gap_behind(result, found) for found in result.findings))
    return next((each for each in behind if len(each[0].columns) == 1 or each[1].is_detected), None)


def is_of_a_ratio(result: Result, found: Finding) -> bool:
    return found.code in ("four-fifths", "unnamed-group") and not gap_behind(result, found)


def ratio_leads(result: Result) -> bool:
    """Among the findings about groups."""
    first = next((found for found in result.open_findings if found.section == "groups"), None)
    return bool(first and is_of_a_ratio(result, first))


def impact_table(result: Result, attribute: Attribute) -> FourFifths | None:
    """Where a side was named as favourable, the ratios that are judged."""
    tables = attribute.allocations if result.provenance.options.get("favourable") else []
    return next((table for table in tables if table.impacts), None)


def has_impacts(result: Result) -> bool:
    return any(impact_table(result, attribute) for attribute in result.fairness)


def speaks_of_selection(result: Result) -> bool:
    """Page 1 then opens with who gets what."""
    return basis.selection_leads(result) or (result.operating_point is None and has_impacts(result))


def lowest_ratio(attribute: Attribute) -> FourFifths | None:
    return min(attribute.allocations, key=lambda table: table.lowest_ratio, default=None)


def selection(result: Result) -> tuple[Attribute, FourFifths | None] | None:
    """The selection rates to speak of first: those with the worst finding, else the lowest ratio of a named column."""
    opening = next((found for found in result.open_findings if found.code in SELECTION_CODES), None)
    first = attribute_behind(result, opening) if opening else None

    def rank(attribute: Attribute) -> tuple[bool, int, bool, int, float]:
        if attribute is first:
            return False, -1, False, 0, 0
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
    if speaks_of_selection(result):
        return (leading[0], "selection") if (leading := selection(result)) else None
    if judged := gap(result):
        return judged[0], judged[1].metric
    return (result.named_columns[0], None) if result.named_columns and result.imbalance else None


class Exhibit(NamedTuple):
    kind: Literal[
        "selection",
        "segments",
        "rates",
        "within",
        "subgroups",
        "errors",
        "columns",
        "versus",
        "gaps",
        "periods",
        "training",
    ]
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
        if first.code == "beaten" and result.versus:
            return Exhibit("versus")
        if first.code in ("score-drift", "skill-decay", "calibration-drift") and result.timeline:
            return Exhibit("periods")
        if first.section == "stability":
            return Exhibit("training")
        if first.code == "gap-within":
            return Exhibit(
                "segments", next(a for a in result.fairness if a.attribute == first.columns[0]), first.metric
            )
        is_of_outcomes = first.code == "outcome-rates-differ" and result.selection
        if attribute and first.code in SELECTION_CODES and not (gap_behind(result, first) or is_of_outcomes):
            return Exhibit("selection", attribute)
        if attribute and first.metric == "selection" and impact_table(result, attribute):
            return Exhibit("selection", attribute)
        if first.section in ("ranking", "cost") and not basis.selection_leads(result):
            return Exhibit("errors")
        if first.code == "outcome-rates-differ":
            return Exhibit("rates", next(a for a in result.fairness if a.columns == first.columns))
        columns = tuple(name for name in first.columns if name != result.data.target)
        if first.section == "data" and columns and (result.selection or result.named_columns):
            return Exhibit("columns", columns=columns)
    if not first and any(gap.differs for rival in result.versus for gap in rival.gaps):
        return Exhibit("gaps")
    if not first and result.versus and not result.timeline:
        return Exhibit("versus")
    if not first and result.timeline and not result.timeline.is_retrained:
        return Exhibit("periods")
    if not first and has_impacts(result) and (allocated := selection(result)):
        return Exhibit("selection", allocated[0])
    if leading := rates(result):
        return Exhibit("selection" if speaks_of_selection(result) else "rates", *leading)
    return Exhibit("errors" if result.operating_point and not result.selective_labels else "columns")


def further_selection(result: Result, most_rows: int) -> list[Attribute]:
    """Where decisions allocate, page 1 has their table whatever its chart is about, and more if there is room."""
    shown, leading = exhibit(result), selection(result)
    if not (leading and (has_impacts(result) or basis.selection_leads(result))):
        return []
    taken = [shown.attribute] if shown.kind == "selection" and shown.attribute else []
    chosen = [] if taken else [leading[0]]
    rows = sum(len(each.groups) + 2 for each in taken + chosen) + 5 * (not taken)
    for attribute in (each for each in result.named_columns if each not in taken + chosen and each.allocations):
        if (rows := rows + len(attribute.groups) + 2) <= most_rows:
            chosen.append(attribute)
    return chosen
