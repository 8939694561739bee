"""Rows that are alike in everything but their label."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.copies import find_matches
from auditor.population.dataset import Dataset

MANY = 0.02


def find(data: Dataset) -> Iterator[Problem]:
    described = data.features + data.columns_left_out("group", "time", "ignored")
    matches = find_matches(described, len(data))
    positives = np.bincount(matches.pattern, data.labels)
    conflicting = matches.copied() & (positives > 0) & (positives < matches.size)
    if rows := int(matches.size[conflicting].sum()):
        yield Problem(
            # One person's rows may well repeat with different outcomes.
            "review" if rows > MANY * len(data) and data.subject_column is None else "note",
            [str(data.spec.target)],
            f"{words.counted(rows, 'row')} have identical features but different labels.",
            f"They form {words.counted(int(conflicting.sum()), 'set')}, {words.percent(rows / len(data))} of the "
            "table. No model can get them all right.",
            "Check whether they are one case labelled twice, or cases that the features cannot tell apart.",
        )


CHECK = Check(
    "conflicting-labels",
    "conflicting labels",
    "No identical rows have different labels, beyond chance matches.",
    find,
    ("target",),
    needs_all_rows=True,
)
