"""Whether a finding opened or closed by chance, while its figures did not move."""

from auditor.results import Result
from auditor.results.basics import Finding
from auditor.results.codes import CODES, GAP_CODES
from auditor.results.facts.changes import RawChange
from auditor.results.followups import Reading
from auditor.results.groups import Attribute
from auditor.signoff.compare.gaps import gaps_held
from auditor.signoff.compare.shifts import LEVEL, Shift, asked

_FOLLOW_FIGURES = {name for name, code in CODES.items() if code.follows_figures}
# These have no passing finding, but the figures behind them are stored either way.
_OF_A_COLUMN = ("unnamed-group", "group-calibration", "group-no-skill")


def rests_on_noise(
    shown: Finding,
    first: Finding | None,
    second: Finding | None,
    measured: list[RawChange],
    way: Reading,
    old: Result,
    new: Result,
) -> bool:
    """A figure near a limit crosses it from sample to sample. The finding is news only if the figure moved too."""
    if asked(old) != asked(new) and old.data.sha256 == new.data.sha256:
        return False
    selection = [c for c in measured if c.metric == "selection" and c.column in (*shown.columns, shown.attribute)]
    if selection and (shown.code == "four-fifths" or (shown.code == GAP_CODES["selection"] and first and second)):
        same_side = asked(old)["favourable"] == asked(new)["favourable"]
        return same_side and all(change.reading == "noise" for change in selection)
    if shown.code in _OF_A_COLUMN and not (first and second):
        return _column_held(shown, old, new)
    if not (first and second) or first.status == "skipped":
        return False
    if shown.code in GAP_CODES.values() and not any(
        f.attribute not in (None, " × ".join(f.columns)) for f in (first, second)
    ):
        about = [c for c in measured if c.metric and c.column in shown.columns and GAP_CODES[c.metric] == shown.code]
        return not any(change.reading in ("worse", "better") for change in about)
    figures_moved = any(change.reading == way and change.section == "figures" for change in measured)
    return shown.code in _FOLLOW_FIGURES and not figures_moved


def _column_held(finding: Finding, old: Result, new: Result) -> bool:
    """Both audits have the figures of the finding's columns, and none of those moved."""
    earlier, later = ({a.attribute: a for a in result.fairness if not a.part} for result in (old, new))
    names = finding.columns if finding.code == "unnamed-group" else [" × ".join(finding.columns)]
    if not all(name in earlier and name in later for name in names):
        return False
    pairs = [(earlier[name], later[name]) for name in names]
    if finding.code != "unnamed-group":
        return _groups_held(finding.code, *pairs[0])
    # A tail or a period is stored only where it shows a gap, so that gap is news. Training alone can make one, though.
    in_a_part = finding.attribute not in (None, *names)
    return all(gaps_held(before, after) and (after.read_by_model or not in_a_part) for before, after in pairs)


def _groups_held(code: str, before: Attribute, after: Attribute) -> bool:
    """Of the groups that either audit holds to be miscalibrated, or not ranked."""
    is_calibration = code == "group-calibration"
    sides = before, after
    named = {name for a in sides for name in (a.miscalibrated if is_calibration else a.unskilled + a.skill_in_doubt)}
    earlier, later = ({g.name: g.calibration_ratio if is_calibration else g.roc_auc for g in a.groups} for a in sides)
    pairs = [(earlier.get(name), later.get(name)) for name in named]
    return all(was and now and not Shift(was, now, False).direction(LEVEL / len(named)) for was, now in pairs)
