"""What changed between two results, telling real change from noise."""

from dataclasses import replace

from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Verdict
from auditor.results.facts.changes import RawChange
from auditor.signoff.compare.checks import dropped_checks
from auditor.signoff.compare.data import data_changes
from auditor.signoff.compare.figures import figure_changes
from auditor.signoff.compare.findings import finding_changes
from auditor.signoff.compare.gaps import gap_changes
from auditor.signoff.compare.groups import group_changes
from auditor.signoff.compare.ratios import ratio_changes
from auditor.signoff.compare.shifts import aim, asked
from auditor.signoff.provenance import is_one_release, is_repeatable


def find_changes(old: Result, new: Result) -> tuple[Verdict, list[RawChange]]:
    # A tuned threshold differs from sample to sample, which moves every rate more than its interval allows.
    retuned = _is_tuned(old) and _is_tuned(new) and aim(old) == aim(new)
    figures = list(figure_changes(old, new, retuned))
    groups = list(group_changes(old, new, retuned and not any(change.reading == "worse" for change in figures)))
    groups = [*ratio_changes(old, new), *groups]
    measured = [*figures, *groups, *gap_changes(old, new, groups)]
    changes = [*data_changes(old, new), *measured, *finding_changes(old, new, measured), *dropped_checks(old, new)]
    if _only_the_release_differs(old, new):
        changes = [replace(c, reading="changed") if c.reading in ("worse", "better") else c for c in changes]
    verdict: Verdict = min((change.severity for change in changes), key=WORST_FIRST.index, default="pass")
    return verdict, changes


def _only_the_release_differs(old: Result, new: Result) -> bool:
    """Then the data and the model are the same, so neither can have got worse."""
    same_audit = (old.data.sha256, old.subject, asked(old)) == (new.data.sha256, new.subject, asked(new))
    return same_audit and is_repeatable(old) and not is_one_release(old, new)


def _is_tuned(result: Result) -> bool:
    point = result.operating_point or result.selection
    return bool(point and (result.subject == "reference_model" or point.rule not in ("threshold", "decisions")))
