"""Several values of the target that all count as negative, perhaps with some that are not yet known."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset
from auditor.results.basics import SMALLEST_SHOWN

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


def find(data: Dataset) -> Iterator[Problem]:
    assert data.target
    values = data.target.negative_rows
    if len(values) < 2:
        return
    shown = {value: rows for value, rows in values.items() if rows >= SMALLEST_SHOWN}
    rare = sum(values.values()) - sum(shown.values())
    parts = [each(shown, lambda rows: words.counted(rows, "row"))] * bool(shown)
    parts += [f"rare values ({words.counted(rare, 'row')})"] * bool(rare)
    yield Problem(
        "review" if any(value.casefold() in _UNRESOLVED for value in values) else "note",
        [data.target.name],
        f"{len(values):,} different values of the target count as negative.",
        f"They are {', and '.join(parts)}.",
        "Confirm that each means that the outcome did not happen. Leave out one that is not yet known with --missing.",
    )


CHECK = Check(
    "mixed-negatives", "what counts as negative", "The negative class is a single value.", find, ("target",), exact=True
)
