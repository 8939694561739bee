"""Columns that give the outcome away."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.population.leaks import Leak
from auditor.results.facts.data import Giveaway, Leaks


def find(data: Dataset) -> Iterator[Problem]:
    for kept in (False, True):
        leaks = {name: _giveaway(leak) for name, leak in data.leaks.items() if (name in data.spec.keep) == kept}
        if leaks:
            yield Problem(
                "review",
                list(leaks),
                Leaks(leaks, "kept" if kept else "supplied_model" if data.spec.supplied else "left_out"),
            )


def _giveaway(leak: Leak) -> Giveaway:
    return Giveaway(leak.kind, leak.rows, leak.agreeing, "positive" if leak.label else "negative", leak.value)


CHECK = Check("target-leak", find, ("target",), needs_labels=False)
