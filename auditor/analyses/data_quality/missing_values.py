"""Empty cells, by column."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    shares = {
        c.name: 1 - c.present / len(data)
        for c in data.features + data.columns_left_out("group")
        if c.present < len(data)
    }
    if shares := dict(sorted(shares.items(), key=lambda item: -item[1])):
        yield Problem(
            "note",
            list(shares),
            f"{words.counted(len(shares), 'column')} {words.agree(len(shares), 'has', 'have')} missing values.",
            f"Share of rows: {each(shares, words.percent)}. No row is dropped for that.",
            "Make sure that the same values will be missing, no more and no fewer, when the model is used.",
        )


CHECK = Check("missing-values", "missing values", "No feature or group cell is empty.", find)
