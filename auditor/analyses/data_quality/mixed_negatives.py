"""Several values of the target that all count as negative, perhaps with some that are not yet known."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.evidence import Evidence
from auditor.population.target import label_key
from auditor.results.facts.data import Negatives

_UNRESOLVED = (
    "pending",
    "open",
    "tbd",
    "tbc",
    "in progress",
    "ongoing",
    "current",
    "undetermined",
    "undecided",
    "censored",
    "maybe",
    "unsure",
)


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    assert data.target
    values = data.target.negative_rows
    if len(values) < 2:
        return
    column = next(column for column in data.columns if column.name == data.spec.target)
    shared = {
        label_key(part.spell(code))
        for part in filter(None, (column, column.stray))
        for code in np.flatnonzero(data.may_name(part))
    }
    shown = {value: rows for value, rows in values.items() if label_key(value) in shared}
    rare = sum(values.values()) - sum(shown.values())
    yield Problem(
        "review" if any(value.casefold() in _UNRESOLVED for value in values) else "note",
        [data.target.name],
        Negatives(len(values), shown, rare),
    )


CHECK = Check("mixed-negatives", find, ("outcomes",), is_exact=always)
