"""Groups whose outcome rates differ."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import extremes
from auditor.population.dataset import Dataset
from auditor.results.basics import FOUR_FIFTHS, Status
from auditor.stats import intervals
from auditor.stats.tests import rates_differ, rates_vary


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        rows = data.independent_rows
        independent = grouping.take(rows)
        counts = independent.sum(data.labels[rows]), independent.sum()
        if min(rates_differ(*counts), rates_vary(*counts)) >= 0.01 / len(data.pooled_groups):
            continue
        if not (spread := extremes(data.labels, grouping.codes, grouping.names)):
            continue
        evidence = f"Positive: {spread}."
        status: Status = "note"
        if side := data.spec.favourable:
            favoured = data.labels == (side == "positive")
            trials = np.maximum(counts[1], 1)
            rates = intervals.wilson_with_exact_ends(
                independent.sum(favoured[rows]) / trials, trials, 1 - 0.05 / len(trials)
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
    "No outcome rate is shown to differ between groups.",
    find,
    ("target", "groups"),
)
