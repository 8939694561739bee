"""Files that are read block by block: which they are, and their hashes."""

import codecs
import csv
import hashlib
import io
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from auditor.errors import InputError
from auditor.files import encoding_of, is_parquet, read_file
from auditor.reading import delimited, formats, frames, json_lines, limits
from auditor.reading.engines.engine import Engine
from auditor.reading.raw import RawTable
from auditor.reading.signatures import format_of
from auditor.runtime import scratch_folder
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


def _unpacked(path: Path, start: bytes, sheet: str | None) -> tuple[Callable[[], Any], float]:
    """What opens a file's content, and about how long that is."""
    kind, size = format_of(start), path.stat().st_size
    if kind == "zip":
        with zipfile.ZipFile(path) as archive:
            if member := formats.data_member(archive, sheet):
                return lambda: pa.input_stream(zipfile.ZipFile(path).open(member)), archive.getinfo(member).file_size
    if kind != "gzip":
        return lambda: pa.input_stream(str(path), compression=None), size
    unpacker = zlib.decompressobj(wbits=31)
    ratio = len(unpacker.decompress(start, _MEASURED_BYTES)) / (len(start) - len(unpacker.unconsumed_tail))
    return lambda: pa.input_stream(str(path), compression="gzip"), size * ratio


def _text(path: Path, start: bytes, spec: Spec) -> Engine | None:
    with formats.unpacking():
        unpacked, size = _unpacked(path, start, spec.sheet)
        if not limits.is_large(size / 2, 1):
            return None
        head = unpacked().read(delimited.HEAD_BYTES)
    if format_of(head) != "text":
        return None
    encoding = spec.encoding or _encoding([head])
    head = formats.as_utf8(head, encoding, is_whole=False)
    if json_lines.looks_like_json(head):
        lines = size * head.count(b"\n") / len(head)
        if json_lines.is_array(head) or not (limits.is_large(lines, 1) or size > limits.MOST_TEXT_BYTES):
            return None
        formats.refuse_columns(spec)
        return _json_lines(json_lines.Records(_as_utf8(unpacked, encoding, spec)[0]), spec.cores)
    layout = delimited.find_layout(head, spec.named_columns, spec.columns)
    measured = head[:_MEASURED_BYTES].decode(errors="ignore")
    with delimited.long_cells():
        records = sum(1 for _ in csv.reader(io.StringIO(measured, newline=""), delimiter=layout.separator))
    rows = round(size * records / len(measured.encode(encoding, "replace")))
    if not limits.is_large(rows, len(layout.names)) and size <= limits.MOST_TEXT_BYTES:
        return None
    as_utf8, encoding = _as_utf8(unpacked, encoding, spec)

    def data_rows() -> Any:
        stream = as_utf8()
        skipped = stream.read(layout.data_offset)
        stream.read(len(codecs.BOM_UTF8) * skipped.startswith(codecs.BOM_UTF8))
        return stream

    from auditor.reading.engines.on_text import OnText

    text = delimited.TextRows(layout, data_rows)
    blank = RawTable([], layout.notes(encoding), layout.separator, text.locate)
    return OnText(layout.names, rows, blank, spec.cores, text)


def _as_utf8(unpacked: Callable[[], Any], encoding: str, spec: Spec) -> tuple[Callable[[], Any], str]:
    """With the encoding of the whole, of which `encoding` is that of the start."""
    if encoding == "ascii" and not spec.encoding:
        with formats.unpacking():
            encoding = _encoding(_blocks(unpacked()))
    if codecs.lookup(encoding).name in ("ascii", "utf-8"):
        return unpacked, encoding
    return lambda: pa.transcoding_input_stream(unpacked(), encoding, "utf-8"), encoding


def _json_lines(records: json_lines.Records, cores: int) -> Engine:
    """Parsing is slow, so it is done once, into temporary Parquet files."""
    import pyarrow.parquet

    from auditor.reading.engines.on_duckdb import from_parquet

    folder, parts = tempfile.TemporaryDirectory(dir=scratch_folder().name), list[Path]()
    with formats.unpacking():
        for block in records.blocks():
            parts.append(Path(folder.name, f"{len(parts)}.parquet"))
            pyarrow.parquet.write_table(block, parts[-1])
    engine = replace(from_parquet(Path(folder.name), parts, cores), columns=records.names, blank=records.blank)
    weakref.finalize(engine, folder.cleanup)
    return engine


def _blocks(stream: Any) -> Iterator[bytes]:
    while block := stream.read(delimited.HEAD_BYTES):
        yield block


def _encoding(blocks: Iterable[bytes]) -> str:
    """Going by the first block that can tell, without a letter that its ends may have cut in two."""
    telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"a")
    return encoding_of(telling.lstrip(bytes(range(0x80, 0xC0))).rstrip(bytes(range(0x80, 0x100))) or telling)
