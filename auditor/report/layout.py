"""What fits on a page: which rows to show, and where to put a dot."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from auditor.report import basis, lead
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Estimate, Finding
from auditor.results.codes import GAP_METRICS
from auditor.results.groups import Attribute, Group, WhatIf

FIRST_PAGE_GROUPS = 7
FIRST_PAGE_COLUMNS = 12
FIRST_PAGE_SELECTION = 15
ROOMY_LINES, SAFE_LINES = 13, 26  # up to these, page 1 spreads out, and surely fits
_MOST_CROSSINGS = 3
_NEVER_MISSED = ("target-leak", "train-overlap", "selective-labels", "four-fifths")
_RATIO_CODES = ("four-fifths", "gap-within", "withheld-gap")


@dataclass(frozen=True)
class Scale:
    """A range of rates with round ends."""

    low: float
    high: float

    def at(self, rate: float) -> str:
        return f"{100 * (min(rate, self.high) - self.low) / (self.high - self.low):.1f}%"

    def span(self, rate: Estimate) -> str:
        return self.at(self.low + min(rate.high, self.high) - min(rate.low, self.high))


def scale(rates: Iterable[Estimate | None], *marks: float) -> Scale:
    ends = [*marks, *(end for rate in rates if rate for end in (rate.low, rate.high))]
    # Never narrower than 40 points for common rates: zooming in would make any gap look wide.
    room = min(0.4, max(max(ends), 0.01))
    step = 0.1 if room > 0.2 else 0.05 if room > 0.05 else 0.01
    pad = max(0.0, room - (max(ends) - min(ends))) / 2
    low, high = (math.floor((min(ends) - pad) / step + 1e-9) * step, math.ceil((max(ends) + pad) / step - 1e-9) * step)
    return Scale(max(0.0, round(low, 2)), min(1.0, round(high, 2)))


def ratio_scale(ratios: Iterable[Estimate | None]) -> Scale:
    """Around 1. A long interval is cut off."""
    ends = [end for ratio in ratios if ratio for end in (ratio.low, ratio.value, min(ratio.high, 2))]
    return Scale(0.5 if min(ends, default=1) >= 0.5 else 0, min(math.ceil(2 * max([1.5, *ends])) / 2, 5))


def shown_groups(attribute: Attribute, most: int, with_ratios: bool = False) -> list[Group]:
    """The groups behind a verdict, or the lowest ratio, and then the largest, in the column's own order."""
    behind = {name for gap in attribute.gaps if gap.verdict for name in (gap.lower_group, gap.higher_group)}
    behind |= {*attribute.unskilled, *attribute.skill_in_doubt, *attribute.miscalibrated}
    table = lead.lowest_ratio(attribute) if with_ratios else None
    ends = (table.lowest_group, table.reference_group, *(each.group for each in table.below[:3])) if table else ()
    size = {g.name: (with_ratios and g.decided) or g.n for g in attribute.groups}
    ranked = sorted(attribute.groups, key=lambda g: (g.name not in ends, g.name not in behind, -size[g.name]))
    chosen = {group.name for group in ranked[:most]}
    return [group for group in attribute.groups if group.name in chosen]


def to_sign(result: Result) -> list[Finding]:
    """What a signer answers for. Where selection is all there is, that includes a low ratio that is only a note."""
    listed = result.open_findings + [f for f in result.findings if f.accepted]
    return listed + _unjudged_ratios(result) * basis.selection_leads(result)


def _unjudged_ratios(result: Result) -> list[Finding]:
    return [f for f in result.findings if f.code in _RATIO_CODES and f.status == "note" and not f.accepted]


def attention(result: Result, most: int = 5) -> list[Finding]:
    """Page 1's findings, worst first. What the reader must not miss is among them, and no kind crowds out the rest."""
    candidates = [f for f in result.findings if f.is_open or f.accepted] or [
        f for f in result.findings if f.status == "note" and not f.unsettled
    ][:3]
    candidates += [f for f in to_sign(result) + _unjudged_ratios(result)[:1] if f not in candidates]
    seen: dict[str, int] = {}
    ranks = []
    for finding in candidates:
        seen[finding.code] = seen.get(finding.code, -1) + 1
        is_first = not seen[finding.code]
        pinned = finding is candidates[0] or (is_first and finding.code in _NEVER_MISSED)
        ranks.append((not pinned, WORST_FIRST.index(finding.status), seen[finding.code]))
    chosen = sorted(sorted(range(len(candidates)), key=ranks.__getitem__)[:most])
    return [candidates[at] for at in chosen]


