"""Values that are missing more often for one class than for the other."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import LEVEL, Check, Problem, without_features
from auditor.analyses.data_quality.comparisons import LARGE_SPREAD, uneven_absence
from auditor.analyses.evidence import Evidence


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    if found := uneven_absence(data, data.labels, ["negative", "positive"], LEVEL):
        yield Problem(
            "review" if max(spread.width for spread in found.values()) >= LARGE_SPREAD else "note", list(found), found
        )


CHECK = Check("missing-by-class", find, ("outcomes",), lacks=without_features)
