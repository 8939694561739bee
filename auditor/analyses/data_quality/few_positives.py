"""Too few rows of the rarer class, in all or for the number of features."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset

FEWEST = 30
PER_FEATURE = 10


def find(data: Dataset) -> Iterator[Problem]:
    positives = data.summary.positives or 0
    rows, side = min((positives, "positive"), (data.summary.rows_audited - positives, "negative"))
    features = 0 if data.spec.supplied else len(data.features)
    if rows < max(FEWEST, PER_FEATURE * features):
        among = f" for {words.counted(features, 'feature')}" if features else ""
        yield Problem(
            "review" if rows < max(FEWEST, 2 * features) else "note",
            [str(data.spec.target)],
            f"There {words.agree(rows, 'is', 'are')} only {words.counted(rows, side + ' row')}{among}.",
            f"Figures are unsteady with fewer than {FEWEST} in all, or {PER_FEATURE} for each feature.",
            "Read the intervals, not the point figures, and collect more rows if you can.",
        )


CHECK = Check(
    "few-positives",
    "the size of the rarer class",
    "The rarer class has enough rows for the number of features.",
    find,
    ("target",),
    exact=True,
)
