"""Opening what the user passed: into memory, or where that is too much, in an engine."""

import hashlib
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from auditor.errors import InputError
from auditor.files import read_file
from auditor.reading import formats, frames, large_files, limits
from auditor.reading.engines.engine import Engine
from auditor.reading.raw import RawColumn, RawTable, as_text
from auditor.spec import Spec

STANDARD_INPUT = "-"
_ARRAY_NOTE = "The scores were passed as an array."


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    size_bytes: int | None
    table: RawTable  # all the rows; or with an engine, a random sample of them
    engine: Engine | None = None


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def open_source(data: Any, spec: Spec, trains: bool = False, score_array: Any = None) -> Source:
    """`score_array` joins the table as the column that `spec.score` names."""
    own = spec if score_array is None else spec.model_copy(update={"score": None})
    if is_path(data):
        return _with_scores(_from_path(data, own, trains), spec, score_array, None)
    formats.refuse_columns(spec)
    if opened := _in_engine(data, own):
        engine, (sha256, *_) = opened
        source = Source("table", sha256, None, *_first_look(engine, own, trains))
    else:
        table = frames.read_frame(data)
        source = Source("table", frames.content_hash(table.columns), None, table)
    return _with_scores(source, spec, score_array, getattr(data, "index", None))


def data_hashes(data: Any) -> Iterator[str]:
    """The SHA-256 that an audit states for this data; then those that a version 1 report may hold for it."""
    if is_path(data):
        piped = data == STANDARD_INPUT
        yield (
            hashlib.sha256(sys.stdin.buffer.read()).hexdigest()
            if piped
            else large_files.identify(Path(data).expanduser())[0]
        )
        return
    if opened := _in_engine(data, Spec()):
        yield from opened[1]
    if not _is_lazy(data):
        yield frames.content_hash(frames.read_frame(data).columns)
        yield frames.version_1_hash(data)


def _from_path(data: Any, spec: Spec, trains: bool) -> Source:
    path = Path(data).expanduser()
    if data != STANDARD_INPUT and (engine := large_files.open_large(path, spec)):
        with ThreadPoolExecutor(1) as pool:
            identity, look = pool.submit(large_files.identify, path), _first_look(engine, spec, trains)
        return Source(_name(path), *identity.result(), *look)
    content = sys.stdin.buffer.read() if data == STANDARD_INPUT else read_file(data)
    name, file = ("stdin", None) if data == STANDARD_INPUT else (_name(path), path)
    table = formats.read_content(content, spec, file)
    return Source(name, hashlib.sha256(content).hexdigest(), len(content), table)


def _name(path: Path) -> str:
    """A name may hold bytes that are no text."""
    return as_text(os.fsencode(path.absolute().name))


def _library(data: Any) -> str:
    return type(data).__module__.partition(".")[0].lstrip("_")


def _is_lazy(data: Any) -> bool:
    return _library(data) in ("pyspark", "duckdb")


def _in_engine(data: Any, spec: Spec) -> tuple[Engine, list[str]] | None:
    """The engines are imported here, so that a small table does not wait for them."""
    if _library(data) == "pyspark":
        from auditor.reading.engines.on_spark import from_spark

        return from_spark(data)
    if not _is_lazy(data) and (len(getattr(data, "shape", ())) != 2 or not limits.is_large(*data.shape)):
        return None
    from auditor.reading.engines.on_duckdb import from_arrow, from_relation

    engine, checksum = (
        from_relation(data, data.columns, spec.cores)
        if _is_lazy(data)
        else from_arrow(frames.as_arrow(data), spec.cores)
    )
    return engine, [checksum]


def _first_look(engine: Engine, spec: Spec, trains: bool) -> tuple[RawTable, Engine | None]:
    """All the rows, where they turn out to fit."""
    size = limits.sample_rows(len(engine.columns), trains)
    if spec.per_id:  # a person's rows must be seen together
        if engine.rows * len(engine.columns) > limits.MOST_CELLS:
            raise InputError(
                f"--per-id takes a table of up to {limits.MOST_CELLS:,} cells. Drop the columns that the audit does "
                "not need, or keep one row for each id."
            )
    elif not engine.fits(size):
        sample = engine.draw(size / engine.rows, spec.seed)
        if not engine.fits(size):  # a text file's length was only an estimate
            return engine.whole_rows(sample), engine
    return engine.every_row(), None


def _with_scores(source: Source, spec: Spec, scores: Any, index: Any) -> Source:
    if scores is None:
        return source
    array = frames.score_column(scores, source.engine.rows if source.engine else len(source.table), index)
    return with_column(source, str(spec.score), array, _ARRAY_NOTE)


def with_column(source: Source, name: str, values: pa.Array, *notes: str) -> Source:
    """There is a value for each of the source's rows."""
    table = source.table
    if source.engine:
        source.engine.add(name, values)
    column = RawColumn.of(name, values.take(table.positions))
    return replace(source, table=replace(table, columns=[*table.columns, column], notes=[*table.notes, *notes]))
