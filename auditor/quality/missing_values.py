"""Empty cells, by column."""

from collections.abc import Iterator

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem
from auditor.quality.evidence import each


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
