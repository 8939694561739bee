"""From findings to a verdict, under the user's policy."""

from dataclasses import replace

from auditor.reading.header import name_key
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Acceptance, Estimate, Status, Unworded, Verdict
from auditor.results.codes import GAP_CODES
from auditor.results.facts import RawFinding, Ruling
from auditor.results.facts.model import Measure, Minimum
from auditor.results.facts.reasons import AcceptedFindings, LoweredStatus, UnjudgedMetric, WiderTolerance
from auditor.spec import Spec
from auditor.spec.options import DEFAULT_METRICS
from auditor.spec.policy import DEFAULT_TOLERANCE, Accepted, Policy

_OPEN_VERDICTS: tuple[Verdict, ...] = ("fail", "review", "inconclusive")


def apply_policy(found: list[RawFinding], draft: Result, spec: Spec) -> Ruling:
    findings = [_ruled(finding, spec.policy) for finding in _minimums(draft, spec.policy) + found]
    # The sort is stable. An intersection or a want of data matters less than a plain fault of the same status.
    findings.sort(
        key=lambda f: (WORST_FIRST.index(f.status), f.code in GAP_CODES.values() and len(f.columns) > 1, f.unsettled)
    )
    statuses = {finding.status for finding in findings}
    verdict: Verdict = next((verdict for verdict in _OPEN_VERDICTS if verdict in statuses), "pass")
    return Ruling(verdict, findings, _looser(draft, spec, findings))


def _ruled(finding: RawFinding, policy: Policy) -> RawFinding:
    if finding.status in ("pass", "skipped"):
        return finding
    status: Status = policy.status.get(finding.code, finding.status)
    if finding.unsettled and status == "fail":  # a want of data shows no fault
        status = finding.status
    accepted = next((entry for entry in policy.accept if _covers(entry, finding)), None)
    if status == finding.status and not accepted:
        return finding
    acceptance = Acceptance(reason=accepted.reason, by=accepted.by) if accepted else None
    return replace(finding, status="note" if accepted else status, default_status=finding.status, accepted=acceptance)


def _covers(accepted: Accepted, finding: RawFinding) -> bool:
    named = {name_key(column) for column in accepted.columns}
    return accepted.code == finding.code and (not named or {name_key(column) for column in finding.columns} <= named)


def _minimums(draft: Result, policy: Policy) -> list[RawFinding]:
    if draft.selection is None:
        return []
    point = draft.operating_point
    rates, auc_pr = (point.intervals, point.auc_pr) if point else ({}, None)
    minimums: list[tuple[str, Measure, float | None, Estimate | None]] = [
        ("min-recall", "recall", policy.min_recall, rates.get("recall")),
        ("min-precision", "precision", policy.min_precision, rates.get("precision")),
        ("min-auc-pr", "auc_pr", policy.min_auc_pr, auc_pr),
    ]
    return [
        _minimum(code, measure, least, figure, draft.selective_labels)
        for code, measure, least, figure in minimums
        if least
    ]


def _minimum(code: str, measure: Measure, least: float, figure: Estimate | None, selective_labels: bool) -> RawFinding:
    if figure is None:
        return RawFinding(code, "review", Minimum(measure, least, figure, "undefined"))
    if selective_labels:
        return RawFinding(code, "review", Minimum(measure, least, figure, "selective_labels"))
    if figure.value < least:
        return RawFinding(code, "fail", Minimum(measure, least, figure, "below"))
    if figure.low < least:
        return RawFinding(code, "review", Minimum(measure, least, figure, "within_noise"))
    return RawFinding(code, "pass", Minimum(measure, least, figure, "above"))


def _looser(draft: Result, spec: Spec, findings: list[RawFinding]) -> list[Unworded]:
    """The ways in which this audit asks less than the default does."""
    ways: list[Unworded] = []
    if draft.selection and draft.fairness:
        for metric in (gap.metric for gap in draft.fairness[0].gaps if gap.verdict):
            if (tolerance := spec.tolerance_for(metric)) > DEFAULT_TOLERANCE:
                ways.append(WiderTolerance(metric, tolerance, DEFAULT_TOLERANCE))
        ways += [
            UnjudgedMetric(metric)
            for metric in DEFAULT_METRICS
            if draft.operating_point and metric not in spec.judged_metrics
        ]
    lowered = [
        (f, f.default_status)
        for f in findings
        if f.default_status and WORST_FIRST.index(f.status) > WORST_FIRST.index(f.default_status)
    ]
    ways += dict.fromkeys(LoweredStatus(f.code, f.status, default) for f, default in lowered if not f.accepted)
    if accepted := sum(bool(finding.accepted) for finding, _ in lowered):
        ways.append(AcceptedFindings(accepted))
    return ways
