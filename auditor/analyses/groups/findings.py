"""From each gap's verdict, and each low ratio, to a finding."""

from auditor.analyses.groups.causes import clearly_above
from auditor.results.basics import FOUR_FIFTHS, Status
from auditor.results.codes import GAP_CODES
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import JudgedGap, LowRatio
from auditor.results.groups import Attribute, FourFifths, Gap, Side


def gap_findings(attributes: list[Attribute], may_fail: bool, selective_labels: bool) -> list[RawFinding]:
    if not attributes:
        return [RawFinding(GAP_CODES["recall"], "skipped", Skipped("groups"))]
    if not any(gap.verdict for attribute in attributes for gap in attribute.gaps):
        return [RawFinding(GAP_CODES["recall"], "skipped", Skipped("outcomes"))]
    return [
        RawFinding(
            GAP_CODES[gap.metric],
            _status(attribute, gap, may_fail and (gap.metric == "selection" or not selective_labels)),
            JudgedGap(attribute, gap),
            attribute.columns,
            unsettled=gap.verdict == "too_little_data",
        )
        for attribute in attributes
        for gap in attribute.gaps
        if gap.verdict
    ]


def _status(attribute: Attribute, gap: Gap, may_fail: bool) -> Status:
    if gap.is_detected:
        return "fail" if gap.verdict == "fail" and may_fail else "review"
    if gap.verdict == "pass":
        return "pass"
    # Crossing two columns nearly always leaves some cell too small; that alone should not hold up a review.
    return "review" if len(attribute.columns) == 1 else "note"


def ratio_findings(attributes: list[Attribute], favourable: Side | None, selection_leads: bool) -> list[RawFinding]:
    """Selection gets a verdict only on request, but a ratio under four-fifths must not pass unseen.

    `selection_leads` where there are no error rates to rely on. The ratio is then all that there is to judge.
    """
    status: Status = "review" if favourable else "note"
    found = []
    for attribute in attributes if favourable or selection_leads else []:
        gap = attribute.gap("selection")
        low = [table for table in attribute.four_fifths if _is_low(attribute, table)]
        if low and gap and not gap.verdict and (gap.low or 0) > 0 and (selection_leads or len(attribute.columns) == 1):
            facts = LowRatio(attribute, min(low, key=lambda table: table.lowest_ratio), bool(favourable))
            found.append(RawFinding("four-fifths", status, facts, attribute.columns))
    single = {finding.columns[0] for finding in found if len(finding.columns) == 1}
    return [finding for finding in found if len(finding.columns) == 1 or not single & set(finding.columns)]


def _is_low(attribute: Attribute, table: FourFifths) -> bool:
    if table.basis == "outcomes" or table.lowest_ratio >= FOUR_FIFTHS * (1 - 1e-9):
        return False
    rates = attribute.group(table.reference_group).selection, attribute.group(table.lowest_group).selection
    return clearly_above(*rates[:: 1 if table.favourable == "positive" else -1])
