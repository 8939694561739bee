"""People or machines that have several rows."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    if data.near_duplicates is not None:
        yield Problem(
            "note",
            [],
            "Most rows repeat others in all but their finest measurements.",
            "Each such set is taken to be one person or machine: it stays in one fold, and intervals count it as "
            "one unit.",
            "Add the column that marks a person, and name it with --id.",
        )
    column = data.subject_column
    if column is None or len(column.values) == column.present:
        return
    folds = (
        "Folds follow time, so a model may have seen the earlier rows of those it is judged on"
        if data.spec.time and not data.spec.supplied
        else "Rows that share it may fall in several periods"
        if data.spec.time
        else "Rows that share it stay in one fold"
    )
    yield Problem(
        "note",
        [column.name],
        f"{words.quoted(column.name)} repeats: {len(column.values):,} values account for {column.present:,} rows.",
        f"Each is taken to be one person or machine. {folds}, and intervals count them as one unit.",
        "Split by this column whenever you test a model on this data."
        + ("" if data.spec.id else " If another column marks a person, name it with --id."),
    )


CHECK = Check("repeated-subjects", "repeated people", "No person or machine seems to have several rows.", find)
