"""From the views of the groups to findings: one for each cause, and the harm to most people first."""

from dataclasses import replace

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.judge import shows_more
from auditor.analyses.groups.ratio_findings import ratio_finding
from auditor.analyses.groups.withheld import coarsely, size_of
from auditor.results.basics import WORST_FIRST, Status
from auditor.results.codes import GAP_CODES
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import JudgedGap, LowRatio, WithinGroups
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Attribute, Gap


def group_findings(evidence: Evidence, attributes: list[Attribute], withheld: list[Attribute]) -> list[RawFinding]:
    wholes = [attribute for attribute in attributes if not attribute.part]
    named, screened = ([a for a in wholes if a.screened == is_screened] for is_screened in (False, True))
    found = _named(evidence, named, attributes) if evidence.model else []
    raised = {a.protected for a in named for f in found if f.columns == a.columns and f.status in ("review", "fail")}
    for kind in dict.fromkeys(attribute.protected for attribute in screened if attribute.protected not in raised):
        found += _unnamed(evidence, [a for a in screened if a.protected == kind], attributes)
    found += [finding for full in withheld for finding in _withheld(evidence, full, named)]
    return sorted(found, key=_precedence)


def _withheld(evidence: Evidence, full: Attribute, shown: list[Attribute]) -> list[RawFinding]:
    """The worst of what an intersection holds in full, and its table does not."""

    def raised(attribute: Attribute) -> dict[str, RawFinding]:
        gaps = [_gap_finding(evidence, judged) for judged in _judged_gaps(attribute, []) if judged.gap.harm]
        return {finding.code: finding for finding in gaps + _ratio_findings(evidence, "four-fifths", [attribute])}

    known = {code for each in shown if each.columns == full.columns for code in raised(each)}
    news = [finding for code, finding in raised(full).items() if code not in known]
    first = min(news, key=lambda finding: WORST_FIRST.index(finding.status), default=None)
    if not (first and isinstance(first.facts, JudgedGap | LowRatio)):
        return []
    facts = coarsely(first.facts)
    return [RawFinding("withheld-gap", first.status, facts, full.columns, size=size_of(facts))]


def _named(evidence: Evidence, named: list[Attribute], attributes: list[Attribute]) -> list[RawFinding]:
    gaps = [_gap_finding(evidence, judged) for attribute in named for judged in _judged_gaps(attribute, attributes)]
    found = gaps or [RawFinding(GAP_CODES["recall"], "skipped", Skipped("outcomes" if named else "groups"))]
    found += _ratio_findings(evidence, "four-fifths", named)
    return found + [finding for attribute in named for finding in _within(evidence, attribute)]


def _precedence(finding: RawFinding) -> tuple[bool, bool, bool, int]:
    """Within one status. Scores that do not work for a group are the cause of any gap there."""
    harm = _harmed(finding.facts) if isinstance(finding.facts, JudgedGap | LowRatio) else 0
    return (
        finding.code != "group-no-skill",
        not harm and len(finding.columns) > 1,
        not harm or _is_benefit(finding),
        -harm,
    )


def _is_benefit(finding: RawFinding) -> bool:
    """The group that stands out makes fewer errors than the rest. Who is worse off is said first."""
    gap = finding.facts.gap if isinstance(finding.facts, JudgedGap) else None
    if not (gap and gap.harm) or gap.metric == "selection":
        return False
    return (gap.harm.rate > gap.harm.other_rate) != (gap.metric == "fpr")


def _harmed(judged: JudgedGap | LowRatio) -> int:
    if isinstance(judged, LowRatio):
        return judged.impact.shortfall or 0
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
        gap_status(evidence, attribute, gap),
        judged,
        attribute.columns,
        unsettled=gap.verdict == "too_little_data",
        size=_size(judged),
        follows=("selective-labels",) * (gap.obstacle is Obstacle.SELECTIVE_LABELS),
    )


def gap_status(evidence: Evidence, attribute: Attribute, gap: Gap) -> Status:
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
    if not evidence.has_skilled_scores:
        return []
    facts, sampled = WithinGroups(attribute, evidence.sections["ranking"]), bool(attribute.sample_rows)
    if attribute.unskilled or attribute.miscalibrated:
        code = "group-no-skill" if attribute.unskilled else "group-calibration"
        return [RawFinding(code, "review", facts, attribute.columns, sampled=sampled)]
    if attribute.skill_in_doubt and not attribute.screened:
        return [RawFinding("group-no-skill", "inconclusive", facts, attribute.columns, unsettled=True)]
    return []


def _unnamed(evidence: Evidence, alike: list[Attribute], attributes: list[Attribute]) -> list[RawFinding]:
    """One open finding at most for the screened columns that hold one thing, such as an age and its bands."""
    sampled = bool(alike[0].sample_rows)
    ratios = [
        replace(found, sampled=sampled, code="unnamed-group" if found.status == "review" else found.code)
        for found in _ratio_findings(evidence, "four-fifths", alike)
    ]
    within = [replace(found, follows=("unnamed-group",)) for each in alike for found in _within(evidence, each)][:1]
    if gaps := [judged for each in alike for judged in _judged_gaps(each, attributes) if judged.gap.is_detected]:
        gaps.sort(key=_harmed, reverse=True)
        columns, size = list(dict.fromkeys(judged.attribute.columns[0] for judged in gaps)), max(map(_size, gaps))
        first = gaps[0]._replace(elsewhere=(*gaps[0].elsewhere, *gaps[1:]))
        return [RawFinding("unnamed-group", "review", first, columns, sampled=sampled, size=size), *within]
    return ratios[:1] + within


def _ratio_findings(evidence: Evidence, code: str, attributes: list[Attribute]) -> list[RawFinding]:
    side_is_named = bool(evidence.data.spec.favourable)
    found = (ratio_finding(code, attribute, attribute.allocations, side_is_named) for attribute in attributes)
    return [finding for finding in found if finding]
