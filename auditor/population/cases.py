"""Reading the columns that the user named, and deciding which rows can be audited."""

from dataclasses import dataclass

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.dataset import ByGroup, Cases
from auditor.population.groups import Grouping, group_by
from auditor.population.target import MISSING, Target, decision_classes, find_target, read_decisions
from auditor.reading import limits
from auditor.reading.column import Column
from auditor.reading.header import name_key
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.schema import Parser
from auditor.results.data import Kind

NO_LABEL, TOTALS_ROW = "no label", "a row of totals"
TOTALS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True)
class Selection:
    target: Target | None
    cases: Cases
    rows: Array  # the positions of the audited rows
    left_out: dict[str, int]
    unlabelled: ByGroup
    unscored: ByGroup
    empty_rows: int


def select_cases(parser: Parser, weights: Array | None = None, banded: dict[str, Grouping] | None = None) -> Selection:
    """A table that was counted elsewhere has `weights`, the rows behind each entry, and may be `banded` already."""
    table, spec = parser.table, parser.spec
    cells = {column.name: column for column in table.columns}
    weight = np.ones(len(table), np.int64) if weights is None else weights
    filled = np.ones(len(table), bool) if weights is not None else _filled(table)
    repeats_header = _repeats_header(table)
    totals = _totals_row(table, filled) if weights is None else ~filled
    usable = filled & ~repeats_header & ~totals
    left_out = {"repeats the header": int(weight[repeats_header].sum()), TOTALS_ROW: int(totals.sum())}

    def read(name: str) -> RawColumn:
        """Without what the rows that are already out hold, so that a footer cannot change a type."""
        column = cells[name]
        column = RawColumn(name, np.where(usable, column.codes, -1), column.values)
        return parser.without_missing(column.without(column.rows_per_value == 0))

    def leave_out(reason: str, rows: Array) -> None:
        left_out[reason] = int(weight[usable & rows].sum())
        usable[rows] = False

    groups = [
        (banded or {}).get(name) or group_by(parser.parse(read(name)), spec.bins.get(name), weights)
        for name in spec.groups
    ]
    target = labels = scores = decisions = time = None
    unlabelled: ByGroup = {}
    if spec.target:
        column = read(spec.target)
        target = find_target(
            column, spec.positive, np.bincount(column.codes + 1, weight, len(column.values) + 1)[1:].astype(int)
        )
        labels = target.labels(column)
        unlabelled = _by_group(groups, weight * usable, labels == MISSING)
        leave_out(NO_LABEL, labels == MISSING)
    labelled = weight * usable
    if spec.score:
        scores = _strict(parser, read(spec.score), "number", "--score").numbers * (-1 if spec.lower_is_positive else 1)
        leave_out("no score", np.isnan(scores))
    if spec.prediction and target:
        column = read(spec.prediction)
        decisions, unreadable = read_decisions(column, decision_classes(column, target))
        fix = (
            f"is neither 0, 1 nor a value of {words.quoted(target.name)}. Mend it, or use --score if the column "
            "holds scores"
        )
        _refuse_first(table, column, unreadable, "--prediction", fix)
        leave_out("no prediction", decisions == MISSING)
    if spec.time:
        time = _strict(parser, read(spec.time), "date", "--time")
        leave_out("no time", time.missing)
    miss_costs, alarm_costs = (
        _costs(parser, read(cost), usable & (labels == label), option)
        if isinstance(cost, str) and labels is not None
        else None
        for cost, label, option in ((spec.cost_fn, 1, "--cost-fn"), (spec.cost_fp, 0, "--cost-fp"))
    )

    unscored = _by_group(groups, labelled, ~usable)
    rows = np.flatnonzero(usable)
    left_out = {reason: count for reason, count in left_out.items() if count}
    _require_cases(rows, labels, left_out)
    labels, scores, decisions, miss_costs, alarm_costs = (
        None if values is None else values[rows] for values in (labels, scores, decisions, miss_costs, alarm_costs)
    )
    groups = [_within_limit(grouping.take(rows), weight[rows]) for grouping in groups]
    cases = Cases(
        rows + 1, labels, groups, scores, decisions, miss_costs, alarm_costs, time.take(rows) if time else None
    )
    return Selection(target, cases, rows, left_out, unlabelled, unscored, int((~filled).sum()))


