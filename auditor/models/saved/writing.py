"""Refitting on all rows, by the code that the audit ran."""

from dataclasses import replace
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from auditor.errors import InputError
from auditor.models.fold_model import Fold
from auditor.models.folds import content_order
from auditor.models.saved.estimators import as_parts, scorer
from auditor.models.saved.format import Estimator, Feature, Manifest, pack
from auditor.models.trained import NotApplicable, Plan
from auditor.population.dataset import Dataset
from auditor.reading.column import Column

_ROWS_CHECKED = 500


def model_file(plan: Plan) -> bytes:
    """With --train, all rows are those of that file, so this is the very model that was judged."""
    data, strategy = plan.data, plan.strategy
    learner = cast(Estimator, "xgboost" if plan.learner.runs_on_xgboost else plan.learner.name)
    data = replace(data, left_out=data.left_out | dict.fromkeys(strategy.without, "ignored"))
    rows = content_order(plan.data)
    rows = rows[rows < (data.training_rows or len(rows))]
    plan.learner.load()
    with threadpool_limits(1):  # which keeps sums in one order
        fold = Fold.prepare(data, plan.learner, (rows, rows[:_ROWS_CHECKED]), plan.error_costs)
        try:
            trained = fold.fit(replace(strategy, without=()), 1)
        except NotApplicable:
            raise InputError(
                f"{strategy.name} ran in the folds, but cannot on all rows. Add --strategy plain."
            ) from None
    parts, layout = as_parts(learner, trained.estimator), fold.train.layout
    if not np.allclose(scorer(learner, parts, layout)(fold.test_inputs), trained.score(fold.test_inputs), atol=1e-4):
        raise InputError(
            f"With these settings, {plan.learner.name} cannot be saved so that it scores alike. Drop some of them."
        )
    assert data.target
    manifest = Manifest(
        target=data.target.name,
        positive_values=data.target.positive_values,
        threshold=plan.threshold,
        learner=learner,
        strategy=strategy.name,
        missing=data.spec.missing,
        features=[_described(data, column) for column in data.features],
        slots=layout.slots,
    )
    return pack(manifest, parts)


def _described(data: Dataset, column: Column) -> Feature:
    if not (column.is_ordered and (written := data.types.get(column.name))):
        return Feature(name=column.name, kind="number" if column.is_ordered else "text")
    notation = {name: getattr(written, name) for name in ("decimal", "unsigned_percent", "dayfirst", "latest_year")}
    return Feature(name=column.name, kind="date" if column.kind == "date" else "number", **notation)
