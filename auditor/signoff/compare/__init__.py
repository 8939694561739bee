"""What changed between two results, telling real change from noise."""

from auditor import words
from auditor.errors import InputError
from auditor.population.target import label_key
from auditor.reading.column import OPPOSITES
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Verdict
from auditor.results.followups import Comparison
from auditor.signoff.compare.data import data_changes
from auditor.signoff.compare.figures import figure_changes
from auditor.signoff.compare.findings import finding_changes
from auditor.signoff.compare.groups import group_changes
from auditor.signoff.compare.shifts import aim


def compare_results(old: Result, new: Result) -> Comparison:
    _require_one_outcome(old, new)
    # A tuned threshold differs from sample to sample, which moves every rate more than its interval allows.
    retuned = _is_tuned(old) and _is_tuned(new) and aim(old) == aim(new)
    figures = list(figure_changes(old, new, retuned))
    groups = list(group_changes(old, new, retuned and not any(change.reading == "worse" for change in figures)))
    changes = [*data_changes(old, new), *figures, *groups, *finding_changes(old, new, figures + groups)]
    verdict: Verdict = min((change.severity for change in changes), key=WORST_FIRST.index, default="pass")
    return Comparison(verdict=verdict, changes=changes, old=old, new=new)


def _require_one_outcome(old: Result, new: Result) -> None:
    before, after = (
        {"1" if key in OPPOSITES else key for key in map(label_key, r.data.positive_values)} for r in (old, new)
    )
    if old.data.target == new.data.target and before != after:
        raise InputError(
            f"The two reports predict different outcomes ({words.names(old.data.positive_values)}, then "
            f"{words.names(new.data.positive_values)}), so their figures cannot be compared. Use the same --positive."
        )


def _is_tuned(result: Result) -> bool:
    point = result.operating_point
    return bool(point and (result.subject == "reference_model" or point.rule not in ("threshold", "decisions")))
