"""Values that are missing more often for some groups than for others."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import LEVEL, Check, Problem, without_features
from auditor.analyses.data_quality.comparisons import LARGE_SPREAD, uneven_absence
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import GroupAbsence


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for grouping in data.pooled_groups:
        found = uneven_absence(data, grouping.codes, grouping.names, LEVEL / len(data.pooled_groups))
        if found:
            yield Problem(
                "review" if max(spread.width for spread in found.values()) >= LARGE_SPREAD else "note",
                [*found, grouping.attribute],
                GroupAbsence(grouping.attribute, found),
            )


CHECK = Check("missing-by-group", find, ("groups",), lacks=without_features)
