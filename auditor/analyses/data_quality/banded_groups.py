"""Whole numbers that were put into bands, though they might be codes."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.population.groups import gets_bands
from auditor.reading import names


def find(data: Dataset) -> Iterator[Problem]:
    for column in data.columns:
        unasked = column.name in data.spec.groups and column.name not in data.spec.bins
        if unasked and column.is_integer and gets_bands(column) and "age" not in names.tokens(column.name):
            yield Problem(
                "note",
                [column.name],
                f"The {len(column.values):,} values of {words.quoted(column.name)} were put into bands, as a quantity.",
                "If they are codes, a band mixes unrelated groups and can hide a gap.",
                f"To keep each value as a group, add --bins {words.short(column.name)}=none.",
            )


CHECK = Check(
    "banded-groups", "bands for groups", "No group column that might hold codes was put into bands.", find, ("groups",)
)
