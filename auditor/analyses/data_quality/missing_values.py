"""Empty cells, by column."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.evidence import Evidence


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    shares = {
        c.name: data.share(c.missing) for c in data.features + data.columns_left_out("group") if c.present < len(data)
    }
    if shares := dict(sorted(shares.items(), key=lambda item: -item[1])):
        yield Problem("note", list(shares), shares)


CHECK = Check("missing-values", find)
