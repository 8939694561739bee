"""The rows that --exclude leaves. Nothing is learned from the others, and no fault in them stops an audit."""

from dataclasses import replace

import numpy as np

from auditor.errors import InputError
from auditor.population.conditions import Condition
from auditor.population.data_rows import DataRows
from auditor.reading.raw import RawTable
from auditor.reading.schema import Schema
from auditor.results.data import Exclusion


def exclusion_rules(schema: Schema) -> list[Condition]:
    columns = [column.name for column in schema.table.columns]
    return [Condition.parse(rule, columns, "--exclude") for rule in schema.spec.exclude]


def cohort_of(table: RawTable, schema: Schema, totals_row: int | None) -> DataRows:
    rows = DataRows.of(table, schema, totals_row)
    if not schema.spec.exclude:
        return rows
    everyone, excluded_by = replace(rows, schema=schema.for_all_rows), np.full(len(rows), -1)
    rules = list(enumerate(exclusion_rules(schema)))
    for at, rule in reversed(rules):  # a row counts under the first rule that takes it
        excluded_by[rule.holds(everyone)] = at
    for rule in (rule for _, rule in rules if rule.is_limit):
        if stray := everyone.read(rule.column, "time").stray:
            fix = "is no number or date, so a limit cannot judge it. Mend it, exclude it with =, or use --missing"
            everyone.refuse(rule.column, ~stray.missing & (excluded_by < 0), "--exclude", fix)
    return replace(rows.take(excluded_by < 0), everyone=everyone, excluded_by=excluded_by)


def exclusions(rows: DataRows) -> list[Exclusion]:
    """`rows` are all there are, merged or not."""
    if rows.everyone is None:
        return []
    found = []
    for at, (text, rule) in enumerate(zip(rows.schema.spec.exclude, exclusion_rules(rows.schema), strict=True)):
        seen = {0} if rule.is_limit else set(np.unique(rule.matched(rows.everyone)).tolist())
        unmatched = [value for position, value in enumerate(rule.values) if position not in seen]
        if unmatched and unmatched[0][:1] in ("<", ">") and rows.everyone.read(rule.column).is_ordered:
            raise InputError(
                f"{rule.option} matches no row. For a limit, write {unmatched[0][0]}= with the sign first."
            )
        found.append(
            Exclusion(rule=text, rows=round(rows.everyone.sizes[rows.excluded_by == at].sum()), unmatched=unmatched)
        )
    return found
