"""From a source to a dataset: match the user's names, type the columns, and give each its role."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population import roles
from auditor.population.cases import select_cases
from auditor.population.dataset import Dataset, SourceSummary
from auditor.population.leaks import Leak, find_leak
from auditor.reading import limits, names
from auditor.reading.column import Column
from auditor.reading.header import match_column
from auditor.reading.raw import RawColumn
from auditor.reading.schema import Parser, text_column
from auditor.reading.source import Source
from auditor.spec import Spec
from auditor.spec.options import flag_name

_NAMING_OPTIONS = (
    "target",
    "score",
    "prediction",
    "id",
    "time",
    "cost_fn",
    "cost_fp",
    "groups",
    "ignore",
    "keep",
    "bins",
)


def prepare(source: Source, spec: Spec) -> Dataset:
    table = source.table
    spec = spelled_as_in(spec, table.columns)
    parser = Parser(table, spec)
    selection = select_cases(parser)
    labels = selection.cases.labels

    def typed(cells: RawColumn) -> Column:
        audited = cells.take(selection.rows)
        # An ignored column is never a reason to stop and ask how it is written.
        return text_column(audited) if cells.name in spec.ignore and cells.is_text else parser.parse(audited)

    with ThreadPoolExecutor(spec.cores) as pool:
        columns = list(pool.map(typed, (cells for cells in table.columns if not _is_padding(cells, spec))))
    left_out = _named_roles(spec)
    for column in columns:
        open_to_judgement = column.name not in (*left_out, *spec.keep, spec.target)
        if open_to_judgement and (reason := roles.reason_to_leave_out(column, labels)):
            left_out[column.name] = reason
    subject_column = _subject_column(columns, left_out, spec, labels)
    columns = [c if c.name in left_out or c.name == spec.target else roles.as_categories_if_coded(c) for c in columns]
    leaks = _leaks(columns, left_out, spec, labels) if labels is not None else {}
    left_out |= {name: "leak" for name in leaks if name not in spec.keep}

    summary = SourceSummary(
        source.name,
        source.sha256,
        source.size_bytes,
        len(selection.rows),
        None if labels is None else int(labels.sum()),
        selection.left_out,
        selection.unlabelled,
        selection.unscored,
        table.notes + _notes(columns, selection.empty_rows, len(table.columns) - len(columns), spec),
        table.loader,
    )
    ordered = {column.name: left_out[column.name] for column in columns if column.name in left_out}
    return Dataset(spec, summary, selection.target, selection.cases, columns, ordered, subject_column, leaks)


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
            spelled[option] = {match(name, option): edges for name, edges in value.items()}
    spec = spec.model_copy(update=spelled)
    if problems := problems or _clashes(spec):
        raise InputError("\n".join(problems))
    return spec


def _same(first: RawColumn, second: RawColumn) -> bool:
    return bool(first.values.equals(second.values) and (first.codes == second.codes).all())


def _clashes(spec: Spec) -> list[str]:
    problems = [
        f"{words.quoted(spec.target)} is the target, so it cannot be {flag_name(option)} as well. Name another column."
        for option in ("score", "prediction", "id", "time", "groups", "keep", "ignore")
        if spec.target and spec.target in (value if isinstance(value := getattr(spec, option), list) else [value])
    ]
    problems += [
        f"{words.quoted(name)} is in both --keep and --ignore. Choose one." for name in spec.keep if name in spec.ignore
    ]
    problems += [
        f"--bins names {words.quoted(name)}, so add --group for it." for name in spec.bins if name not in spec.groups
    ]
    if len(spec.groups) > limits.GROUP_COLUMNS:
        problems.append(f"The limit is {limits.GROUP_COLUMNS} --group columns. Split them over several audits.")
    return problems


def _is_padding(cells: RawColumn, spec: Spec) -> bool:
    unnamed = cells.name.removeprefix("column ").isdigit() and not cells.name.isdigit()
    return unnamed and not len(cells.values) and cells.name not in spec.named_columns


def _named_roles(spec: Spec) -> dict[str, str]:
    named: dict[str, Sequence[str | None]] = {
        "ignored": spec.ignore,
        "cost": spec.cost_columns,
        "time": [spec.time],
        "identifier": [spec.id],
        "group": spec.groups,
        "prediction": [spec.prediction],
        "score": [spec.score],
    }
    return {
        name: role
        for role, columns in named.items()
        for name in columns
        if name and name not in (*spec.keep, spec.target)
    }


def _subject_column(columns: list[Column], left_out: dict[str, str], spec: Spec, labels: Array | None) -> Column | None:
    if spec.id:
        return next(column for column in columns if column.name == spec.id)
    # Also among ignored columns: dropping patient_id does not make a patient's visits independent.
    candidates = [
        c for c in columns if left_out.get(c.name) in ("identifier", "ignored") and roles.repeats_a_subject(c, labels)
    ]
    return max(
        candidates,
        key=lambda c: (
            names.names_a_subject(c.name),
            len(c.codes) - len(c.values) > 0.02 * len(c.codes),
            len(c.values),
        ),
        default=None,
    )


def _leaks(columns: list[Column], left_out: dict[str, str], spec: Spec, labels: Array) -> dict[str, Leak]:
    suspects = [
        c for c in columns if c.name != spec.target and left_out.get(c.name) in (None, "identifier", "free_text")
    ]
    found = {c.name: find_leak(c, labels, len(suspects), values_matter=c.name not in left_out) for c in suspects}
    return {name: leak for name, leak in found.items() if leak and name != spec.id}


def _notes(columns: list[Column], empty_rows: int, empty_columns: int, spec: Spec) -> list[str]:
    by_notation = defaultdict(list)
    for column in columns:
        if column.notation:
            by_notation[column.notation].append(column.name)
    notes = [f"Values in {words.names(found, 3)} were read with {notation}." for notation, found in by_notation.items()]
    if percents := [column.name for column in columns if column.in_percent]:
        notes.append(f"Percentages in {words.names(percents, 3)} were read as fractions: 20% is 0.2.")
    if empty_rows or empty_columns:
        skipped = [
            words.counted(n, f"empty {what}") for n, what in ((empty_rows, "row"), (empty_columns, "column")) if n
        ]
        notes.append(f"Skipped {words.listing(skipped)}.")
    if spec.missing:
        notes.append(f"Read as missing on request: {words.names(spec.missing)}.")
    return notes
