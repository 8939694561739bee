"""Counting the rows that break the user's own rules. Every row of the cohort is seen, a block at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.conditions import Condition, Operator
from auditor.population.data_rows import DataRows
from auditor.results.data import CheckedRule, RuleName
from auditor.spec import Spec
from auditor.spec.expectations import Expectation

_PARTS = 32  # of a column's hashes, so that only one at a time is in memory
_UNSPILLED_BYTES = 2**20


def expected_columns(spec: Spec) -> list[str]:
    return [*spec.expect, *(rules.not_before for rules in spec.expect.values() if rules.not_before)]


def check_expectations(blocks: Iterable[DataRows], spec: Spec) -> list[CheckedRule]:
    seen: Counter[tuple[str, RuleName]] = Counter()
    breaking: Counter[tuple[str, RuleName]] = Counter()
    with ExitStack() as files:
        hashes = {
            name: [files.enter_context(SpooledTemporaryFile(_UNSPILLED_BYTES)) for _ in range(_PARTS)]
            for name, rules in spec.expect.items()
            if rules.unique
        }
        for rows in blocks:
            for name, rules in spec.expect.items():
                for rule, among, broken in _tests(rows, name, rules):
                    seen[name, rule] += round(rows.sizes[among].sum())
                    breaking[name, rule] += round(rows.sizes[among & broken].sum())
            for name, parts in hashes.items():
                found = _hashes(rows, name)
                seen[name, "unique"] += len(found)
                for at, part in enumerate(parts):
                    part.write(found[found % _PARTS == at].tobytes())
        for name, parts in hashes.items():
            for part in parts:
                part.seek(0)
                breaking[name, "unique"] += int((np.diff(np.sort(np.frombuffer(part.read(), np.uint64))) == 0).sum())
    found_rules = []
    for (name, rule), rows_seen in sorted(seen.items(), key=lambda item: list(spec.expect).index(item[0][0])):
        limit, rows_breaking = getattr(spec.expect[name], rule), breaking[name, rule]
        holds = rows_breaking <= (limit * rows_seen * (1 + 1e-12) if rule == "max_missing" else 0)
        found_rules.append(
            CheckedRule(column=name, rule=rule, limit=limit, rows=rows_seen, breaking=rows_breaking, holds=holds)
        )
    return found_rules


def _tests(rows: DataRows, name: str, rules: Expectation) -> Iterator[tuple[RuleName, Array, Array]]:
    """Each rule, with the rows that it speaks of and those that break it."""
    limits: list[tuple[RuleName, Operator, str | None]] = [("min", "<", rules.min), ("max", ">", rules.max)]
    for rule, operator, limit in limits:
        if limit is not None:
            scale = rows.read(name, "time")
            beyond = Condition(name, operator, (limit,), f"expect.{name}.{rule}").holds(rows)
            unreadable = rows.unreadable(scale)
            yield rule, ~scale.missing | unreadable, beyond | unreadable
    if rules.values or rules.max_missing is not None:
        column = rows.read(name)
        filled = ~column.missing | rows.unreadable(column)
        listed = Condition(name, "=", tuple(rules.values or ()), f"expect.{name}.values").holds(rows)
        if rules.values:
            yield "values", filled, ~listed
        if rules.max_missing is not None:
            yield "max_missing", np.ones(len(rows), bool), ~filled | (column.absent & ~column.missing & ~listed)
    if rules.not_before:
        yield "not_before", *_out_of_order(rows, name, rules.not_before)


def _out_of_order(rows: DataRows, name: str, other: str) -> tuple[Array, Array]:
    later, earlier = rows.read(name, "time"), rows.read(other, "time")
    if {later.kind, earlier.kind} == {"number", "date"}:
        raise InputError(f"expect.{name}.not_before names {words.quoted(other)}, but only one of the two holds dates.")
    filled = [~column.missing | rows.unreadable(column) for column in (later, earlier)]
    # A date without a time of day is not before any moment of that day.
    least = np.where((later.numbers % 1 == 0) & (later.kind == "date"), np.floor(earlier.numbers), earlier.numbers)
    return filled[0] & filled[1], ~(later.numbers >= least)


def _hashes(rows: DataRows, name: str) -> Array:
    """Of the rows that have a value. Text counts as it is written, since case can tell two identifiers apart."""
    from pandas.util import hash_array

    column, raw = rows.read(name), rows.raw(name)
    if column.is_ordered and not column.stray:
        return np.asarray(hash_array(column.numbers[~column.missing]))
    by_text = hash_array(raw.texts.to_numpy(zero_copy_only=False), categorize=False)
    if not column.is_ordered:
        return np.asarray(by_text[raw.codes[~column.absent]])
    return np.append(hash_array(column.numbers[~column.missing]), by_text[raw.codes[rows.unreadable(column)]])
