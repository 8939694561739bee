"""Parquet and tables in memory, in DuckDB."""

import glob
import uuid
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import duckdb
import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.parquet

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import frames
from auditor.reading.column_type import ColumnType
from auditor.reading.engines.engine import CHECKSUM_NOTE, POSITION, Engine, checksum_hash
from auditor.reading.header import unique_names
from auditor.reading.raw import RawTable
from auditor.runtime import scratch_folder

_BLOCK_ROWS = 500_000
# Bytes are text and a duration is days, as in `frames.plain`.
_PLAIN = {"BLOB": "coalesce(try(decode({0})), {0}::VARCHAR)", "INTERVAL": "epoch({0}) / 86400"}
_NUMBERING = "row_number() OVER () - 1"


def connect(cores: int) -> Any:
    settings = {
        "threads": cores,
        "memory_limit": f"{max(1_000, 250 * cores)}MB",
        "temp_directory": str(Path(scratch_folder().name, uuid.uuid4().hex)),
        "autoinstall_known_extensions": False,
    }
    connection = duckdb.connect(config=settings)  # type: ignore[arg-type]
    connection.execute("SET enable_progress_bar = false; SET enable_external_file_cache = false")
    return connection


@dataclass
class OnDuckDB(Engine):
    cores: int
    added: dict[str, pa.Array] = field(default_factory=dict, init=False)  # whole columns that were passed beside it
    _refusals: list[BaseException] = field(default_factory=list, init=False)

    @abstractmethod
    def _blocks(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        """`POSITION` and these columns, under their aliases."""

    @cached_property
    def connection(self) -> Any:
        return connect(self.cores)

    def add(self, name: str, values: pa.Array) -> None:
        self.columns, self.added = [*self.columns, name], self.added | {name: values}

    def _with_added(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        for block in self._blocks([name for name in columns if name not in self.added]):
            for name in (name for name in columns if name in self.added):
                block = block.append_column(self.alias(name), self.added[name].take(block[POSITION]))
            yield block

    def frame(self, columns: Iterable[str], scales: Mapping[str, tuple[str, ColumnType]] = {}) -> Any:
        """The blocks pass through Python, where text is read as numbers just as a small table's is."""
        columns = list(dict.fromkeys(columns))

        def blocks() -> Iterator[pa.RecordBatch]:
            try:
                for block in self._with_added(columns):
                    for name, (column, scale) in scales.items():
                        block = block.append_column(name, pa.array(scale.numbers(block[self.alias(column)])))
                    yield block
            except (InputError, KeyboardInterrupt) as refusal:  # DuckDB would pass on only its text
                self._refusals.append(refusal)
                raise

        return nw.from_native(self.connection.from_arrow(_Stream(blocks)))

    def hashed(self, frame: Any, name: str, aliases: Sequence[str], seed: int = 0) -> Any:
        return self.computed(frame, name, f"(hash(hash({', '.join(aliases)}), {seed}) & {2**63 - 1}::UBIGINT)::BIGINT")

    def computed(self, frame: Any, name: str, sql: str) -> Any:
        return nw.from_native(frame.to_native().project(f"*, {sql} AS {name}"))

    def rows_at(self, positions: Array) -> pa.Table:
        # As one text, because DuckDB takes a second to parse a list of 50,000 numbers.
        wanted = f"SELECT unnest(string_split('{','.join(map(str, positions.tolist()))}', ','))::BIGINT"
        rows = self.frame(self.columns).to_native().filter(f"{POSITION} IN ({wanted})")
        return self.collect(nw.from_native(rows)).sort_by(POSITION)

    def grouped(self, frame: Any, keys: Sequence[str], totals: Mapping[str, str]) -> Any:
        selected = [*keys, *(f"{total} AS {name}" for name, total in totals.items())]
        return nw.from_native(frame.to_native().aggregate(", ".join(selected), ", ".join(keys)))

    def collect(self, frame: Any) -> pa.Table:
        with self._refusing():
            return frame.to_native().to_arrow_table()

    def stream(self, frame: Any) -> Iterator[pa.Table]:
        with self._refusing():
            for block in frame.to_native().to_arrow_reader(_BLOCK_ROWS):
                yield pa.Table.from_batches([block])

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            with _refusing_damage():
                yield
        finally:
            if self._refusals:
                raise self._refusals[0] from None


class _Stream:
    """Opens afresh for each query, as a stream can be read only once."""

    def __init__(self, blocks: Callable[[], Iterator[pa.RecordBatch]]) -> None:
        self.blocks, self.schema = blocks, next(blocks()).schema

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self.schema, self.blocks()).__arrow_c_stream__(requested_schema)


@dataclass
class OnRelation(OnDuckDB):
    relation: Any  # with the aliases, and `POSITION`

    def frame(self, columns: Iterable[str], scales: Mapping[str, tuple[str, ColumnType]] = {}) -> Any:
        columns, types = list(dict.fromkeys(columns)), nw.from_native(self.relation).collect_schema()
        numbers = [_as_number(name, self.alias(column), types) for name, (column, _) in scales.items()]
        if None in numbers or self.added or any(scale.kind == "text" for _, scale in scales.values()):
            return super().frame(columns, scales)
        selected = [POSITION, *map(self.alias, columns), *filter(None, numbers)]
        return nw.from_native(self.relation.project(", ".join(selected)))

    def _blocks(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        selected = self.relation.project(", ".join([POSITION, *map(self.alias, columns)]))
        with _refusing_damage():
            yield from selected.to_arrow_reader(_BLOCK_ROWS)


def _as_number(name: str, alias: str, types: nw.Schema) -> str | None:
    """None for a column that has no number of its own."""
    if alias in types and types[alias].is_numeric():
        return f"{alias}::DOUBLE AS {name}"
    moment = f"{alias}::TIMESTAMP" if types.get(alias) == nw.Datetime("ns") else alias  # epoch_ms takes no nanoseconds
    return f"epoch_ms({moment}) / 86400000 AS {name}" if types.get(alias) in (nw.Date, nw.Datetime) else None


def from_arrow(table: pa.Table, cores: int) -> tuple[OnRelation, str]:
    numbered = table.append_column(POSITION, pa.array(np.arange(len(table))))
    return from_relation(connect(cores).from_arrow(numbered), table.column_names, cores, f"#{numbered.num_columns}")


def from_relation(relation: Any, names: list[str], cores: int, position: str = _NUMBERING) -> tuple[OnRelation, str]:
    """With the hash of its content."""
    names, every = unique_names(names), ", ".join(f"#{at + 1}" for at in range(len(names)))
    with _refusing_damage():
        rows, checksum = relation.aggregate(f"count(*), sum(hash({every}))").fetchall()[0]
    blank = RawTable([], [f"Passed as a table. {CHECKSUM_NOTE}"])
    aliased = _aliased(relation, range(len(names)), position)
    return OnRelation(names, rows, blank, cores, aliased), checksum_hash(names, rows, checksum)


def from_parquet(path: Path, files: list[Path], cores: int) -> OnRelation:
    quoted = ", ".join("'" + glob.escape(str(file)).replace("'", "''") + "'" for file in files)
    # Folders called like region=north hold a column, but only inside the one that was named.
    partitioned = any("=" in part for part in files[0].relative_to(path).parts[:-1])
    above = {part.partition("=")[0] for part in path.absolute().parts[:-1] if "=" in part and partitioned}
    source = f"read_parquet([{quoted}], union_by_name = true, hive_partitioning = {partitioned})"
    *starts, rows = accumulate(chain([0], (frames.parquet_shape(file)[0] for file in files)))
    connection = connect(cores)
    with _refusing_damage():
        # DuckDB takes AGE and age for one name, and renames the second.
        schemas = list(map(pyarrow.parquet.read_schema, files))
        stored = schemas[0].names
        names = stored + connection.sql(f"FROM {source}").columns[len(stored) :]
        shadowed = {"file_row_number", "file_index"} & {name.lower() for name in names}
        start = f"{starts}[file_index::BIGINT + 1]" if len(files) > 1 else "0"
        position = _NUMBERING if shadowed else f"file_row_number + {start}"
        types = [dict(zip(schema.names, schema.types, strict=True)) for schema in schemas]
        values = [f"{_as_in_memory(at, [each.get(name) for each in types])} AS v{at}" for at, name in enumerate(names)]
        relation = connection.sql(f"SELECT {', '.join(values)}, {position} AS __position FROM {source}")
    kept = [at for at, name in enumerate(names) if name not in above - set(stored)]
    note = "Read as Parquet." if path.is_file() else f"Read as a folder of {len(files):,} Parquet files."
    blank = RawTable([], [note])
    return OnRelation(
        unique_names([names[at] for at in kept]), rows, blank, cores, _aliased(relation, kept, "__position")
    )


def _as_in_memory(at: int, types: list[pa.DataType | None]) -> str:
    """SQL for a Parquet column, from its type in each part. See `frames.plain`."""
    value = f"#{at + 1}"
    if any(kind and pa.types.is_duration(kind) for kind in types):  # DuckDB sees only a whole number
        units = [frames.units_in_a_day(kind) if kind and pa.types.is_duration(kind) else 1.0 for kind in types]
        return f"{value} / {units}[file_index::BIGINT + 1]::DOUBLE"
    if {"float", "double"} <= set(map(str, types)):  # and would widen 0.7 to 0.69999999
        single = [str(kind) == "float" for kind in types]
        return f"if({single}[file_index::BIGINT + 1], {value}::FLOAT::VARCHAR::DOUBLE, {value})"
    return value


def _aliased(relation: Any, kept: Iterable[int], position: str) -> Any:
    types = list(map(str, relation.types))
    values = (_PLAIN.get(types[at], "{0}").format(f"#{at + 1}") for at in kept)
    aliases = ", ".join(f"{value} AS c{at}" for at, value in enumerate(values))
    return relation.project(f"{aliases}, {position} AS {POSITION}")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.IOException, duckdb.ConversionException) as error:
        raise InputError(f"The data cannot be read: {words.without_values(str(error))}.") from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from None
        raise
