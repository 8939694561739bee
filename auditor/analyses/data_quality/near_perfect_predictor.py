"""A scale that splits the classes almost perfectly. It may be honest, so it stays in the model."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.population.dataset import Dataset
from auditor.reading.column import Column
from auditor.stats.ranking import roc_auc

NEAR_PERFECT = 0.995


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    scales = [c for c in data.features if c.is_ordered and c.name not in data.leaks and 2 * c.present > len(data)]
    areas = data.for_each(lambda column: _area(data, column), scales)
    if found := {column.name: area for column, area in zip(scales, areas, strict=True) if area >= NEAR_PERFECT}:
        yield Problem("review", list(found), found)


def _area(data: Dataset, column: Column) -> float:
    """Whichever way the scale runs. Zero where a class has too few rows."""
    positives = column.count_where(data.labels == 1)
    classes = [positives, column.counts - positives]
    if min(rows.sum() for rows in classes) < 10:
        return 0.0
    if data.weights is not None:
        classes = [column.count_where(data.labels == label, data.weights) for label in (1, 0)]
    area = roc_auc(*classes).value
    return max(area, 1 - area)


CHECK = Check("near-perfect-predictor", find, ("outcomes",), lacks=without_features)
