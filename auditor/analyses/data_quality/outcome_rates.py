"""Groups whose outcome rates differ."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import extremes
from auditor.population.dataset import Dataset
from auditor.results.basics import FOUR_FIFTHS
from auditor.results.facts.data import OutcomeRates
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
        under_four_fifths = False
        if side := data.spec.favourable:
            favoured = data.labels == (side == "positive")
            trials = np.maximum(counts[1], 1)
            rates = intervals.wilson_with_exact_ends(
                independent.sum(favoured[rows]) / trials, trials, 1 - 0.05 / len(trials)
            )
            to_best = intervals.ratio(rates, rates.take(np.full(len(trials), rates.low.argmax())))
            under_four_fifths = bool(to_best.high.min() < FOUR_FIFTHS)
        yield Problem(
            "review" if under_four_fifths else "note",
            [grouping.attribute],
            OutcomeRates(grouping.attribute, spread, under_four_fifths),
        )


CHECK = Check("outcome-rates-differ", find, ("target", "groups"))
