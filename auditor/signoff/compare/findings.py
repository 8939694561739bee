"""Findings that opened, closed or changed their status."""

from collections.abc import Iterator

from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Finding, Verdict
from auditor.results.codes import CODES, GAP_CODES
from auditor.results.facts.changes import RawChange, Standing
from auditor.results.followups import Reading

# Sets, not look-ups: a stored report may hold a code that this release does not know.
_ABOUT_MODEL = {name for name, code in CODES.items() if code.about_model}
_FOLLOW_FIGURES = {name for name, code in CODES.items() if code.follows_figures}
_ON_REQUEST = {name for name, code in CODES.items() if code.on_request}
_PER_COLUMN = {name for name, code in CODES.items() if code.per_column}


def finding_changes(old: Result, new: Result, measured: list[RawChange]) -> Iterator[RawChange]:
    def keyed(result: Result) -> dict[tuple[str, ...], Finding]:
        found: dict[tuple[str, ...], Finding] = {}
        for finding in result.findings:  # worst first
            keys = (
                [(column,) for column in finding.columns]
                if finding.code in _PER_COLUMN
                else [tuple(finding.columns) if finding.section == "groups" else ()]
            )
            for key in keys:
                found.setdefault((finding.code, *key), finding)
        return found

    before, after = keyed(old), keyed(new)
    for key in after | before:
        first, second = before.get(key), after.get(key)
        was, now = (_standing(finding) for finding in (first, second))
        shown = second if second and (second.is_open or not first) else first
        if was == now or not shown or not ((first and first.is_open) or (second and second.is_open)):
            continue
        worse = _rank(second) < _rank(first)
        reading: Reading = "worse" if worse else "better"
        unchecked = _checks_less(key, second, new)
        if unchecked:  # dropping a check is no way to close its finding
            reading, now = "worse", "unchecked"
        elif second and second.accepted:
            reading = "changed"
        elif _rests_on_noise(shown, first, second, measured, "worse" if worse else "better", old, new):
            reading = "noise"
        when_worse: Verdict = "fail" if (was if unchecked else now) == "fail" else "review"
        yield RawChange("findings", "finding", was, now, reading, shown.title, when_worse=when_worse)


def _checks_less(key: tuple[str, ...], second: Finding | None, new: Result) -> bool:
    if second:
        return second.status == "skipped" and second.code != "no-benefit"
    return key[0] in _ON_REQUEST or (key[0] in _ABOUT_MODEL and not new.operating_point)


def _standing(finding: Finding | None) -> Standing:
    if finding is None:
        return "absent"
    return "accepted" if finding.accepted else "unsettled" if finding.unsettled and finding.is_open else finding.status


def _rank(finding: Finding | None) -> float:
    return WORST_FIRST.index(finding.status) + finding.unsettled / 2 if finding and finding.is_open else 3


def _rests_on_noise(
    shown: Finding,
    first: Finding | None,
    second: Finding | None,
    measured: list[RawChange],
    way: Reading,
    old: Result,
    new: Result,
) -> bool:
    """A figure near a limit crosses it from sample to sample. The finding is news only if the figure moved too."""
    if not (first and second) or (
        old.provenance.options != new.provenance.options and old.data.sha256 == new.data.sha256
    ):
        return False
    if shown.section == "groups":
        about = [c for c in measured if c.metric and c.column in shown.columns and GAP_CODES[c.metric] == shown.code]
        return not any(change.reading in ("worse", "better") for change in about)
    if shown.code in _FOLLOW_FIGURES:
        return not any(change.reading == way and change.section == "figures" for change in measured)
    return "note" in (first.status, second.status) and not (first.accepted or second.accepted)
