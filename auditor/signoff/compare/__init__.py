"""What changed between two results, telling real change from noise."""

from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Verdict
from auditor.results.facts.changes import RawChange
from auditor.signoff.compare.data import data_changes
from auditor.signoff.compare.figures import figure_changes
from auditor.signoff.compare.findings import finding_changes
from auditor.signoff.compare.groups import group_changes
from auditor.signoff.compare.shifts import aim


def find_changes(old: Result, new: Result) -> tuple[Verdict, list[RawChange]]:
    # A tuned threshold differs from sample to sample, which moves every rate more than its interval allows.
    retuned = _is_tuned(old) and _is_tuned(new) and aim(old) == aim(new)
    figures = list(figure_changes(old, new, retuned))
    groups = list(group_changes(old, new, retuned and not any(change.reading == "worse" for change in figures)))
    changes = [*data_changes(old, new), *figures, *groups, *finding_changes(old, new, figures + groups)]
    verdict: Verdict = min((change.severity for change in changes), key=WORST_FIRST.index, default="pass")
    return verdict, changes


def _is_tuned(result: Result) -> bool:
    point = result.operating_point
    return bool(point and (result.subject == "reference_model" or point.rule not in ("threshold", "decisions")))
