"""A file's bytes as a table, whatever its format."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from auditor import words
from auditor.errors import InputError
from auditor.files import encoding_of
from auditor.reading import delimited, frames, json_lines, limits, statistical, workbook
from auditor.reading.raw import RawTable
from auditor.reading.signatures import format_of
from auditor.spec import Spec

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl", ".feather", ".dta", ".sav", ".sas7bdat", ".xpt")


def read_content(content: bytes, spec: Spec, path: Path | None) -> RawTable:
    content = _unpack(content, spec)
    kind = format_of(content)
    if kind in ("zip", "xls"):
        return workbook.read_workbook(content, spec.sheet, spec.named_columns, spec.columns)
    if kind == "gzip":
        raise InputError("The file is packed twice. Unpack it once first.")
    if kind != "text":
        refuse_columns(spec)
        if kind in statistical.READERS:
            return statistical.read_statistical(content, kind, spec.encoding, path)
        return frames.read_parquet(content) if kind == "parquet" else frames.read_feather(content)
    encoding = spec.encoding or encoding_of(content)
    if spec.encoding or encoding not in ("ascii", "utf-8"):
        content = as_utf8(content, encoding)
    if json_lines.looks_like_json(content):
        refuse_columns(spec)
        return json_lines.read_json_lines(content)
    return delimited.read_delimited(content, encoding, spec.named_columns, spec.columns)


def refuse_columns(spec: Spec) -> None:
    if spec.columns:
        raise InputError("--columns is for text or a workbook with no header. This table names its own columns.")


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The file cannot be unpacked ({error}). Download or compress it again.") from None


def _unpack(content: bytes, spec: Spec) -> bytes:
    with unpacking():
        if (kind := format_of(content)) == "gzip":
            with gzip.open(io.BytesIO(content)) as packed:  # measured first, so that a refusal holds none of it
                while packed.read(2**24):
                    limits.check_unpacked(packed.tell())
            return gzip.decompress(content)
        if kind == "zip":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
                if member := data_member(archive, spec.sheet):
                    return archive.read(member)
    return content


def data_member(archive: zipfile.ZipFile, chosen: str | None) -> str | None:
    """None for a workbook."""
    names = archive.namelist()
    if any(name.startswith(("word/", "ppt/", "Index/")) for name in names):
        raise InputError("The file is a Word, PowerPoint or Numbers document. Export the table as CSV.")
    if {"[Content_Types].xml", "mimetype"} & set(names):
        return None
    files = [
        name
        for name in names
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".") and "__MACOSX" not in name
    ]
    named = [name for name in files if chosen in (name, PurePosixPath(name).name)]
    tables = [name for name in files if name.lower().endswith(_TABLES)]
    if len(candidates := named or tables or files) != 1:
        raise InputError(f"The archive holds {words.names(files) or 'no file'}. Choose one table with --sheet.")
    return candidates[0]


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
