"""Values that are missing more often for one class than for the other."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import LEVEL, Check, Problem
from auditor.analyses.data_quality.evidence import LARGE_SPREAD, each, uneven_absence
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    if found := uneven_absence(data, data.labels, ["negative", "positive"], LEVEL):
        yield Problem(
            "review" if max(spread.width for spread in found.values()) >= LARGE_SPREAD else "note",
            list(found),
            f"Whether {words.names(found, 3)} {words.agree(len(found), 'is', 'are')} missing depends on the outcome.",
            f"Share missing: {each(found, str, 3)}.",
            "Confirm that the gaps exist at the moment of decision, and did not arise from the outcome.",
        )


CHECK = Check(
    "missing-by-class",
    "missing values by class",
    "Missing values are no commoner in one class than in the other.",
    find,
    ("target",),
)
