"""Files that are read block by block: which they are, and their hashes."""

import codecs
import csv
import hashlib
import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from auditor.errors import InputError
from auditor.files import encoding_of, is_parquet, read_file
from auditor.reading import delimited, formats, frames, json_lines, limits
from auditor.reading.engines.engine import Engine
from auditor.reading.raw import RawTable
from auditor.reading.signatures import format_of
from auditor.spec import Spec

_TABLE_LOGS = {"a Delta": "**/_delta_log", "an Iceberg": "**/metadata/*.metadata.json", "a Hudi": "**/.hoodie"}
_MEASURED_BYTES = 2**18  # the start of a text file, from which its number of rows is estimated


def open_large(path: Path, spec: Spec) -> Engine | None:
    """None for a file that is simply read into memory."""
    if path.is_dir():
        return _parquet(path, spec)
    if not path.is_file():
        return None
    start = read_file(path, _MEASURED_BYTES)
    if format_of(start) == "parquet":  # it can be tiny on disk and huge in memory
        return _parquet(path, spec) if limits.is_large(*frames.parquet_shape(path)) else None
    return _text(path, start, spec)


def identify(path: Path) -> tuple[str, int]:
    """A file's own SHA-256 and size. For a folder, the SHA-256 is of a listing like sha256sum's."""
    if not path.is_dir():
        read_file(path, 0)  # for its messages
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest(), path.stat().st_size
    parts = {file.relative_to(path).as_posix(): identify(file) for file in _parquet_files(path)}
    listing = "".join(f"{digest}  {name}\n" for name, (digest, _) in parts.items())
    return hashlib.sha256(listing.encode()).hexdigest(), sum(size for _, size in parts.values())


def _parquet(path: Path, spec: Spec) -> Engine:
    from auditor.reading.engines.on_duckdb import from_parquet

    formats.refuse_columns(spec)
    return from_parquet(path, _parquet_files(path) if path.is_dir() else [path], spec.cores)


def _parquet_files(folder: Path) -> list[Path]:
    for kind, log in _TABLE_LOGS.items():
        if any(folder.glob(log)):
            raise InputError(
                f"{folder} is {kind} table, whose Parquet files can hold deleted rows. Load it with Spark, Polars or "
                "DuckDB and pass that to auditor.audit, or export it as plain Parquet."
            )
    found = [
        f for f in folder.rglob("*") if not any(part.startswith((".", "_")) for part in f.relative_to(folder).parts)
    ]
    files = sorted(filter(is_parquet, found))
    if not files:
        raise InputError(f"{folder} is a folder with no Parquet file in it. Name a data file.")
    return files


def _text(path: Path, start: bytes, spec: Spec) -> Engine | None:
    compression, size = "gzip" if format_of(start) == "gzip" else None, float(path.stat().st_size)
    if compression:
        unpacker, packed = zlib.decompressobj(wbits=31), len(start)
        with formats.unpacking():
            start = unpacker.decompress(start, _MEASURED_BYTES)
        size *= len(start) / (packed - len(unpacker.unconsumed_tail))
    if not limits.is_large(size / 2, 1) or format_of(start) != "text":
        return None

    def unpacked() -> Any:
        return pa.input_stream(str(path), compression=compression)

    with formats.unpacking():
        head = unpacked().read(delimited.HEAD_BYTES)
    encoding = spec.encoding or _encoding([head])
    head = formats.as_utf8(head, encoding, is_whole=False)
    if json_lines.looks_like_json(head):
        return None
    layout = delimited.find_layout(head, spec.named_columns, spec.columns)
    measured = head[:_MEASURED_BYTES].decode(errors="ignore")
    with delimited.long_cells():
        records = sum(1 for _ in csv.reader(io.StringIO(measured, newline=""), delimiter=layout.separator))
    rows = round(size * records / len(measured.encode(encoding, "replace")))
    if not limits.is_large(rows, len(layout.names)) and size <= limits.MOST_TEXT_BYTES:
        return None
    if encoding == "ascii" and not spec.encoding:  # so far
        with formats.unpacking():
            encoding = _encoding(_blocks(unpacked()))

    def data_rows() -> Any:
        stream, is_utf8 = unpacked(), codecs.lookup(encoding).name in ("ascii", "utf-8")
        stream = stream if is_utf8 else pa.transcoding_input_stream(stream, encoding, "utf-8")
        skipped = stream.read(layout.data_offset)
        stream.read(len(codecs.BOM_UTF8) * skipped.startswith(codecs.BOM_UTF8))
        return stream

    from auditor.reading.engines.on_duckdb import OnText

    text = delimited.TextRows(layout, data_rows)
    blank = RawTable([], layout.notes(encoding), layout.loader(encoding), layout.separator, text.locate)
    return OnText(layout.names, rows, blank, spec.cores, text)


def _blocks(stream: Any) -> Iterator[bytes]:
    while block := stream.read(delimited.HEAD_BYTES):
        yield block


def _encoding(blocks: Iterable[bytes]) -> str:
    """Going by the first block that can tell, without a letter that its ends may have cut in two."""
    telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"a")
    return encoding_of(telling.lstrip(bytes(range(0x80, 0xC0))).rstrip(bytes(range(0x80, 0x100))) or telling)
