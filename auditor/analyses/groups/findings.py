"""From the views of the groups to findings: one for each cause, and the harm to most people first."""

from dataclasses import replace

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.causes import clearly_above
from auditor.analyses.groups.fairness import shows_more
from auditor.results.basics import FOUR_FIFTHS, Status
from auditor.results.codes import GAP_CODES
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import JudgedGap, LowRatio, WithinGroups
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Attribute, FourFifths, Gap, Side


def group_findings(evidence: Evidence, attributes: list[Attribute]) -> list[RawFinding]:
    spec, wholes = evidence.data.spec, [attribute for attribute in attributes if not attribute.part]
    named, screened = ([a for a in wholes if a.screened == is_screened] for is_screened in (False, True))
    gaps = [judged for attribute in named for judged in _judged_gaps(attribute, attributes)]
    found = [_gap_finding(evidence, judged) for judged in gaps]
    if not gaps:
        found = [RawFinding(GAP_CODES["recall"], "skipped", Skipped("outcomes" if named else "groups"))]
    selection_leads = evidence.data.target is None or evidence.selective_labels
    found += ratio_findings(named, spec.favourable, selection_leads)
    found += [finding for attribute in named for finding in _within(evidence, attribute)]
    raised = {a.protected for a in named for f in found if f.columns == a.columns and f.status in ("review", "fail")}
    for kind in dict.fromkeys(attribute.protected for attribute in screened if attribute.protected not in raised):
        found += _unnamed(evidence, [a for a in screened if a.protected == kind], attributes)
    return sorted(found, key=_precedence)


def _precedence(finding: RawFinding) -> tuple[bool, bool, int]:
    """Within one status. Scores that do not work for a group are the cause of any gap there."""
    harm = _harmed(finding.facts) if isinstance(finding.facts, JudgedGap) else 0
    return finding.code != "group-no-skill", not harm and len(finding.columns) > 1, -harm


def _harmed(judged: JudgedGap) -> int:
    return max(judged.gap.harm.excess, 1) if judged.gap.harm else 0


def _judged_gaps(attribute: Attribute, attributes: list[Attribute]) -> list[JudgedGap]:
    """For each rate, the view of the column that has the worst verdict."""
    parts = [other for other in attributes if other.part and other.columns == attribute.columns]
    found = []
    for gap in (gap for gap in attribute.gaps if gap.verdict and gap.metric not in attribute.repeats):
        views = [JudgedGap(attribute, gap)]
        views += [
            JudgedGap(part, own) for part in parts if (own := part.gap(gap.metric)) and shows_more(own, attribute)
        ]
        worst, *others = sorted(views, key=lambda view: -view.gap.severity)
        found.append(worst._replace(elsewhere=tuple(other for other in others if other.gap.is_detected)))
    return found


def _size(judged: JudgedGap) -> float:
    return max(view.gap.widest or view.gap.value or 0 for view in (judged, *judged.elsewhere))


def _gap_finding(evidence: Evidence, judged: JudgedGap) -> RawFinding:
    attribute, gap, _ = judged
    return RawFinding(
        GAP_CODES[gap.metric],
        _status(evidence, attribute, gap),
        judged,
        attribute.columns,
        unsettled=gap.verdict == "too_little_data",
        size=_size(judged),
        follows="selective-labels" if gap.obstacle is Obstacle.SELECTIVE_LABELS else None,
    )


def _status(evidence: Evidence, attribute: Attribute, gap: Gap) -> Status:
    spec = evidence.data.spec
    if gap.is_detected:
        # Only the user's own model can fail, and only at an operating point that the user set.
        set_by_user = spec.supplied and (spec.rule != "lowest_cost" or bool(evidence.data.target and spec.cost_fn))
        reliable = gap.metric == "selection" or not evidence.selective_labels
        return "fail" if gap.verdict == "fail" and set_by_user and reliable else "review"
    if gap.verdict == "pass":
        return "pass"
    # Crossing two columns nearly always leaves some cell too small; that alone should not hold up a review.
    return "inconclusive" if len(attribute.columns) == 1 else "note"


def _within(evidence: Evidence, attribute: Attribute) -> list[RawFinding]:
    """Scores that say nothing about a group cannot be calibrated for it, so that is not said as well."""
    if not (attribute.unskilled or attribute.miscalibrated):
        return []
    code = "group-no-skill" if attribute.unskilled else "group-calibration"
    facts = WithinGroups(attribute, evidence.sections["ranking"])
    return [RawFinding(code, "review", facts, attribute.columns, sampled=bool(attribute.sample_rows))]


def _unnamed(evidence: Evidence, alike: list[Attribute], attributes: list[Attribute]) -> list[RawFinding]:
    """One finding at most for the screened columns that hold one thing, such as an age and its bands."""
    sampled, favourable = bool(alike[0].sample_rows), evidence.data.spec.favourable
    if gaps := [judged for each in alike for judged in _judged_gaps(each, attributes) if judged.gap.is_detected]:
        gaps.sort(key=_harmed, reverse=True)
        columns, size = list(dict.fromkeys(judged.attribute.columns[0] for judged in gaps)), max(map(_size, gaps))
        return [RawFinding("unnamed-group", "review", gaps[0], columns, sampled=sampled, size=size)]
    ratios = ratio_findings(alike, favourable, False)
    others = [replace(finding, code="unnamed-group", sampled=sampled) for finding in ratios]
    return (others + [finding for attribute in alike for finding in _within(evidence, attribute)])[:1]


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
            found.append(RawFinding("four-fifths", status, facts, attribute.columns, size=1 - facts.table.lowest_ratio))
    single = {finding.columns[0] for finding in found if len(finding.columns) == 1}
    return [finding for finding in found if len(finding.columns) == 1 or not single & set(finding.columns)]


def _is_low(attribute: Attribute, table: FourFifths) -> bool:
    if table.basis == "outcomes" or table.lowest_ratio >= FOUR_FIFTHS * (1 - 1e-9):
        return False
    rates = attribute.group(table.reference_group).selection, attribute.group(table.lowest_group).selection
    return clearly_above(*rates[:: 1 if table.favourable == "positive" else -1])
