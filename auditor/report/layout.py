"""What fits on a page: which rows to show, and where to put a dot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from auditor.report import basis
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Estimate, Finding, Metric, worst
from auditor.results.codes import GAP_CODES
from auditor.results.followups import Change
from auditor.results.groups import Attribute, FourFifths, Group, WhatIf, leading_gap

FIRST_PAGE_GROUPS = 7
FIRST_PAGE_COLUMNS = 12
_SELECTION_CODES = ("four-fifths", GAP_CODES["selection"])
_SECTIONS = {
    "data": "Data",
    "ranking": "Baselines and ranking",
    "cost": "Cost and threshold",
    "strategies": "Strategies",
    "groups": "Groups",
    "method": "Method and limits",
    "frameworks": "Appendix on frameworks",
    "provenance": "Provenance",
    "signoff": "Sign-off",
}


@dataclass(frozen=True)
class Scale:
    """A range of rates with round ends."""

    low: float
    high: float

    def at(self, rate: float) -> str:
        return f"{100 * (rate - self.low) / (self.high - self.low):.1f}%"

    def span(self, rate: Estimate) -> str:
        return self.at(self.low + rate.high - rate.low)


def scale(rates: Iterable[Estimate | None], overall: float) -> Scale:
    ends = [overall, *(end for rate in rates if rate for end in (rate.low, rate.high))]
    # Never narrower than 40 points for common rates: zooming in would make any gap look wide.
    room = min(0.4, max(max(ends), 0.01))
    step = 0.1 if room > 0.2 else 0.05 if room > 0.05 else 0.01
    pad = max(0.0, room - (max(ends) - min(ends))) / 2
    low, high = (math.floor((min(ends) - pad) / step + 1e-9) * step, math.ceil((max(ends) + pad) / step - 1e-9) * step)
    return Scale(max(0.0, round(low, 2)), min(1.0, round(high, 2)))


def shown_groups(attribute: Attribute, most: int, with_ratios: bool = False) -> list[Group]:
    """The groups behind a verdict, or the lowest ratio, and then the largest, in the column's own order."""
    behind = {name for gap in attribute.gaps if gap.verdict for name in (gap.lower_group, gap.higher_group)}
    table = lowest_ratio(attribute) if with_ratios else None
    ends = (table.lowest_group, table.reference_group) if table else ()
    size = {g.name: (with_ratios and g.decided) or g.n for g in attribute.groups}
    ranked = sorted(attribute.groups, key=lambda g: (g.name not in ends, g.name not in behind, -size[g.name]))
    chosen = {group.name for group in ranked[:most]}
    return [group for group in attribute.groups if group.name in chosen]


def selection_ratios(attribute: Attribute) -> list[FourFifths]:
    return [table for table in attribute.four_fifths if table.basis != "outcomes"]


def lowest_ratio(attribute: Attribute) -> FourFifths | None:
    return min(selection_ratios(attribute), key=lambda table: table.lowest_ratio, default=None)


def leading_selection(result: Result) -> tuple[Attribute, FourFifths | None] | None:
    """The selection rates to speak of first: those with the worst finding, else the lowest ratio of a single column."""

    def rank(attribute: Attribute) -> tuple[bool, int, int, float]:
        found = [f for f in findings_about(result, attribute) if f.code in _SELECTION_CODES]
        status = worst(f.status for f in found if f.status != "pass" and not f.unsettled)
        table = lowest_ratio(attribute)
        return table is None, WORST_FIRST.index(status), len(attribute.columns), table.lowest_ratio if table else 1

    attribute = min(result.fairness, key=rank, default=None)
    if attribute is None:
        return None
    return attribute, None if basis.one_decision(result) else lowest_ratio(attribute)


def leading_chart(result: Result) -> tuple[Attribute, Metric | None] | None:
    """Page 1's chart. Without a metric, it shows outcome rates."""
    if basis.selection_leads(result):
        return (selection[0], "selection") if (selection := leading_selection(result)) else None
    if leading := leading_gap(result.fairness):
        attribute, gap = leading
        return attribute, gap.metric
    return (result.fairness[0], None) if result.fairness and result.imbalance else None


