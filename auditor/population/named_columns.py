"""Matching the columns that the user named to the table's."""

from typing import Any

from auditor import words
from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import match_column
from auditor.reading.raw import RawColumn
from auditor.spec import Spec
from auditor.spec.options import flag_name

_ROLES = ("score", "prediction", "versus", "id", "time", "weight", "count")
_NAMING_OPTIONS = (
    "target",
    *_ROLES,
    "cost_fn",
    "cost_fp",
    "groups",
    "by",
    "reference",
    "ignore",
    "keep",
    "bins",
    "expect",
)


def spelled_as_in(spec: Spec, columns: list[RawColumn]) -> Spec:
    """Every misspelt name is reported at once."""
    if not columns:
        raise InputError("The table has no columns. It needs a header row and one row for each case.")
    by_name = {cells.name: cells for cells in columns}
    problems: list[str] = []

    def match(name: str, option: str) -> str:
        try:
            found = match_column(name, list(by_name), flag_name(option))
        except InputError as error:
            problems.append(
                f"{error} A cost is a plain number or a column." if option.startswith("cost") else str(error)
            )
            return name
        twin = by_name.get(f"{found} (2)")
        if twin and option not in ("ignore", "keep") and not _same(by_name[found], twin):
            problems.append(
                f"{flag_name(option)} names {words.quoted(found)}, which heads two different columns. Rename one."
            )
        return found

    spelled: dict[str, Any] = {}
    for option in _NAMING_OPTIONS:
        value = getattr(spec, option)
        if isinstance(value, str):
            spelled[option] = match(value, option)
        elif isinstance(value, list):
            spelled[option] = list(dict.fromkeys(match(name, option) for name in value))
        elif isinstance(value, dict):
            spelled[option] = {match(name, option): setting for name, setting in value.items()}
            if len(spelled[option]) < len(value):
                problems.append(f"{flag_name(option)} names a column twice, in two spellings. Name it once.")
    for name, rules in spelled["expect"].items():
        if rules.not_before:
            spelled["expect"][name] = rules.model_copy(update={"not_before": match(rules.not_before, "not_before")})
    spec = spec.model_copy(update=spelled)
    if problems := problems or _clashes(spec):
        raise InputError("\n".join(problems))
    return spec


def _same(first: RawColumn, second: RawColumn) -> bool:
    return bool(first.values.equals(second.values) and (first.codes == second.codes).all())


def _clashes(spec: Spec) -> list[str]:
    problems = [
        f"{words.quoted(spec.target)} is the target, so it cannot be {flag_name(option)} as well. Name another column."
        for option in (*_ROLES, "groups", "by", "keep", "ignore")
        if spec.target and spec.target in (value if isinstance(value := getattr(spec, option), list) else [value])
    ]
    problems += [
        f"{words.quoted(name)} is in both --keep and --ignore. Choose one." for name in spec.keep if name in spec.ignore
    ]
    problems += [
        f"--bins names {words.quoted(name)}, so add --group for it."
        for name in spec.bins
        if name not in spec.dividing_columns
    ]
    problems += [
        f"--reference names {words.quoted(name)}, so add --group for it."
        for name in spec.reference
        if name not in spec.groups
    ]
    if len(spec.groups) > limits.GROUP_COLUMNS:
        problems.append(f"The limit is {limits.GROUP_COLUMNS} --group columns. Split them over several audits.")
    return problems
