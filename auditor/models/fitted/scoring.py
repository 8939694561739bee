"""A fitted model's scores for every row of a table, and the columns that they lean on."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.models.fitted.frame import ModelInputs
from auditor.models.fitted.loading import FittedModel
from auditor.models.importance import leading, rows_to_shuffle
from auditor.population.cohort import cohort_of
from auditor.population.data_rows import DataRows
from auditor.population.target import Target, decision_classes, find_target, label_key, read_decisions
from auditor.reading import frames, furniture
from auditor.reading.raw import RawColumn, as_texts
from auditor.reading.source import Source

_BATCH_CELLS = 5_000_000


@dataclass(frozen=True)
class Scorer:
    said: str  # how an error names the model
    estimator: Any
    inputs: ModelInputs
    positive: Array | None  # which of its classes count as positive; None where it has no classes

    @classmethod
    def of(cls, model: FittedModel, option: str, look: DataRows, target: Target | None, data: Any) -> "Scorer":
        said, spec = f"{option} {words.quoted(model.name)}", look.schema.spec
        inputs = ModelInputs.of(model.estimator, said, [column.name for column in look.table.columns], data)
        if spec.target in inputs.columns.values():
            raise InputError(f"{said} reads {words.quoted(str(spec.target))}, the outcome itself. Fit it without that.")
        if inputs.reads_text:  # its 1 is the positive class of its own audit, whatever that is called
            return cls(said, model.estimator, inputs, np.array([False, True]))
        classes = getattr(model.estimator, "classes_", None)
        positive = None if classes is None else _positive_classes(list(classes), target, spec.positive, said)
        return cls(said, model.estimator, inputs, positive)

    @property
    def threshold(self) -> float | None:
        """Where the model has one of its own."""
        own = getattr(self.estimator, "best_threshold_", getattr(self.estimator, "threshold", None))
        is_of_our_class = self.positive is not None and self.positive.tolist() == [False, True]
        return (
            float(own)
            if isinstance(own, Real) and is_of_our_class and not getattr(self.estimator, "pos_label", None)
            else None
        )

    def column(self, source: Source, look: DataRows) -> pa.Array:
        """Null for a row that is no case, or is excluded."""
        if source.engine and not source.engine.takes_columns:
            raise InputError(f"{self.said} cannot score a Spark table. Add its scores as a column, and name that.")
        scored = [
            (rows.table.positions[rows.at], self.score(self.inputs.frame(rows))) for rows in _batches(source, look)
        ]
        size = source.engine.rows if source.engine else len(source.table)  # a text file's is known only now
        scores = np.full(size, np.nan, scored[0][1].dtype if scored else float)
        for positions, values in scored:
            scores[positions] = values
        return pa.chunked_array([frames.plain(pa.array(scores, from_pandas=True))]).combine_chunks()

    def importance(self, look: DataRows, target: Target | None) -> dict[str, float]:
        names, random = list(self.inputs.columns), np.random.default_rng(look.schema.spec.seed)
        labels = target.labels(look.raw(target.name)) if target else np.zeros(len(look))
        if not len(rows := rows_to_shuffle(labels, len(names), random)):
            return {}
        frame, order = self.inputs.frame(look.take(rows)), random.permutation(len(rows))
        before, movement = self.score(frame), []
        for start in range(0, len(names), step := max(1, _BATCH_CELLS // frame.size)):
            shuffled = [frame.assign(**{name: frame[name].array.take(order)}) for name in names[start : start + step]]
            after = self.score(pd.concat(shuffled, ignore_index=True)).reshape(len(shuffled), -1)
            movement += np.abs(after - before).mean(axis=1).tolist()
        return leading(list(self.inputs.columns.values()), np.array(movement))

    def score(self, frame: Any) -> Array:
        try:
            scores = self._predict(frame)
        except InputError:
            raise
        except Exception as error:  # a pipeline's steps may raise anything
            texts = [name for name in self.inputs.columns if frame[name].dtype.kind == "O"]
            texts = [name for name in texts if name not in self.inputs.categories]
            gaps = [name for name in self.inputs.columns if "NaN" in str(error) and frame[name].isna().any()]
            hint = f" It was given {words.names(texts)} as text." * bool(texts)
            hint += f" Values are missing in {words.names(gaps)}." * bool(gaps)
            raise InputError(
                f"{self.said} failed on this table ({type(error).__name__}: {words.without_values(str(error))}).{hint} "
                "Any cleaning that was done before fitting must be in the pipeline, or done to the table."
            ) from error
        if scores.ndim != 1 or scores.dtype.kind != "f":
            raise InputError(f"{self.said} gives no single score for a row. Add one to the table, and use --score.")
        return scores

    def _predict(self, frame: Any) -> Array:
        model, positive = self.estimator, self.positive
        if hasattr(model, "inplace_predict"):
            # XGBoost's own classifier stops at its best round, and its bare booster does not.
            best = model.attr("best_iteration") if model.attr("scikit_learn") else None
            return np.asarray(model.inplace_predict(frame, iteration_range=(0, int(best) + 1 if best else 0)))
        if positive is None:
            return np.asarray(model.predict(frame))
        if hasattr(model, "predict_proba"):
            return np.asarray(np.asarray(model.predict_proba(frame))[:, positive].sum(axis=1))
        if not hasattr(model, "decision_function"):
            raise InputError(f"{self.said} gives no scores. Add its decisions to the table, and use --prediction.")
        return np.asarray(model.decision_function(frame) * (1 if positive[-1] else -1))


def _batches(source: Source, look: DataRows) -> Iterator[DataRows]:
    engine, blocks = source.engine, iter([look])
    if engine:
        blocks = (cohort_of(table, look.schema, furniture.totals_row(table)) for table in engine.blocks())
    step = max(1_000, _BATCH_CELLS // len(look.table.columns))
    return (rows.take(np.arange(at, min(at + step, len(rows)))) for rows in blocks for at in range(0, len(rows), step))


def _positive_classes(classes: list[Any], target: Target | None, positive: list[str], said: str) -> Array:
    """They are read like a column of decisions: in the target's own words, or else as 0 and 1."""
    raw = RawColumn.of("classes", as_texts(classes))
    listed = words.names(raw.texts.to_pylist(), 8)
    target = target or find_target(raw, positive, np.ones(len(classes)), lambda _: listed, "model's list of", False)
    labels, unreadable = read_decisions(raw, decision_classes(raw, target))
    named = {label_key(value) for value in target.positive_values}
    if (unreadable.any() or labels.min() == labels.max()) and named <= set(
        keys := list(map(label_key, map(str, classes)))
    ):
        labels, unreadable = np.isin(keys, [*named]) * 1, unreadable & False  # the others were merged for fitting
    if unreadable.any() or labels.min() == labels.max():
        raise InputError(
            f"{said} predicts {listed}, which are neither 0 and 1 nor the values of {words.quoted(target.name)}. Check "
            "--target, or add its scores to the table and use --score."
        )
    return np.asarray(labels == 1)
