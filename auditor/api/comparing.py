"""From two results to their comparison."""

from auditor import words
from auditor.api.publishing import require_full
from auditor.errors import InputError
from auditor.population.target import label_key
from auditor.reading.column import OPPOSITES
from auditor.report.wording.changes import word_change
from auditor.results import Result
from auditor.results.followups import Comparison
from auditor.signoff.compare import find_changes


def compare_results(old: Result, new: Result) -> Comparison:
    for result in (old, new):
        require_full(result, "compared")
    _require_one_outcome(old, new)
    verdict, found = find_changes(old, new)
    flags_deny = new.provenance.options.get("favourable") == "negative"
    changes = [word_change(change, new.review.currency, flags_deny) for change in found]
    return Comparison(verdict=verdict, changes=changes, old=old, new=new)


def _require_one_outcome(old: Result, new: Result) -> None:
    before, after = _positive(old), _positive(new)
    keys = [{"1" if key in OPPOSITES else key for key in map(label_key, values)} for values in (before, after)]
    alike = old.data.target == new.data.target and bool(old.data.positive_values) == bool(new.data.positive_values)
    if alike and before and after and keys[0] != keys[1]:
        raise InputError(
            f"The two reports predict different outcomes ({words.names(before)}, then {words.names(after)}), so their "
            "figures cannot be compared. Use the same --positive."
        )


def _positive(result: Result) -> list[str]:
    """Without outcomes, --positive names the decisions that count as flagged."""
    return result.data.positive_values or (result.selection.flagged_values if result.selection else [])