def to_sign(result: Result) -> list[Finding]:
    """What a signer answers for. Where selection is all there is, that includes a low ratio that is only a note."""
    listed = result.open_findings + [f for f in result.findings if f.accepted]
    low = [f for f in result.findings if f.code == "four-fifths" and f not in listed]
    return listed + low * basis.selection_leads(result)


def attention(result: Result, most: int = 5) -> list[Finding]:
    """Page 1's findings, worst first. What the reader must not miss is among them, and no kind crowds out the rest."""
    candidates = [f for f in result.findings if f.is_open or f.accepted] or [
        f for f in result.findings if f.status == "note" and not f.unsettled
    ][:3]
    candidates += [f for f in to_sign(result) if f not in candidates]
    if (chart := leading_chart(result)) and chart[1]:  # what the headline speaks of comes before others of its status
        codes = _SELECTION_CODES if chart[1] == "selection" else (GAP_CODES[chart[1]],)
        headline = [(code, chart[0].columns) for code in codes]
        candidates.sort(key=lambda f: (WORST_FIRST.index(f.status), f.unsettled or (f.code, f.columns) not in headline))
    candidates.sort(key=lambda f: f.code != "selective-labels")  # it says how to read all the others
    seen: dict[str, int] = {}
    ranks = []
    for finding in candidates:
        seen[finding.code] = seen.get(finding.code, -1) + 1
        pinned = finding.code in ("target-leak", "selective-labels") or (
            finding.code == "four-fifths" and not seen[finding.code]
        )
        ranks.append((not pinned, WORST_FIRST.index(finding.status), seen[finding.code]))
    chosen = sorted(sorted(range(len(candidates)), key=ranks.__getitem__)[:most])
    return [candidates[at] for at in chosen]


def first_page_has_room(result: Result) -> bool:
    chart = leading_chart(result)
    lines = min(len(chart[0].groups), FIRST_PAGE_GROUPS) if chart else 0
    lines += 14 * (result.subject == "data_only" and not chart)  # the table of columns is set close
    lines += sum(1 + len(finding.title + (finding.action or "")) // 95 for finding in attention(result))
    lines += 2 * sum(map(bool, (result.data.weighting, basis.sampled_checks(result), basis.partly_labelled(result))))
    lines += 2 * bool(result.data.exclusions)
    lines += 3 * basis.selection_leads(result)
    return (
        lines + 3 * bool(result.looser_policy) + 2 * (result.review.paper == "letter") + 2 * bool(result.recommendation)
        <= 13
    )


def findings_about(result: Result, attribute: Attribute) -> list[Finding]:
    return [f for f in result.findings if f.section == "groups" and f.columns == attribute.columns]


def shown_what_ifs(attribute: Attribute) -> list[WhatIf]:
    """Of the other strategies, only the two with the narrowest gap: the rest would say the same."""
    by_fpr = (recall := attribute.gap("recall")) is None or not recall.is_detected
    strategies = [option for option in attribute.what_ifs if option.kind == "strategy"]
    best = sorted(strategies, key=lambda option: (option.fpr_gap or 0) if by_fpr else option.recall_gap)[:2]
    return [option for option in attribute.what_ifs if option.kind != "strategy" or option in best]


def shown_changes(changes: list[Change], most: int = 24) -> list[Change]:
    """Every regression, and as many of the rest as fit: the worse first, and the noise last."""
    order = ("worse", "better", "changed", "noise", "same")
    ranked = sorted(changes, key=lambda change: order.index(change.reading))
    return ranked[: max(most, sum(change.reading == "worse" for change in changes))]


def sections(result: Result) -> dict[str, str]:
    """The titles of the sections that this report has, by anchor."""
    modelled = result.operating_point is not None
    present = {
        "ranking": modelled,
        "cost": modelled,
        "strategies": result.recommendation,
        "groups": (modelled or result.selection) and result.fairness,
        "frameworks": result.frameworks,
    }
    return {anchor: title for anchor, title in _SECTIONS.items() if present.get(anchor, True)}


def anchor(result: Result, finding: Finding) -> str:
    """Where a finding is set out in full."""
    columns = [attribute.columns for attribute in result.fairness]
    if finding.section == "groups" and finding.columns in columns:
        return f"groups-{columns.index(finding.columns) + 1}"
    return finding.section if finding.section in sections(result) else "method"
