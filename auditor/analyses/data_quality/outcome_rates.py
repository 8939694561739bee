"""Groups whose outcome rates differ."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.data_quality.comparisons import extremes
from auditor.analyses.evidence import Evidence
from auditor.metrics.rates import rates
from auditor.population.groups import is_unknown
from auditor.results.basics import FOUR_FIFTHS
from auditor.results.facts.data import OutcomeRates
from auditor.stats import intervals
from auditor.stats.tests import rates_differ, rates_vary


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    counts = evidence.rows
    for grouping in counts.outcome_groups:
        found = rates(counts, "outcome", group=grouping.codes, groups=len(grouping.names))
        by_chance = min(test(found.hits, found.effective) for test in (rates_differ, rates_vary))
        if by_chance >= 0.01 / len(counts.groups) or not (spread := extremes(found, grouping.names)):
            continue
        under_four_fifths = False
        if (side := data.spec.favourable) and (known := [not is_unknown(name) for name in grouping.names]).count(True):
            trials, favoured = found.effective[known], (found.values if side == "positive" else 1 - found.values)[known]
            each = intervals.wilson_with_exact_ends(favoured, trials, 1 - 0.05 / len(trials))
            to_best = intervals.ratio(each, each.take(np.full(len(trials), each.low.argmax())))
            under_four_fifths = bool(to_best.high.min() < FOUR_FIFTHS)
        yield Problem(
            "review" if under_four_fifths else "note",
            [grouping.attribute],
            OutcomeRates(grouping.attribute, spread, under_four_fifths),
        )


CHECK = Check("outcome-rates-differ", find, ("outcomes", "groups"), always)
