"""Parquet, text files and tables in memory, counted by DuckDB."""

import glob
import hashlib
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.csv

from auditor.errors import InputError
from auditor.files import encoding_of
from auditor.reading import delimited
from auditor.reading.engines.table import CHECKSUM_NOTE, LargeTable, alias, checksum_hash
from auditor.reading.header import unique_names
from auditor.spec import Spec

_DRAWS = 2**30  # sampling keeps a row when its hash, modulo this, is small enough


def connect(spec: Spec) -> Any:
    import duckdb  # here and below, so that a small file does not wait for it

    settings = {
        "threads": spec.cores,
        "memory_limit": "1GB",
        "temp_directory": tempfile.gettempdir(),
        "autoinstall_known_extensions": False,
    }
    connection = duckdb.connect(config=settings)  # type: ignore[arg-type]
    connection.execute("SET enable_progress_bar = false; SET enable_external_file_cache = false")
    return connection


def from_parquet(path: Path, files: list[Path], spec: Spec) -> LargeTable:
    with _refusing_damage():
        quoted = ", ".join("'" + glob.escape(str(file)).replace("'", "''") + "'" for file in files)
        # Folders called like region=north hold a column, but only inside the one that was named.
        partitioned = any("=" in part for part in files[0].relative_to(path).parts[:-1])
        source = f"read_parquet([{quoted}], union_by_name = true, hive_partitioning = {partitioned})"
        connection = connect(spec)
        above = {part.partition("=")[0] for part in path.absolute().parts[:-1] if "=" in part and partitioned}
        stored = set(connection.read_parquet(glob.escape(str(files[0])), hive_partitioning=False).columns)
        names = [name for name in connection.sql(f"FROM {source}").columns if name not in above - stored]
        listed = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
        shadowed = {"file_row_number", "file_index"} & {name.lower() for name in names}
        position = "row_number() OVER ()" if shadowed else f"file_row_number + file_index::BIGINT * {2**40}"
        relation = connection.sql(f"SELECT {listed}, {position} AS __position FROM {source}")
        rows = connection.sql(f"SELECT count(*) FROM {source}").fetchall()[0][0]
    table = _table(relation, relation.columns[:-1], rows, "__position")
    note = "Read as Parquet." if path.is_file() else f"Read as a folder of {len(files):,} Parquet files."
    return replace(
        table,
        name=path.absolute().name,
        identify=lambda: hash_files(path, files),
        notes=[note],
        loader="pd.read_parquet({path})",
    )


@dataclass(frozen=True)
class _Stream:
    """Opens afresh for each query, as a stream can be read only once."""

    open: Callable[[], Any]

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.open().__arrow_c_stream__(requested_schema)


def from_text(path: Path, spec: Spec, is_large: Callable[[int, int], bool]) -> LargeTable | None:
    """None for a file that is small, or must be recoded first. It is parsed as a small one is, block by block."""
    with path.open("rb") as file:
        start = file.read(delimited.HEAD_BYTES)
    compression = "gzip" if start.startswith(b"\x1f\x8b") else None
    head, growth = start, 1.0
    if compression:
        unpacker = zlib.decompressobj(wbits=31)
        head = unpacker.decompress(start, delimited.HEAD_BYTES)
        growth = len(head) / (len(start) - len(unpacker.unconsumed_tail))
    head = head[: head.rfind(b"\n") + 1]
    encoding = (spec.encoding or encoding_of(head)).lower().replace("ascii", "utf-8")
    if (
        not head
        or head.lstrip().startswith((b"PK\x03\x04", b"\xd0\xcf", b"{", b"[{"))
        or encoding.replace("-", "") not in ("utf8", "utf8sig")
    ):
        return None
    layout = delimited.find_layout(head, spec.named_columns)
    rows = round(path.stat().st_size * growth * head.count(b"\n") / len(head))
    if not is_large(rows, len(layout.names)):
        return None

    def opened(skip: int) -> Any:
        stream = pa.input_stream(str(path), compression=compression)
        stream.read(skip)
        return stream

    @contextmanager
    def refusing() -> Iterator[None]:
        import duckdb

        try:
            yield
        except (duckdb.Error, pa.ArrowInvalid) as error:
            delimited.refuse_malformed(opened(layout.data_offset), layout)
            raise InputError(
                f"The file cannot be read as UTF-8 text ({str(error).splitlines()[0][:200]}). If it has another "
                "encoding, name that, as in --encoding cp1252."
            ) from None

    stream = _Stream(lambda: pyarrow.csv.open_csv(opened(layout.data_offset), **delimited.arrow_options(layout)))
    with refusing():
        relation = connect(spec).from_arrow(stream)
    table = _table(relation, layout.names, rows, "row_number() OVER ()", refusing)
    details = {"notes": layout.notes(encoding), "loader": layout.loader(encoding), "separator": layout.separator}
    return replace(table, name=path.name, identify=lambda: hash_files(path, [path]), **details)  # type: ignore[arg-type]


def from_relation(relation: Any, names: list[str]) -> LargeTable:
    every = ", ".join(f"#{position + 1}" for position in range(len(names)))
    rows, checksum = relation.aggregate(f"count(*), sum(hash({every}))").fetchall()[0]
    table = _table(relation, names, rows, "row_number() OVER ()")
    return replace(
        table,
        identify=lambda: (checksum_hash(table.columns, rows, checksum), None),
        notes=[f"Passed as a table. {CHECKSUM_NOTE}"],
    )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    import duckdb

    try:
        yield
    except (duckdb.InvalidInputException, duckdb.IOException, duckdb.ConversionException) as error:
        raise InputError(f"The data cannot be read: {str(error).splitlines()[0][:300]}") from None


def _table(
    relation: Any, names: list[str], rows: int, position: str, refusing: Callable[[], Any] = _refusing_damage
) -> LargeTable:
    aliases = ", ".join(map(alias, range(len(names))))
    renamed = ", ".join(f"#{at + 1} AS {alias(at)}" for at in range(len(names)))

    def fetch(query: Any) -> pa.Table:
        with refusing():
            return query.to_arrow_table()

    def draw(share: float, seed: int) -> pa.Table:
        numbered = relation.project(f"{renamed}, {position} AS __row")
        return fetch(numbered.filter(f"hash(hash(__row), {seed}) % {_DRAWS} < {share * _DRAWS}").project(aliases))

    frame = nw.from_native(relation.project(renamed))
    return LargeTable(
        "table", unique_names(names), rows, frame, lambda lazy: fetch(lazy.to_native()), draw, lambda: ("", None), []
    )


def hash_files(path: Path, files: list[Path]) -> tuple[str, int]:
    """A file's own SHA-256. For a folder, that of a listing like sha256sum's."""
    digests = []
    for file in files:
        with file.open("rb") as opened:
            digests.append(hashlib.file_digest(opened, "sha256").hexdigest())
    size = sum(file.stat().st_size for file in files)
    if path.is_file():
        return digests[0], size
    listing = "".join(
        f"{digest}  {file.relative_to(path).as_posix()}\n" for digest, file in zip(digests, files, strict=True)
    )
    return hashlib.sha256(listing.encode()).hexdigest(), size
