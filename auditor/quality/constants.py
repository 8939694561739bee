"""Columns with one value, or none."""

from collections.abc import Iterator

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem


def find(data: Dataset) -> Iterator[Problem]:
    if found := [column.name for column in data.columns_left_out("constant") if column.name != data.spec.id]:
        are = words.agree(len(found), "is the same in every row", "are the same in every row")
        yield Problem(
            "note",
            found,
            f"{words.names(found)} {are}.",
            "Constants tell a model nothing, and stay out of the reference model.",
            "If one should vary, check the export.",
        )


CHECK = Check("constant-column", "constant columns", "No column is constant.", find)
