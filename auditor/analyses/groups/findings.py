"""From each gap's verdict to a finding."""

from auditor.results.basics import FOUR_FIFTHS, Status
from auditor.results.codes import GAP_CODES
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import JudgedGap, UnjudgedRatio
from auditor.results.groups import Attribute, Gap


def gap_findings(attributes: list[Attribute], may_fail: bool) -> list[RawFinding]:
    """`may_fail` is true only for the user's own model, at an operating point that the user set."""
    if not attributes:
        return [RawFinding(GAP_CODES["recall"], "skipped", Skipped("groups"))]
    return [
        RawFinding(
            GAP_CODES[gap.metric],
            _status(attribute, gap, may_fail),
            JudgedGap(attribute, gap),
            attribute.columns,
            unsettled=gap.verdict == "too_little_data",
        )
        for attribute in attributes
        for gap in attribute.gaps
        if gap.verdict
    ]


def unjudged_ratio_findings(attributes: list[Attribute]) -> list[RawFinding]:
    """Selection gets a verdict only on request, but a ratio under four-fifths must not pass unseen."""
    return [
        RawFinding("four-fifths", "note", UnjudgedRatio(attribute.attribute, table), attribute.columns)
        for attribute in attributes
        if len(attribute.columns) == 1
        and (gap := attribute.gap("selection"))
        and not gap.verdict
        and (gap.low or 0) > 0
        for table in attribute.four_fifths
        if table.basis == "decisions" and table.lowest_ratio < FOUR_FIFTHS
    ]


def _status(attribute: Attribute, gap: Gap, may_fail: bool) -> Status:
    if gap.is_detected:
        return "fail" if gap.verdict == "fail" and may_fail else "review"
    if gap.verdict == "pass":
        return "pass"
    # Crossing two columns nearly always leaves some cell too small; that alone should not hold up a review.
    return "review" if len(attribute.columns) == 1 else "note"
