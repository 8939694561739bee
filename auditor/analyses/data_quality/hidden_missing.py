"""Values that stand for "no value" but are read as real: ?, unknown, 999, -1."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.reading.column import Column
from auditor.reading.sentinels import find_sentinels
from auditor.results.facts.data import StandIns


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    found: dict[str, StandIns] = {}
    for column in data.features + data.columns_left_out("group", "score", "time"):
        codes = find_sentinels(column.values, column.counts) if column.is_ordered else _placeholders(column)
        if codes:
            rows = int(column.counts[codes].sum())
            named = data.may_name(column)[codes].all() and len(codes) <= 4
            found[column.name] = StandIns([column.spell(code) for code in codes] if named else [], rows)
    if found := dict(sorted(found.items(), key=lambda item: -item[1].rows)):
        yield Problem("review" if data.spec.score in found else "note", list(found), found)


def _placeholders(column: Column) -> list[int]:
    # Among short codes, "NA" is Namibia or North America.
    short_codes = len(column.values) > 2 and all(
        isinstance(value, str) and len(value) <= 4 and value.isupper() for value in column.values[:50]
    )
    return [
        int(code) for code in np.flatnonzero(column.placeholders) if not (short_codes and column.values[code] == "NA")
    ]


CHECK = Check("hidden-missing", find)
