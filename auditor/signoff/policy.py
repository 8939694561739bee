"""From findings to a verdict, under the user's policy."""

import math
from dataclasses import replace
from datetime import date, timedelta

from auditor.analyses.groups.gaps import default_tolerance
from auditor.reading.header import name_key
from auditor.results import Result
from auditor.results.basics import FOUR_FIFTHS, WORST_FIRST, Acceptance, Estimate, Status, Unworded, Verdict
from auditor.results.codes import CODES
from auditor.results.facts import Lapse, RawFinding, Ruling
from auditor.results.facts.model import Measure, Minimum
from auditor.results.facts.reasons import (
    AcceptedFindings,
    LoweredStatus,
    LowerRatio,
    NotScreened,
    UnjudgedMetric,
    WiderTolerance,
    WorseOffReference,
)
from auditor.spec import Spec
from auditor.spec.options import DEFAULT_METRICS
from auditor.spec.policy import Accepted, Policy
from auditor.stats.intervals import growth_to_settle

_TAINT_THE_REST = ("selective-labels", "train-overlap")
_OPEN_VERDICTS: tuple[Verdict, ...] = ("fail", "review", "inconclusive")


def apply_policy(found: list[RawFinding], draft: Result, spec: Spec, today: date) -> Ruling:
    findings = [_ruled(finding, spec.policy, today) for finding in _minimums(draft, spec.policy) + found]
    # A finding adds nothing while its cause is open, unless the policy asks for more of it.
    causes = {finding.code: finding.status for finding in findings if finding.status in _OPEN_VERDICTS}
    findings = [
        replace(f, status="note")
        if f.status in _OPEN_VERDICTS and any(c in causes and not _is_worse(f.status, causes[c]) for c in f.follows)
        else f
        for f in findings
    ]
    findings.sort(key=lambda f: (WORST_FIRST.index(f.status), f.code not in _TAINT_THE_REST))  # it is stable
    verdict: Verdict = next((verdict for verdict in _OPEN_VERDICTS if verdict == findings[0].status), "pass")
    return Ruling(verdict, findings, _looser(draft, spec, findings))


def _is_worse(status: Status, other: Status) -> bool:
    return WORST_FIRST.index(status) < WORST_FIRST.index(other)


def _ruled(finding: RawFinding, policy: Policy, today: date) -> RawFinding:
    if finding.status in ("pass", "skipped"):
        return finding
    status: Status = policy.status.get(finding.code, finding.status)
    if finding.unsettled and _is_worse(status, "inconclusive"):  # a want of data shows no fault
        status = finding.status
    lapses = [_lapse(entry, finding, today) for entry in policy.accept if _covers(entry, finding)]
    if holding := next((lapse for lapse in lapses if not (lapse.up_to or lapse.until)), None):
        return replace(finding, status="note", default_status=finding.status, accepted=holding.acceptance)
    ruled = replace(finding, status=status, lapse=lapses[0] if lapses and status in _OPEN_VERDICTS else None)
    return ruled if status == finding.status else replace(ruled, default_status=finding.status)


def _lapse(accepted: Accepted, finding: RawFinding, today: date) -> Lapse:
    """With nothing to renew, the acceptance holds."""
    size = finding.size or 0
    if accepted.up_to:
        outgrown = size > accepted.up_to + 1e-12
    else:
        outgrown = CODES[finding.code].has_size and finding.status in ("review", "fail")
    return Lapse(
        Acceptance(reason=accepted.reason, by=accepted.by, up_to=accepted.up_to, until=accepted.until),
        up_to=max(math.ceil(100 * size - 1e-10), 1) / 100 if outgrown else None,
        until=today + timedelta(365) if accepted.until and accepted.until < today else None,
    )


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
        return RawFinding(code, "inconclusive", Minimum(measure, least, figure, "undefined"))
    if selective_labels:
        facts = Minimum(measure, least, figure, "selective_labels")
        return RawFinding(code, "inconclusive", facts, follows=("selective-labels",))
    if figure.value < least:
        return RawFinding(code, "fail", Minimum(measure, least, figure, "below"), size=least - figure.value)
    if figure.low < least:
        growth = growth_to_settle(figure.value, figure.low, least)
        return RawFinding(code, "inconclusive", Minimum(measure, least, figure, "within_noise", growth))
    return RawFinding(code, "pass", Minimum(measure, least, figure, "above"))


def _looser(draft: Result, spec: Spec, findings: list[RawFinding]) -> list[Unworded]:
    """The ways in which this audit asks less than the default does."""
    ways: list[Unworded] = [NotScreened()] if spec.no_screen else []
    if draft.selection and draft.fairness:
        for metric in (gap.metric for gap in draft.fairness[0].gaps if gap.verdict):
            default = default_tolerance(metric, getattr(draft.operating_point, metric, None) or 0)
            if (tolerance := spec.tolerance_for(metric)) and tolerance > default + 1e-9:
                ways.append(WiderTolerance(metric, tolerance, default))
        ways += [
            UnjudgedMetric(metric)
            for metric in DEFAULT_METRICS
            if draft.operating_point and metric not in spec.judged_metrics
        ]
    ways += [LowerRatio(spec.policy.min_ratio)] * (spec.policy.min_ratio < FOUR_FIFTHS)
    for attribute in (each for each in draft.named_columns if each.attribute in spec.reference):
        ratios = [each.ratio for table in attribute.allocations for each in table.impacts if each.ratio]
        if any(ratio.low * spec.policy.min_ratio > 1 for ratio in ratios):
            ways.append(WorseOffReference(attribute.attribute, spec.reference[attribute.attribute]))
    lowered = [(f, f.default_status) for f in findings if f.default_status and _is_worse(f.default_status, f.status)]
    ways += dict.fromkeys(LoweredStatus(f.code, f.status, default) for f, default in lowered if not f.accepted)
    if accepted := sum(bool(finding.accepted) for finding, _ in lowered):
        ways.append(AcceptedFindings(accepted))
    return ways
