"""A value whose rows never have the outcome, such as patients who died and so cannot be readmitted."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset

FEWEST_EXPECTED = 25


def find(data: Dataset) -> Iterator[Problem]:
    rare = int(data.labels.mean() <= 0.5)
    labels = data.labels == rare
    found: dict[str, str] = {}
    for column in data.features:
        if column.is_discrete and column.name not in data.leaks:
            never = column.count_where(labels) == 0
            expected = np.where(never, column.count_where(data.independent_rows) * labels.mean(), 0)
            if expected.max(initial=0) >= FEWEST_EXPECTED:
                code = int(expected.argmax())
                found[column.name] = f"{words.quoted(column.spell(code))}, in {column.counts[code]:,} rows"
    if found:
        side = "positive" if rare else "negative"
        yield Problem(
            "note",
            list(found),
            f"Some rows are never {side}, going by {words.names(found, 3)}.",
            f"No row is {side} with the value of {each(found, str)}.",
            "If the outcome cannot happen for such rows, remove them: they make any model look better than it is.",
        )


CHECK = Check(
    "outcome-ruled-out", "values that rule the outcome out", "No common value rules the outcome out.", find, ("target",)
)
