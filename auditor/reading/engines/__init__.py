"""Which data stays in an engine, and how much of it may come out."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from auditor.errors import InputError
from auditor.reading import frames
from auditor.reading.engines import on_duckdb
from auditor.reading.engines.table import LargeTable
from auditor.reading.raw import RawTable
from auditor.reading.source import STANDARD_INPUT, Source, is_path
from auditor.spec import Spec

# The most that is ever held in memory as rows: for a file or a table that is there already, and for training.
MOST_ROWS = 2_000_000
MOST_CELLS = 70_000_000
TRAINING_ROWS = 1_000_000
# The sample for data-quality checks, and the most that a Spark driver gets for them.
CHECKED_ROWS = 200_000
_SMALL_FILE_BYTES = 4 * 2**20


def open_large(data: Any, spec: Spec) -> LargeTable | None:
    """None for data that is simply read into memory."""
    library = type(data).__module__.partition(".")[0].lstrip("_")
    if library == "pyspark":
        from auditor.reading.engines.on_spark import from_spark

        return from_spark(data)
    if library == "duckdb":
        return on_duckdb.from_relation(data, data.columns)
    if is_path(data):
        return None if data == STANDARD_INPUT else _from_path(Path(data).expanduser(), spec)
    if len(getattr(data, "shape", ())) != 2 or not _is_large(*data.shape) or needs_every_row(spec):
        return None
    table = frames.as_arrow(data)
    return on_duckdb.from_relation(on_duckdb.connect(spec).from_arrow(table), table.column_names)


def needs_every_row(spec: Spec) -> bool:
    return bool(spec.save_scores or (spec.supplied and spec.test_from))


def sample_rows(table: LargeTable, trains: bool) -> int:
    return min(TRAINING_ROWS if trains else CHECKED_ROWS, int(0.7 * MOST_CELLS) // len(table.columns))


def fits_in_memory(table: LargeTable, spec: Spec, trains: bool) -> bool:
    if table.on_cluster:
        return table.rows <= sample_rows(table, trains)
    return needs_every_row(spec) or not _is_large(table.rows, len(table.columns))


def as_raw(table: LargeTable, rows: pa.Table) -> RawTable:
    return RawTable(frames.arrow_cells(rows), table.notes, table.loader, table.separator)


def as_source(table: LargeTable, rows: pa.Table) -> Source:
    return Source(table.name, *table.identify(), as_raw(table, rows))


def _is_large(rows: int, columns: int) -> bool:
    return rows > MOST_ROWS or rows * columns > MOST_CELLS


def _from_path(path: Path, spec: Spec) -> LargeTable | None:
    if path.is_dir():
        return on_duckdb.from_parquet(path, parquet_files(path), spec)
    if not path.is_file() or needs_every_row(spec):
        return None
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet:  # it can be tiny on disk and huge in memory
        return on_duckdb.from_parquet(path, [path], spec) if _is_large(*frames.parquet_shape(path)) else None
    return on_duckdb.from_text(path, spec, _is_large) if path.stat().st_size > _SMALL_FILE_BYTES else None


def parquet_files(folder: Path) -> list[Path]:
    found = (file for ending in ("parquet", "pq") for file in folder.rglob(f"*.{ending}") if file.is_file())
    files = sorted(
        file for file in found if not any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
    )
    if not files:
        raise InputError(f"{folder} is a folder with no Parquet file in it. Name a data file.")
    return files
