"""Columns of prose."""

from collections.abc import Iterator

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem


def find(data: Dataset) -> Iterator[Problem]:
    if found := [column.name for column in data.columns_left_out("free_text") if column.name != data.spec.id]:
        are = words.agree(len(found), "is free text", "are free text")
        yield Problem(
            "note",
            found,
            f"{words.names(found)} {are}.",
            "Free text stays out of the reference model, and the report shows none of it.",
            "If it holds signal, turn it into categories or numbers first.",
        )


CHECK = Check("free-text", "free text columns", "No column is free text.", find)
