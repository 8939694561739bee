"""Rows that are alike in everything but their label."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.copies import find_matches
from auditor.population.dataset import Dataset
from auditor.results.facts.data import Conflicts

MANY = 0.02


def find(data: Dataset) -> Iterator[Problem]:
    described = data.features + data.columns_left_out("group", "time", "ignored")
    matches = find_matches(described, len(data))
    positives = np.bincount(matches.pattern, data.labels)
    conflicting = matches.copied() & (positives > 0) & (positives < matches.size)
    if rows := int(matches.size[conflicting].sum()):
        # One person's rows may well repeat with different outcomes.
        yield Problem(
            "review" if rows > MANY * len(data) and data.subject_column is None else "note",
            [str(data.spec.target)],
            Conflicts(rows, rows / len(data), int(conflicting.sum())),
        )


CHECK = Check("conflicting-labels", find, ("target",), needs_all_rows=True)
