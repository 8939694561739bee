"""A file's bytes as a table, whatever its format."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from auditor import words
from auditor.errors import InputError
from auditor.files import PARQUET, encoding_of
from auditor.reading import delimited, frames, json_lines, limits, workbook
from auditor.reading.raw import RawTable
from auditor.spec import Spec

GZIP, _ZIP, _XLS = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_content(content: bytes, spec: Spec) -> RawTable:
    return _read(_unpack(content, spec), spec)


def is_text(start: bytes) -> bool:
    return not start.startswith((GZIP, _ZIP, _XLS, PARQUET))


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The file cannot be unpacked ({error}). Download or compress it again.") from None


def _unpack(content: bytes, spec: Spec) -> bytes:
    with unpacking():
        if content.startswith(GZIP):
            unpacked = io.BytesIO()
            with gzip.open(io.BytesIO(content)) as packed:
                while block := packed.read(2**24):
                    unpacked.write(block)
                    limits.check_unpacked(unpacked.tell())
            return unpacked.getvalue()
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
                if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # those mark a workbook
                    return archive.read(_data_member(archive.namelist(), spec.sheet))
    return content


def _data_member(names: list[str], chosen: str | None) -> str:
    files = [
        name
        for name in names
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".") and "__MACOSX" not in name
    ]
    named = [name for name in files if chosen in (name, PurePosixPath(name).name)]
    tables = [name for name in files if name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl"))]
    if len(candidates := named or tables or files) != 1:
        raise InputError(f"The archive holds {words.names(files) or 'no file'}. Choose one table with --sheet.")
    return candidates[0]


def _read(content: bytes, spec: Spec) -> RawTable:
    if content.startswith((_ZIP, _XLS)):
        return workbook.read_workbook(content, spec.sheet, spec.named_columns)
    if content.startswith(PARQUET):
        return frames.read_parquet(content)
    encoding = spec.encoding or encoding_of(content)
    if spec.encoding or encoding not in ("ascii", "utf-8"):
        content = as_utf8(content, encoding)
    if json_lines.looks_like_json(content):
        return json_lines.read_json_lines(content)
    return delimited.read_delimited(content, encoding, spec.named_columns)


def as_utf8(content: bytes, encoding: str, is_whole: bool = True) -> bytes:
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(content, is_whole)
    except LookupError:
        raise InputError(f"--encoding {words.quoted(encoding)} is not known. Try utf-8, cp1250 or shift_jis.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding} text. Name its encoding with --encoding, or save it as UTF-8 CSV, xlsx or "
            "Parquet."
        ) from None
    return text.encode().removeprefix(codecs.BOM_UTF8)
