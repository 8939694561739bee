"""Sources that have types of their own: Parquet and tables in memory."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import unique_names
from auditor.reading.raw import RawColumn, RawTable, as_texts, encoded_columns


def read_frame(frame: Any) -> RawTable:
    return RawTable(arrow_cells(as_arrow(frame)), ["Passed in memory, as a table."])


def as_arrow(frame: Any) -> pa.Table:
    library = type(frame).__module__.partition(".")[0]
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        return pa.table(
            [to_arrow(series) for _, series in frame.items()], names=unique_names([str(name) for name in frame.columns])
        )
    if library == "polars" and hasattr(frame, "collect"):
        frame = frame.collect()
    if library == "polars" and hasattr(frame, "schema"):  # Arrow has no such integers
        frame = frame.cast({name: str for name, kind in frame.schema.items() if str(kind).endswith("Int128")})
    if not (hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema")):
        raise InputError(
            f"Data must be a path or a pandas, Polars, PyArrow, DuckDB or PySpark table, not {type(frame).__name__}."
        )
    return pa.table(frame)


def to_arrow(series: Any) -> pa.Array | pa.ChunkedArray:
    """A pandas column. One that mixes Python types is read as its text."""
    if series.dtype.kind in "biufmM" and not hasattr(series, "sparse"):
        return pa.array(series, from_pandas=True)
    if series.dtype.name == "object":
        return as_texts(series.where(series.notna(), None).tolist())
    return pa.array(series.astype("string"), from_pandas=True)


def score_column(scores: Any, rows: int, index: Any) -> pa.Array:
    """Scores that were passed beside a table with this index."""
    import pandas as pd

    if np.ndim(scores) == 2 and np.shape(scores)[1] == 1:
        scores = np.ravel(scores)
    if np.ndim(scores) != 1 or len(scores) != rows:
        raise InputError(
            f"score= needs one number for each of the {rows:,} rows, but its shape is {np.shape(scores)}. "
            "From predict_proba, pass the column [:, 1]."
        )
    series = scores if isinstance(scores, pd.Series) else pd.Series(np.asarray(scores))
    reordered = isinstance(scores, pd.Series) and isinstance(index, pd.Index) and not series.index.equals(index)
    if reordered and series.index.sort_values().equals(index.sort_values()):
        raise InputError(
            "score= has the table's index in another order. Pass score.loc[frame.index] to match by label, "
            "or score.to_numpy() to match by position."
        )
    return pa.chunked_array([plain(to_arrow(series))]).combine_chunks()


def read_parquet(content: bytes) -> RawTable:
    with _parquet(pa.BufferReader(content)) as file:
        table = file.read()
    return RawTable(arrow_cells(table), ["Read as Parquet."])


def read_feather(content: bytes) -> RawTable:
    import pyarrow.feather

    try:
        table = pyarrow.feather.read_table(pa.BufferReader(content))
    except (pa.ArrowException, OSError, TypeError) as error:  # the last from a pandas type that pandas cannot read back
        raise InputError(f"The Feather file cannot be read ({error}). Export it again, or as Parquet.") from None
    return RawTable(arrow_cells(table), ["Read as Feather."])


def parquet_shape(path: Path) -> tuple[int, int]:
    with _parquet(path) as file:
        return file.metadata.num_rows, file.metadata.num_columns


@contextmanager
def _parquet(source: Any) -> Iterator[Any]:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(source) as file:
            limits.check_width(file.metadata.num_columns)
            yield file
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged ({error}). Export it again.") from None


def arrow_cells(table: pa.Table) -> list[RawColumn]:
    limits.check_width(table.num_columns)
    return encoded_columns(unique_names(table.column_names), list(map(plain, table.columns)))


def plain(array: Any) -> Any:
    """An array as float64, or as a type whose text can be parsed like a file's."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        chunks = array.chunks or [array.combine_chunks()]
        return pa.chunked_array([plain(chunk.dictionary).take(chunk.indices) for chunk in chunks])
    if pa.types.is_float64(kind):
        return array
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return array.cast(pa.string()).cast(pa.float64())  # by way of text, so that float32's 0.7 stays 0.7
    if pa.types.is_duration(kind):
        return pc.divide(array.cast(pa.int64()).cast(pa.float64(), safe=False), units_in_a_day(kind))
    if pa.types.is_interval(kind):  # DuckDB's durations; in days, with a month as 30
        return pa.array(
            [v and 30 * v.months + v.days + v.nanoseconds / 864e11 for v in array.to_pylist()], pa.float64()
        )
    if pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType):
        return as_texts(array.to_pylist())
    if pa.types.is_null(kind) or pa.types.is_string_view(kind):
        return array.cast(pa.string())
    return array


def units_in_a_day(duration: pa.DataType) -> float:
    return float(np.timedelta64(1, "D") / np.timedelta64(1, duration.unit))


def version_1_hash(frame: Any) -> str:
    """Reports of that format hashed bytes as Python prints them, a duration in its own unit, and categories as text."""
    if hasattr(frame, "iloc"):
        frame = frame.apply(lambda series: series.map(str, na_action="ignore") if series.dtype == object else series)

    def as_then(array: Any) -> Any:
        if pa.types.is_dictionary(array.type) and pa.types.is_floating(array.type.value_type):
            return array.cast(pa.string())
        if "binary" in str(array.type):
            return as_texts([None if value is None else str(value) for value in array.to_pylist()])
        return array.cast(pa.int64()) if pa.types.is_duration(array.type) else array

    table = as_arrow(frame)
    return content_hash(arrow_cells(pa.table(list(map(as_then, table.columns)), names=table.column_names)))


def content_hash(columns: list[RawColumn]) -> str:
    """A table in memory has no bytes of its own, so its names and values are hashed."""
    digest = hashlib.sha256()
    for cells in columns:
        digest.update(cells.name.encode() + b"\0" + cells.codes.astype("<i4").tobytes())
        if cells.is_text:
            digest.update("\0".join(cells.values.to_pylist()).encode())
        else:
            digest.update(cells.values.to_numpy().astype("<f8").tobytes())
    return digest.hexdigest()
