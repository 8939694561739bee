"""Text among numbers or dates."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.reading.column import Column
from auditor.results.facts.data import ValueRows

MANY = 0.01


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if strays := {column.name: column.stray for column in data.features if column.stray}:
        yield Problem(
            "review" if max(data.share(~stray.missing) for stray in strays.values()) > MANY else "note",
            list(strays),
            {name: _with_example(stray, data.may_name(stray)) for name, stray in strays.items()},
        )


def _with_example(stray: Column, may_name: Array) -> ValueRows:
    commonest = int(stray.counts.argmax())
    return ValueRows(stray.spell(commonest) if may_name[commonest] else None, stray.present)


CHECK = Check("stray-text", find)
