"""Too few rows of the rarer class, in all or for the number of features."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import RareClass
from auditor.results.groups import Side

FEWEST = 30
PER_FEATURE = 10


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    positives = data.summary.positives or 0
    negatives = data.summary.rows_audited - positives
    rows = min(positives, negatives)
    side: Side = "positive" if positives < negatives else "negative"
    features = 0 if data.spec.supplied else len(data.features)
    lacking = max(FEWEST - rows, 2 * features - rows, 0)
    if rows < max(FEWEST, PER_FEATURE * features):
        yield Problem(
            "inconclusive" if lacking else "note",
            [str(data.spec.target)],
            RareClass(side, rows, features, FEWEST, PER_FEATURE, lacking),
        )


CHECK = Check("few-positives", find, ("outcomes",), is_exact=always)
