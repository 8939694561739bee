"""Groups whose outcome rates differ."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.data.dataset import Dataset
from auditor.quality.check import Check, Problem
from auditor.quality.evidence import extremes, rate_test
from auditor.results.basics import FOUR_FIFTHS, Status
from auditor.stats import intervals


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        if rate_test(data, data.labels, grouping.codes) >= 0.01 / len(data.pooled_groups):
            continue
        if not (spread := extremes(data.labels, grouping.codes, grouping.names)):
            continue
        evidence = f"Positive: {spread}."
        status: Status = "note"
        if side := data.spec.favourable:
            rows = data.independent_rows
            favoured = data.labels == (side == "positive")
            trials = np.maximum(grouping.take(rows).sum(), 1)
            rates = intervals.wilson_with_exact_ends(
                grouping.take(rows).sum(favoured[rows]) / trials, trials, 1 - 0.05 / len(trials)
            )
            if intervals.ratio(rates, rates.take(np.full(len(trials), rates.low.argmax()))).high.min() < FOUR_FIFTHS:
                evidence, status = (
                    f"{evidence} One group gets the favourable outcome clearly less than four-fifths as often as "
                    "another.",
                    "review",
                )
        yield Problem(
            status,
            [grouping.attribute],
            f"The outcome rate differs by {words.short(grouping.attribute)}.",
            evidence,
            "Ask whether the difference is real or comes from how outcomes were decided and recorded. A model will "
            "learn it either way.",
        )


CHECK = Check(
    "outcome-rates-differ",
    "outcome rates by group",
    "No group's outcome rate stands clearly apart from the rest.",
    find,
    ("target", "groups"),
)
