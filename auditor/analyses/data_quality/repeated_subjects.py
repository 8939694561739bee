"""People or machines that have several rows."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import NearDuplicates, Subjects


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if data.clustered_by == "steady":
        yield Problem("note", [], NearDuplicates())
    column = data.subject_column
    if column is None or len(column.values) == column.present:
        return
    facts = Subjects(
        column.name,
        len(column.values),
        column.present,
        folds="by_subject" if not data.spec.time else "periods" if data.spec.supplied else "trained_forward",
        declared=bool(data.spec.id),
    )
    yield Problem("note", [column.name], facts)


CHECK = Check("repeated-subjects", find)
