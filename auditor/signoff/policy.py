"""From findings to a verdict, under the user's policy."""

from auditor import words
from auditor.reading.header import name_key
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, WORST_FIRST, Acceptance, Estimate, Finding, Status, worst
from auditor.results.codes import GAP_CODES
from auditor.spec import Spec
from auditor.spec.policy import DEFAULT_TOLERANCE, Accepted, Policy

_MINIMUMS = {"min-recall": "Recall", "min-precision": "Precision", "min-auc-pr": "AUC-PR"}


def apply_policy(result: Result, spec: Spec) -> Result:
    findings = [_ruled(finding, spec.policy) for finding in _minimums(result, spec.policy) + result.findings]
    # The sort is stable. An intersection or a want of data matters less than a plain fault of the same status.
    findings.sort(
        key=lambda f: (WORST_FIRST.index(f.status), f.code in GAP_CODES.values() and len(f.columns) > 1, f.unsettled)
    )
    verdict = worst(finding.status for finding in findings if finding.is_open)
    update = {
        "findings": findings,
        "verdict": "pass" if verdict == "skipped" else verdict,
        "looser_policy": _looser(result, spec, findings),
    }
    return result.model_copy(update=update)


def _ruled(finding: Finding, policy: Policy) -> Finding:
    if finding.status in ("pass", "skipped"):
        return finding
    status: Status = policy.status.get(finding.code, finding.status)
    if finding.unsettled and status == "fail":  # a want of data shows no fault
        status = finding.status
    accepted = next((entry for entry in policy.accept if _covers(entry, finding)), None)
    if status == finding.status and not accepted:
        return finding
    acceptance = Acceptance(reason=accepted.reason, by=accepted.by) if accepted else None
    return finding.model_copy(
        update={"status": "note" if accepted else status, "default_status": finding.status, "accepted": acceptance}
    )


def _covers(accepted: Accepted, finding: Finding) -> bool:
    named = {name_key(column) for column in accepted.columns}
    return accepted.code == finding.code and (not named or {name_key(column) for column in finding.columns} <= named)


def _minimums(result: Result, policy: Policy) -> list[Finding]:
    point = result.operating_point
    if point is None:
        return []
    figures = [point.intervals.get("recall"), point.intervals.get("precision"), point.auc_pr]
    minimums = [policy.min_recall, policy.min_precision, policy.min_auc_pr]
    return [
        _minimum(code, figure, least) for code, figure, least in zip(_MINIMUMS, figures, minimums, strict=True) if least
    ]


def _minimum(code: str, figure: Estimate | None, least: float) -> Finding:
    name, bar = _MINIMUMS[code], f"the policy's minimum of {words.exact(least)}"
    status: Status
    if figure is None:
        status, title = "review", f"{name} is undefined here, so {bar} cannot be checked."
    elif figure.value < least:
        status, title = "fail", f"{name} is below {bar}."
    elif figure.low < least:
        status, title = "review", f"{name} reaches {bar}, but not beyond noise."
    else:
        status, title = "pass", f"{name} is above {bar}."
    evidence = f" It is {figure.value:.3f} (95% interval {figure.low:.3f} to {figure.high:.3f})." if figure else ""
    action = None if status == "pass" else "Move the operating point, improve the model, or judge it on more rows."
    return Finding(code=code, status=status, title=title, message=title + evidence, action=action, section="ranking")


def _looser(result: Result, spec: Spec, findings: list[Finding]) -> list[str]:
    """The ways in which this audit asks less than the default does."""
    ways = []
    if result.operating_point and spec.groups:
        for metric in spec.judged_metrics:
            if (tolerance := spec.tolerance_for(metric)) > DEFAULT_TOLERANCE:
                ways.append(
                    f"the tolerance for {METRIC_NAMES[metric]} is {words.points(tolerance)}, not "
                    f"{words.in_points(DEFAULT_TOLERANCE)}"
                )
        ways += [
            f"gaps in {METRIC_NAMES[metric]} get no verdict"
            for metric in Spec().metric
            if metric not in spec.judged_metrics
        ]
    lowered = [
        f for f in findings if f.default_status and WORST_FIRST.index(f.status) > WORST_FIRST.index(f.default_status)
    ]
    ways += dict.fromkeys(f"{f.code} counts as {f.status}, not {f.default_status}" for f in lowered if not f.accepted)
    if accepted := sum(bool(finding.accepted) for finding in lowered):
        ways.append(f"{words.counted(accepted, 'finding')} {words.agree(accepted, 'was', 'were')} accepted")
    return ways
