"""SAS, SPSS and Stata files, with their value labels. What they declare as missing is missing."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from auditor import words
from auditor.errors import InputError
from auditor.files import read_file
from auditor.reading import frames, limits
from auditor.reading.categories import text_key
from auditor.reading.column import is_not_told
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.signatures import Format

# Each format's name, and its reader in pyreadstat.
READERS: dict[Format, tuple[str, str]] = {
    "stata": ("Stata", "read_dta"),
    "spss": ("SPSS", "read_sav"),
    "portable": ("SPSS portable", "read_por"),
    "sas": ("SAS", "read_sas7bdat"),
    "transport": ("SAS transport", "read_xport"),
}
_TRANSPORT_RECORD = 80  # bytes
_STATA_MONTHS = {"%tm": 1, "%tq": 3, "%th": 6}  # in each period, which count from 1960


def read_statistical(content: bytes, kind: Format, encoding: str | None, path: Path | None) -> RawTable:
    name, reader = READERS[kind]
    if kind == "transport" and len(content) % _TRANSPORT_RECORD:
        raise InputError("The SAS transport file cannot be read: it was cut short. Copy it again.")
    options = {"encoding": encoding} if encoding and kind != "portable" else {}
    limits.check_width(_read(name, reader, content, **options, metadataonly=True)[1].number_columns)
    frame, described = _read(name, reader, content, **options)
    for column, written in described.original_variable_types.items():
        if kind == "stata" and frame[column].dtype.kind in "fi" and (months := _STATA_MONTHS.get(str(written)[:3])):
            frame[column] = (
                np.datetime64("1960-01") + (frame[column].to_numpy(float) * months).astype("m8[M]")
            ).astype("M8[s]")
    labels = {column: described.value_labels.get(name, {}) for column, name in described.variable_to_label.items()}
    notes = []
    if kind in ("sas", "transport") and (catalog := _catalog(path)):
        stored = read_file(catalog)
        formats = _read("SAS catalog", "read_sas7bcat", stored, **options)[1].value_labels
        by_name = {_format_name(name): found for name, found in formats.items()}
        labels = {column: by_name.get(_format_name(name), {}) for column, name in described.variable_to_label.items()}
        notes = [f"Its labels are those of {catalog.name} (SHA-256 {hashlib.sha256(stored).hexdigest()[:12]})."]
    columns = [
        _labelled(raw, labels.get(stored_name, {}))
        for raw, stored_name in zip(frames.read_frame(frame).columns, frame.columns, strict=True)
    ]
    labelled = [raw.name for raw in columns if raw.stored is not None]
    shown = f", with the value labels of {words.names(labelled, 3)}" if labelled else ""
    return RawTable(columns, [f"Read as {name} data{shown}. Its declared missing values are missing.", *notes])


def _read(name: str, reader: str, content: bytes, **options: Any) -> Any:
    import pyreadstat

    try:
        return getattr(pyreadstat, reader)(io.BytesIO(content), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        cause = "its text is in another encoding" if isinstance(error, UnicodeError) else error
        raise InputError(f"The {name} file cannot be read ({cause}). Save it again, or check --encoding.") from None


def _catalog(path: Path | None) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_name(f"{stem}.sas7bcat") for stem in (path.name.partition(".")[0], "formats")) if path else ()
    return next((file for file in beside if file.is_file()), None)


def _format_name(name: str) -> str:
    """Without the width that may follow it, as in SEXF8."""
    return name.rstrip("0123456789.").upper()


def _labelled(raw: RawColumn, labels: dict[Any, str]) -> RawColumn:
    """Labels name categories where most values have one. On a scale they only mark the codes for "no answer"."""
    if not labels:
        return raw
    by_code = {_code(value): label.strip() for value, label in labels.items()}
    codes = list(map(_code, raw.values.to_pylist()))
    found = [by_code.get(code, "") for code in codes]
    no_answer = np.array([is_not_told(text_key(label)) for label in found], bool)
    if 2 * sum(bool(label) for label, gap in zip(found, no_answer, strict=True) if not gap) <= (~no_answer).sum():
        return replace(raw.without(no_answer), marks={label.lower(): code for code, label in by_code.items()})
    texts = [label or code for label, code in zip(found, codes, strict=True)]
    return replace(raw, values=pa.array(texts, pa.string()), stored=pa.array(codes, pa.string()))


def _code(value: str | float) -> str:
    return value.strip() if isinstance(value, str) else words.exact(value)
