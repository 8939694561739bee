"""A column that looks like an existing model's scores or decisions."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.population.dataset import Dataset
from auditor.population.roles import is_model_output
from auditor.reading import names
from auditor.reading.column import Column
from auditor.results.facts.data import ModelOutput
from auditor.stats.ranking import roc_auc


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for column in data.features + data.columns_left_out("leak"):
        decides = len(column.values) == 2
        if column.name in data.spec.keep or not (decides or column.kind == "number"):
            continue
        predicts = names.names_a_prediction(column.name)
        if (predicts or (names.names_a_score(column.name) and column.kind == "number")) and _follows_the_outcome(
            column, data
        ):
            yield Problem(
                "review" if is_model_output(column) else "note", [column.name], ModelOutput(column.name, decides)
            )


def _follows_the_outcome(column: Column, data: Dataset) -> bool:
    positives, negatives = (column.count_where(data.labels == label, data.weights) for label in (1, 0))
    return bool(positives.any() and negatives.any() and abs(roc_auc(positives, negatives).value - 0.5) > 0.05)


CHECK = Check("model-output", find, ("outcomes",), lacks=without_features, applies=lambda data: not data.spec.supplied)
