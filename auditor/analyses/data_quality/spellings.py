"""One category written in several ways."""

import re
from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.reading.column import Column
from auditor.results.facts.data import Spellings

_JOINER = re.compile(r"(?<=[^\W\d_])[\s_./'-]+(?=[^\W\d_])|\.$")
# Around a word. Signs that grade or compare, as in AAA+ or <low, mean something.
_STRAY_MARKS = re.compile(r"^[^\w<>=≤≥+-]+(?=[^\W\d_]{3})|(?<=[^\W\d_]{3})[^\w<>=≤≥+%-]+$")


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    columns = [c for c in data.features + data.columns_left_out("group") if not c.is_ordered]
    if merged := {column.name: column.respelled for column in columns if column.respelled}:
        yield Problem("note", list(merged), Spellings(merged=True, counts=merged))
    if apart := {column.name: count for column in columns if (count := _variants(column))}:
        yield Problem(
            "review" if set(apart) & set(data.spec.groups) else "note",
            list(apart),
            Spellings(merged=False, counts=apart),
        )


def _variants(column: Column) -> int:
    values = column.values[~column.placeholders][:5_000]
    return len(values) - len({_STRAY_MARKS.sub("", _JOINER.sub("", value).strip("_")).casefold() for value in values})


CHECK = Check("category-spellings", find)
