"""Infinities, which usually come from a division by zero."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    if found := {column.name: column.infinite for column in data.columns if column.infinite}:
        yield Problem(
            "note",
            list(found),
            f"{words.names(found, 3)} {words.agree(len(found), 'holds', 'hold')} infinite values.",
            f"They were read as missing. Rows: {each(found, words.count)}.",
            "Look for a division by zero: most models refuse such rows.",
        )


CHECK = Check("infinite-values", "infinite values", "No value is infinite.", find)
