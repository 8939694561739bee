"""One category written in several ways."""

import re
from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset
from auditor.reading.column import Column

_JOINER = re.compile(r"(?<=[^\W\d_])[\s_./'-]+(?=[^\W\d_])|\.$")


def find(data: Dataset) -> Iterator[Problem]:
    columns = [c for c in data.features + data.columns_left_out("group") if not c.is_ordered]
    if merged := {column.name: column.respelled for column in columns if column.respelled}:
        yield Problem(
            "note",
            list(merged),
            f"Categories in {words.names(merged, 3)} are written with different case or spacing.",
            f"They were read as one. Rows affected: {each(merged, words.count)}.",
            "Tidy them at the source: another program may take each spelling for a category of its own.",
        )
    if apart := {column.name: count for column in columns if (count := _variants(column))}:
        yield Problem(
            "review" if set(apart) & set(data.spec.groups) else "note",
            list(apart),
            f"Categories in {words.names(apart, 3)} differ only in punctuation.",
            f"They were kept apart, which splits their rows. Extra spellings: {each(apart, words.count)}.",
            "If they are one category, give it one spelling and run the audit again.",
        )


def _variants(column: Column) -> int:
    values = column.values[~column.placeholders][:5_000]
    return len(values) - len({_JOINER.sub("", value).casefold() for value in values})


CHECK = Check("category-spellings", "spellings of categories", "No category has several spellings.", find)