def _filled(table: RawTable) -> Array:
    filled = np.zeros(len(table), bool)
    for column in table.columns:
        filled |= column.codes >= 0
    return filled


def _repeats_header(table: RawTable) -> Array:
    """Where two exports were joined, the second one's header is among the rows."""
    first = [column for column in table.columns[:5] if column.is_text]
    hits = np.zeros(len(table), np.int8)
    for column in first:
        if (own_name := column.among(frozenset({name_key(column.name)}))).any():
            hits += column.spread(own_name, False)
    return hits >= max(2, len(first) - 1)


def _totals_row(table: RawTable, filled: Array) -> Array:
    """The last row, if it alone starts with a word such as Total."""
    found = np.zeros(len(table), bool)
    last = len(table) - 1 - int(filled[::-1].argmax()) if filled.any() else None
    first = next((column for column in table.columns if column.codes[last] >= 0), None) if last else None
    if first and first.is_text and first.rows_per_value[code := int(first.codes[last])] == 1:
        found[last] = first.values[code].as_py().lower().rstrip(":") in TOTALS
    return found


def _by_group(groups: list[Grouping], rows: Array, left_out: Array) -> ByGroup:
    if not (rows * left_out).any():
        return {}
    present, found = np.flatnonzero(rows), {}
    for grouping in groups:
        pooled = grouping.take(present).pooled(rows[present])
        without, total = pooled.sum((rows * left_out)[present]), pooled.sum(rows[present])
        found[grouping.attribute] = {name: (int(without[at]), int(total[at])) for at, name in enumerate(pooled.names)}
    return found


def _strict(parser: Parser, cells: RawColumn, kind: Kind, option: str) -> Column:
    column = parser.parse(cells, must_be=kind)
    unreadable = column.stray.codes >= 0 if column.stray else np.zeros(len(column.codes), bool)
    if column.infinite:
        unreadable |= cells.spread(cells.among(frozenset({"inf", "-inf", "+inf", "infinity", "-infinity"})), False)
    expected = "a finite number" if kind == "number" else "a date or a number"
    _refuse_first(
        parser.table, cells, unreadable, option, f"is not {expected}. Mend it, or mark it as absent with --missing"
    )
    return column


def _costs(parser: Parser, cells: RawColumn, needed: Array, option: str) -> Array:
    """A miss is costed only for positive rows, and a false alarm only for the others."""
    costs = _strict(parser, cells, "number", option).numbers
    _refuse_first(
        parser.table,
        cells,
        needed & ~((costs >= 0) & (costs < 1e100)),
        option,
        "is no cost. Give a number that is zero or more",
    )
    if needed.any() and costs[needed].max() < 1e-100:
        raise InputError(
            f"{option} {words.quoted(cells.name)} is zero wherever it applies. Some errors must have a cost."
        )
    return np.where(needed, costs, 0.0)


def _refuse_first(table: RawTable, cells: RawColumn, wrong: Array, option: str, fix: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        code = int(cells.codes[row])
        value = words.quoted(cells.texts[code].as_py()) if code >= 0 else "the empty cell"
        more = f" ({words.counted(int(wrong.sum()), 'row')} in all)" if wrong.sum() > 1 else ""
        raise InputError(f"{option} {words.quoted(cells.name)}: {value} on {table.locate(row)}{more} {fix}.")


def _require_cases(rows: Array, labels: Array | None, left_out: dict[str, int]) -> None:
    reasons = words.listing(f"{words.counted(count, 'row')} with {reason}" for reason, count in left_out.items())
    after = f" after leaving out {reasons}" if reasons else ""
    if not len(rows):
        raise InputError(f"The table has no rows to audit{after}. It needs one row for each case.")
    if labels is not None and labels[rows].min() == labels[rows].max():
        raise InputError(f"Only one class is left{after}. Fill in those values for both classes.")


def _within_limit(grouping: Grouping, rows: Array) -> Grouping:
    if (count := len(grouping.pooled(rows).names)) > limits.GROUPS:
        raise InputError(
            f"--group {words.quoted(grouping.attribute)} has {count:,} groups and the limit is {limits.GROUPS:,}. "
            "Use a coarser column, or --bins for a numeric one."
        )
    return grouping
