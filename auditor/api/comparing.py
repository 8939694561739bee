"""From two results to their comparison."""

from auditor import words
from auditor.errors import InputError
from auditor.population.target import label_key
from auditor.reading.column import OPPOSITES
from auditor.report.wording.changes import word_change
from auditor.results import Result
from auditor.results.followups import Comparison
from auditor.signoff.compare import find_changes


def compare_results(old: Result, new: Result) -> Comparison:
    _require_one_outcome(old, new)
    verdict, found = find_changes(old, new)
    changes = [word_change(change, new.review.currency) for change in found]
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
