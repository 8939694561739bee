"""Columns that name a row or a person."""

from collections.abc import Iterator

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem


def find(data: Dataset) -> Iterator[Problem]:
    if found := [column.name for column in data.columns_left_out("identifier") if column.name != data.spec.id]:
        are = words.agree(len(found), "is an identifier", "are identifiers")
        yield Problem(
            "note",
            found,
            f"{words.names(found)} {are}.",
            "Identifiers stay out of the reference model, which would only memorise them.",
            "If one is a real feature, put it back with --keep.",
        )


CHECK = Check("identifier-column", "identifier columns", "No column looks like an identifier.", find)
