"""Findings that opened, closed or changed their status."""

from collections.abc import Iterator

from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Finding, Status, Verdict
from auditor.results.codes import CODES, GAP_CODES, GAP_METRICS, codes_after
from auditor.results.facts.changes import RawChange, Standing
from auditor.results.followups import Reading
from auditor.results.groups import Attribute
from auditor.signoff.compare.flips import rests_on_noise
from auditor.signoff.compare.gaps import narrowed

# Sets, not look-ups: a stored report may hold a code that this release does not know.
_ABOUT_MODEL = {name for name, code in CODES.items() if code.about_model}
_ON_REQUEST = {name for name, code in CODES.items() if code.on_request}
_VERDICTS: dict[Status, Verdict] = {"fail": "fail", "inconclusive": "inconclusive"}
_PER_COLUMN = {name for name, code in CODES.items() if code.per_column}


def finding_changes(old: Result, new: Result, measured: list[RawChange]) -> Iterator[RawChange]:
    def keyed(result: Result) -> dict[tuple[str, ...], Finding]:
        found: dict[tuple[str, ...], Finding] = {}
        for finding in result.findings:  # worst first
            keys = (
                [(column,) for column in finding.columns]
                if finding.code in _PER_COLUMN
                else [tuple(finding.columns) if finding.section in ("groups", "segments") else ()]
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
        is_repeat = not second and any(_is_elsewhere(attribute, key) for attribute in new.fairness)
        if key[0] in codes_after(min(old.written_as, new.written_as)):  # one of the two did not look for it
            reading = "changed"
            was, now = ("unchecked" if key[0] in codes_after(r.written_as) else s for s, r in ((was, old), (now, new)))
        elif is_repeat:
            reading = "changed"
        elif unchecked:  # dropping a check is no way to close its finding
            reading, now = "changed" if _newly_withheld(second, old, new) else "worse", "unchecked"
        elif second and second.accepted:
            reading = "changed"
        elif rests_on_noise(shown, first, second, measured, "worse" if worse else "better", old, new):
            reading = "noise"
        elif not worse and second and (second.unsettled or second.status == "note"):
            reading = "changed"  # it is not ruled out, or it is still raised, perhaps under its cause
        elif not worse and shown.code in GAP_METRICS:
            reading = narrowed(measured, shown.columns, GAP_METRICS[shown.code])
        at_stake = first if unchecked else second
        when_worse = _VERDICTS.get(_status(at_stake) if at_stake else "review", "review")
        yield RawChange("findings", "finding", was, now, reading, shown.title, when_worse=when_worse)


def _is_elsewhere(attribute: Attribute, key: tuple[str, ...]) -> bool:
    """The gap is now put down to an intersection's columns, or its column has been named."""
    if key[0] == "unnamed-group":
        return attribute.attribute in key[1:] and not attribute.screened
    codes = {GAP_CODES[metric] for metric in attribute.repeats} | (
        {"four-fifths"} if "selection" in attribute.repeats else set()
    )
    return list(key[1:]) == attribute.columns and key[0] in codes


def _checks_less(key: tuple[str, ...], second: Finding | None, new: Result) -> bool:
    if second:
        return second.status == "skipped" and second.code != "no-benefit"
    if key[0] == "gap-within":
        return not (new.segments and new.segments.column == key[-1] and key[1] in (a.attribute for a in new.fairness))
    if key[0] in _ON_REQUEST:
        return True
    if key[0] in ("unnamed-group", "group-no-skill", "group-calibration"):
        compared = {attribute.attribute for attribute in new.fairness if attribute.gaps}
        return not (compared & set(key[1:]) and (key[0] == "unnamed-group" or (new.ranking and new.explorer)))
    if key[0] == "segment-no-skill":
        return not (new.segments and new.segments.column == key[1] and new.explorer)
    if key[0] == "withheld-gap":
        return not set(key[1:]) <= {attribute.attribute for attribute in new.named_columns}
    if key[0] == "weak-subgroup":
        return True
    if key[0] == "four-fifths":  # the one check of a model that needs no outcomes
        return new.subject == "data_only"
    return key[0] in _ABOUT_MODEL and not new.operating_point


def _newly_withheld(second: Finding | None, old: Result, new: Result) -> bool:
    """Selective labels hold the check back, and the old audit did not look for them."""
    return bool(second and new.selective_labels and "selective-labels" in codes_after(old.written_as))


def _standing(finding: Finding | None) -> Standing:
    if finding is None:
        return "absent"
    return "accepted" if finding.accepted else _status(finding)


def _status(finding: Finding) -> Status:
    """Version 1 called for review where there was too little data."""
    return "inconclusive" if finding.unsettled and finding.status == "review" else finding.status


def _rank(finding: Finding | None) -> int:
    return WORST_FIRST.index(_status(finding) if finding and finding.is_open else "pass")
