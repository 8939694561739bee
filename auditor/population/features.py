"""Typing every column, and giving each its role."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.arrays import Array
from auditor.population import roles
from auditor.population.by_column import for_each
from auditor.population.leaks import find_leak
from auditor.population.population import Population
from auditor.population.protected import is_named_as_protected, protected_kind
from auditor.population.weight_columns import WeightKind, weight_kind
from auditor.reading import names
from auditor.reading.column import Column
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.schema import Schema
from auditor.results.facts.data import Leak
from auditor.results.groups import Protected
from auditor.spec import Spec

_MAY_BE_PROTECTED = (None, "group", "ignored", "leak")


@dataclass(frozen=True)
class Roles:
    columns: list[Column]
    left_out: dict[str, str]  # the columns that a reference model is not given, and why
    subject_column: Column | None
    leaks: dict[str, Leak]
    unused_weights: dict[str, WeightKind]
    protected: dict[str, Protected]  # named as groups or not


def read_columns(table: RawTable, at: Array | None, schema: Schema, wanted: Sequence[str]) -> list[Column]:
    """For these rows of the table, or all."""

    def typed(raw: RawColumn) -> Column:
        # An ignored column is no reason to stop and ask how it is written, unless it is to be screened.
        unread = raw.name in schema.spec.ignore and (schema.spec.no_screen or not is_named_as_protected(raw))
        return schema.read(raw if at is None else raw.take(at), "text" if unread else None)

    chosen = set(wanted)
    return for_each(typed, (raw for raw in table.columns if raw.name in chosen), len(table), schema.spec.cores)


def is_padding(raw: RawColumn, spec: Spec) -> bool:
    unnamed = raw.name.removeprefix("column ").isdigit() and not raw.name.isdigit()
    return unnamed and not len(raw.values) and raw.name not in spec.named_columns


def assign_roles(
    columns: list[Column], spec: Spec, sample: Population, weights: Array | None, sampled_share: float
) -> Roles:
    labels = sample.outcome if sample.has_outcomes else None
    # The cases of one counted line share its values and its outcome, which says nothing about people.
    telling = None if spec.count else labels
    left_out, unused_weights = _named_roles(spec), {}
    for column in (c for c in columns if c.name not in (*left_out, *spec.keep, spec.target)):
        if kind := weight_kind(column, columns, spec):
            left_out[column.name] = unused_weights[column.name] = kind
        elif reason := roles.reason_to_leave_out(column, telling, sampled_share):
            left_out[column.name] = reason
    subject_column = _subject_column(columns, left_out, spec, telling, sample.positions)
    columns = [c if c.name in left_out or c.name == spec.target else roles.as_categories_if_coded(c) for c in columns]
    leaks = _leaks(columns, left_out, spec, labels, weights) if labels is not None else {}
    left_out |= {name: "leak" for name in leaks if name not in spec.keep}
    if spec.supplied and spec.model is None:  # a fitted model may read another's output
        unjudged = (c for c in columns if c.name not in (*left_out, *spec.keep, spec.target))
        left_out |= {column.name: "rival" for column in unjudged if roles.is_model_output(column)}
    describing = (c for c in columns if c.name != spec.target and left_out.get(c.name) in _MAY_BE_PROTECTED)
    protected = {column.name: held for column in describing if (held := protected_kind(column))}
    # Age is a cause of most outcomes, and the law often allows for that.
    left_out = {name: "group" for name, held in protected.items() if held != "age" and name not in spec.keep} | left_out
    ordered = {column.name: left_out[column.name] for column in columns if column.name in left_out}
    return Roles(columns, ordered, subject_column, leaks, unused_weights, protected)


def _named_roles(spec: Spec) -> dict[str, str]:
    named: dict[str, Sequence[str | None]] = {
        "ignored": spec.ignore,
        "cost": spec.cost_columns,
        "time": [spec.time],
        "identifier": [spec.id],
        "weight": [spec.weight],
        "count": [spec.count],
        "group": spec.groups,
        "rival": spec.versus,
        "prediction": [spec.prediction],
        "score": [spec.score],
    }
    return {
        name: role
        for role, columns in named.items()
        for name in columns
        if name and name not in (*spec.keep, spec.target)
    }


def _subject_column(
    columns: list[Column], left_out: dict[str, str], spec: Spec, labels: Array | None, positions: Array
) -> Column | None:
    if spec.id:
        return next(column for column in columns if column.name == spec.id)
    # Also among ignored and kept columns: what is done with patient_id does not make a patient's visits independent.
    candidates = [c for c in columns if left_out.get(c.name) in ("identifier", "ignored")]
    candidates += [c for c in columns if c.name in spec.keep and names.names_a_subject(c.name)]
    lines = np.unique(positions, return_index=True)[1] if spec.count else None
    candidates = [c for c in candidates if roles.repeats_a_subject(c if lines is None else c.take(lines), labels)]
    return max(
        candidates,
        key=lambda c: (
            names.names_a_subject(c.name),
            len(c.codes) - len(c.values) > 0.02 * len(c.codes),
            len(c.values),
        ),
        default=None,
    )


def _leaks(
    columns: list[Column], left_out: dict[str, str], spec: Spec, labels: Array, weights: Array | None
) -> dict[str, Leak]:
    suspects = [
        c for c in columns if c.name != spec.target and left_out.get(c.name) in (None, "identifier", "free_text")
    ]
    found = for_each(
        lambda c: find_leak(c, labels, weights, len(suspects), c.name not in left_out),
        suspects,
        len(labels),
        spec.cores,
    )
    return {c.name: leak for c, leak in zip(suspects, found, strict=True) if leak and c.name != spec.id}
