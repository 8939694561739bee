"""Other models' scores or decisions, as the table holds them."""

import numpy as np

from auditor import words
from auditor.errors import InputError
from auditor.population.data_rows import DataRows
from auditor.population.population import UNKNOWN, ModelOutput
from auditor.population.target import Target, decision_classes, read_decisions


def read_rival(rows: DataRows, name: str, target: Target) -> ModelOutput:
    """Decisions if every value is one, and else scores."""
    raw = rows.raw(name)
    if len(raw.values) <= 4 * len(target.classes) + 8:
        decisions, unreadable = read_decisions(raw, decision_classes(raw, target))
        if not unreadable.any() and (decisions != UNKNOWN).any():
            return ModelOutput(decisions=decisions)
    column = rows.read(name, "number")
    fix = f"is no score. Decisions are 0 and 1, yes and no, or the values of {words.quoted(target.name)}"
    rows.refuse(name, rows.unreadable(column), "--versus", fix)
    scores = column.numbers
    if np.isnan(scores).all():
        raise InputError(f"--versus {words.quoted(name)} is empty in every row that is audited. Fill it in.")
    return ModelOutput(scores)
