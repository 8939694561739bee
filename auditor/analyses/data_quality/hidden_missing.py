"""Values that stand for "no value" but are read as real: ?, unknown, 999, -1."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset
from auditor.reading.column import Column
from auditor.reading.sentinels import find_sentinels
from auditor.results.basics import SMALLEST_SHOWN


def find(data: Dataset) -> Iterator[Problem]:
    found: dict[str, tuple[int, str]] = {}
    for column in data.features + data.columns_left_out("group", "score"):
        codes = find_sentinels(column.values, column.counts) if column.kind == "number" else _placeholders(column)
        if codes:
            rows, commonest = (int(column.counts[codes].sum()), max(codes, key=lambda code: column.counts[code]))
            named = len(codes) == 1 and rows >= SMALLEST_SHOWN
            value = words.quoted(column.spell(commonest)) if named else "a placeholder"
            found[column.name] = rows, f"{value} in {words.counted(rows, 'row')}"
    if found := dict(sorted(found.items(), key=lambda item: -item[1][0])):
        yield Problem(
            "review" if data.spec.score in found else "note",
            list(found),
            f"{words.counted(len(found), 'column')} "
            f"{words.agree(len(found), 'has a value that probably stands', 'have values that probably stand')} for "
            "“missing”.",
            f"They were read as real values: {each(found, lambda entry: entry[1])}.",
            "If they do mean missing, say so with --missing. If they mean something else, such as “never”, document "
            "it.",
        )


def _placeholders(column: Column) -> list[int]:
    # Among short codes, "NA" is Namibia or North America.
    short_codes = len(column.values) > 2 and all(
        isinstance(value, str) and len(value) <= 4 and value.isupper() for value in column.values[:50]
    )
    return [
        int(code) for code in np.flatnonzero(column.placeholders) if not (short_codes and column.values[code] == "NA")
    ]


CHECK = Check("hidden-missing", "hidden missing values", "No value looks like a stand-in for “missing”.", find)
