"""Columns that give the outcome away."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.population.dataset import Dataset
from auditor.results.facts.data import Leak, Leaks


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for kept in (False, True):
        leaks = {
            name: _as_shown(name, leak, data) for name, leak in data.leaks.items() if (name in data.spec.keep) == kept
        }
        if leaks:
            yield Problem(
                "review",
                list(leaks),
                Leaks(leaks, "kept" if kept else "supplied_model" if data.spec.supplied else "left_out"),
            )


def _as_shown(name: str, leak: Leak, data: Dataset) -> Leak:
    column = next(column for column in data.columns if column.name == name)
    is_shared = leak.value is None or leak.value in map(column.spell, np.flatnonzero(data.may_name(column)))
    return leak if is_shared else leak._replace(value=None)


CHECK = Check("target-leak", find, ("outcomes",), lacks=without_features)
