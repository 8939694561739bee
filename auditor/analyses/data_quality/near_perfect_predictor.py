"""A scale that splits the classes almost perfectly. It may be honest, so it stays in the model."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.stats.ranking import roc_auc

NEAR_PERFECT = 0.995


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    areas = {}
    for column in data.features:
        if column.is_ordered and column.name not in data.leaks and 2 * column.present > len(data):
            positives = column.count_where(data.labels == 1)
            negatives = column.counts - positives
            if min(positives.sum(), negatives.sum()) >= 10:
                area = roc_auc(*(column.count_where(data.labels == label, data.weights) for label in (1, 0))).value
                areas[column.name] = max(area, 1 - area)
    if found := {name: area for name, area in areas.items() if area >= NEAR_PERFECT}:
        yield Problem("review", list(found), found)


CHECK = Check("near-perfect-predictor", find, ("outcomes",), lacks=without_features)
