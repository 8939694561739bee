"""A table's rows as the DataFrame that a fitted model expects."""

import io
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from auditor import words
from auditor.errors import InputError
from auditor.models.fitted.anatomy import Categories, fitted_columns, known_categories, read_columns
from auditor.models.saved.model import FEWEST_TO_REFUSE, SavedModel, unknown_column
from auditor.population.data_rows import DataRows
from auditor.population.target import label_key
from auditor.reading.column import NO_ANSWER
from auditor.reading.header import name_key, unique_names
from auditor.reading.raw import RawColumn
from auditor.reading.schema import Schema


@dataclass(frozen=True)
class ModelInputs:
    fitted_on: list[str]
    columns: dict[str, str]  # the table's name for each that the model reads
    categories: dict[str, Categories]
    reads_text: bool  # a saved model reads the values for itself
    own_frame: Any  # the user's DataFrame, whose types are the best guide; or None

    @classmethod
    def of(cls, estimator: Any, said: str, table_columns: list[str], data: Any) -> "ModelInputs":
        if not (fitted_on := fitted_columns(estimator)):
            raise InputError(
                f"{said} was fitted without column names, so it is not known which columns it needs. Fit it on a "
                "DataFrame, or add its scores to the table and use --score."
            )
        by_key = {_key(name): name for name in table_columns}
        found = {name: name if name in table_columns else by_key.get(_key(name)) for name in read_columns(estimator)}
        if absent := [name for name, column in found.items() if column is None]:
            raise InputError(
                f"{said} reads {words.names(absent, 8)}, which the table lacks."
                f"{words.nearest(absent[0], set(table_columns) - set(found.values()))} If columns were made before "
                "fitting, as by get_dummies, put that step in the pipeline or add them to the table."
            )
        known = {_key(name): categories for name, categories in known_categories(estimator, fitted_on)}
        return cls(
            fitted_on,
            {name: str(column) for name, column in found.items()},
            {name: known[_key(name)] for name in found if _key(name) in known},
            isinstance(estimator, SavedModel),
            data.set_axis(unique_names(list(map(str, data.columns))), axis=1) if hasattr(data, "iloc") else None,
        )

    def frame(self, rows: DataRows) -> Any:
        return pd.DataFrame({name: self._series(name, rows) for name in self.fitted_on}, pd.RangeIndex(len(rows)))

    def _series(self, name: str, rows: DataRows) -> Any:
        if (column := self.columns.get(name)) is None:
            return np.nan  # the model drops it
        known = self.categories.get(name, Categories([], False))
        if self.reads_text:
            raw = rows.raw(column)
            return raw.values.to_pandas().reindex(raw.codes).reset_index(drop=True)
        if self.own_frame is not None and column in self.own_frame:
            series = self.own_frame[column].iloc[rows.table.positions[rows.at]].reset_index(drop=True)
        else:
            series = _typed(rows.table[column].take(rows.at), rows.schema, known.values)
        if known.needs_dtype:
            return series.astype(object).where(series.isin(known.values)).astype(pd.CategoricalDtype(known.values))
        return series


def _key(name: str) -> str:
    """LightGBM writes a space as an underscore, and pandas has its own name for a blank heading."""
    if unnamed := re.fullmatch(r"Unnamed:[ _](\d+)", name):
        name = f"column {int(unnamed[1]) + 1}"
    return name_key(name.replace("_", " "))


def _typed(raw: RawColumn, schema: Schema, known: list[Any]) -> Any:
    """As pandas reads it. But a category is spelled as the model knows it, and a decimal comma makes a number."""
    written = raw.values if raw.written is None else raw.written
    categories = (
        _as_known(written.cast(pa.string()).to_pylist(), known) if any(isinstance(v, str) for v in known) else []
    )
    if not any(categories) and (column := schema.read(raw)).kind in ("number", "empty") and not column.stray:
        is_whole = column.is_integer and not column.missing.any() and raw.is_text and "." not in raw.texts[0].as_py()
        return pd.Series(column.numbers).astype(np.int64 if is_whole else float)
    # A step before the encoder may merge many values into a few others, so only a like number of values is suspect.
    is_unknown = categories and not any(categories) and len(categories) <= len(known) and not column.is_ordered
    if is_unknown and (~column.absent).sum() >= FEWEST_TO_REFUSE:
        raise InputError(unknown_column(raw.name))
    absent = raw.spread(np.ones(len(raw.values), bool), False) & (schema.without_missing(raw).codes < 0)
    if not any(categories):
        values = _as_pandas_reads(written) if pa.types.is_string(written.type) else written.to_pandas()
        return values.reindex(np.where(absent, -1, raw.codes)).reset_index(drop=True)
    # A placeholder that the model never saw was read as missing when it was fitted.
    unseen = (
        written.cast(pa.string())
        .to_pandas()
        .astype(object)
        .mask(_as_pandas_reads(written).isna() | raw.among(NO_ANSWER))
    )
    others = unseen.reindex(np.where(absent, -1, raw.codes)).to_numpy()
    spelled = raw.spread(np.array(categories, object), None)
    return pd.Series(np.where(pd.isna(spelled), others, spelled), dtype=object)


def _as_known(texts: list[str], known: list[Any]) -> list[str | None]:
    exact = {value for value in known if isinstance(value, str)}
    by_key = {label_key(value): value for value in sorted(exact)}
    return [text if text in exact else by_key.get(label_key(text)) for text in texts]


def _as_pandas_reads(texts: pa.Array) -> Any:
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table({"value": texts}), file)
    return pd.read_csv(io.BytesIO(file.getvalue()), skip_blank_lines=False, low_memory=False)["value"]