def entries(result: Result) -> list[tuple[Finding, list[Finding]]]:
    """Page 1's findings. One column's gaps are views of one difference, so the first of them carries the others."""
    carried: dict[object, list[Finding]] = {}
    for at, finding in enumerate(attention(result)):
        is_gap = finding.code in (*GAP_METRICS, "four-fifths") and not (finding.unsettled or finding.accepted)
        carried.setdefault(tuple(finding.columns) if is_gap else at, []).append(finding)
    return [(first, others) for first, *others in carried.values()]


def also_checked(result: Result) -> list[Finding]:
    """What the user asked about gets its answer on page 1, even if that is good."""
    listed = attention(result)
    asked = (f for f in result.findings if f.section in ("versus", "stability") and f not in listed)
    return [finding for finding in asked if not finding.is_open]


def also_checked_line(result: Result) -> str:
    return " ".join(
        f.message if f.code == "beaten" and len(result.versus) == 1 else f.title for f in also_checked(result)
    )


def first_page_lines(result: Result) -> int:
    """Roughly, beyond what every page 1 has."""
    shown = lead.exhibit(result)
    lines = min(len(shown.attribute.groups), FIRST_PAGE_GROUPS) if shown.attribute else 0
    lines += (len(shown.columns) + 1 if shown.columns else 14) * (shown.kind == "columns")  # that table is set close
    lines += 4 * (shown.kind == "subgroups") + 2 * bool(result.screened_columns) + 2 * bool(result.open_findings)
    lines += sum(1 + len(finding.title + (finding.action or "")) // 95 for finding in attention(result))
    lines += 2 * sum(map(bool, (result.data.weighting, basis.sampled_checks(result), basis.partly_labelled(result))))
    lines += 2 * bool(result.data.exclusions)
    lines += (
        3 * lead.speaks_of_selection(result)
        + 6 * (shown.kind in ("segments", "versus", "periods"))
        + 2 * len(also_checked(result))
        + 3 * bool(result.alternatives)
    )
    lines += sum(4 + len(each.groups) for each in lead.further_selection(result, FIRST_PAGE_SELECTION))
    return (
        lines + 3 * bool(result.looser_policy) + 2 * (result.review.paper == "letter") + 2 * bool(result.recommendation)
    )


def is_set_out(result: Result, attribute: Attribute) -> bool:
    """A screened column gets its own tables in print only for a finding, or if it is what page 1 shows."""
    shown = lead.exhibit(result).attribute
    return not attribute.screened or attribute is shown or bool(lead.findings_about(result, attribute))


def summed_up(result: Result) -> list[Attribute]:
    """Among many intersections, those with nothing to say but that they passed or have too little data."""
    crossings = [attribute for attribute in result.fairness if len(attribute.columns) > 1]
    telling = [f for f in result.findings if f.accepted or not (f.status == "pass" or f.unsettled)]
    raised = {each.attribute for finding in telling if (each := lead.attribute_behind(result, finding))}
    return [each for each in crossings if each.attribute not in raised] if len(crossings) > _MOST_CROSSINGS else []


def shown_what_ifs(attribute: Attribute) -> list[WhatIf]:
    """Of the other strategies, only the two with the narrowest gap: the rest would say the same."""
    by_fpr = (recall := attribute.gap("recall")) is None or not recall.is_detected
    strategies = [option for option in attribute.what_ifs if option.kind == "strategy"]
    best = sorted(strategies, key=lambda option: abs((option.fpr_gap if by_fpr else option.recall_gap) or 0))[:2]
    return [option for option in attribute.what_ifs if option.kind != "strategy" or option in best]


def anchor(finding: Finding) -> str:
    """Where a finding is set out in full."""
    return f"finding-{zlib.crc32(ascii((finding.code, finding.columns, finding.message)).encode()):x}"


def causes(result: Result, attribute: Attribute) -> list[str]:
    """Each kind of cause once, for the gap whose finding comes first. A sentence's opening tells its kind."""
    raised = [
        behind[1] for found in lead.findings_about(result, attribute) if (behind := lead.gap_behind(result, found))
    ]
    by_kind: dict[str, str] = {}
    for gap in (gap for gap in [*raised, *attribute.gaps] if gap.is_detected):
        for cause in map(str, gap.causes):
            by_kind.setdefault(" ".join(cause.split()[:3]), cause)
    return list(by_kind.values())
