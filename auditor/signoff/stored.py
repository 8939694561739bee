"""Reading a result back from a PDF or JSON report."""

import io
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from auditor.errors import InputError
from auditor.files import decode, read_file
from auditor.results import Result
from auditor.results.seal import ATTACHMENT, SEAL_KEY
from auditor.signoff.migration import migrated
from auditor.signoff.provenance import digest_of

NEWEST_VERSION = 2


class DamagedReport(InputError):
    """The file was a report, but its result can no longer be read."""


@dataclass(frozen=True)
class StoredReport:
    result: Result
    as_stored: dict[str, Any]
    pdf: Any  # a pypdf reader, or None for JSON
    content: bytes  # the whole file

    @property
    def is_intact(self) -> bool:
        return digest_of(self.as_stored) == self.result.digest

    @property
    def is_version_1(self) -> bool:
        """As written, not as migrated: a version 1 result that was drawn again has today's seals."""
        return bool(self.as_stored["schema_version"] == 1)


def read_intact(path: str | os.PathLike[str]) -> Result:
    """For every use but `verify`: drawn again, an edited result would look like an audit's own."""
    stored = read_report(path)
    if not stored.is_intact:
        raise InputError(
            f"{path} was changed after the audit wrote it, so its figures cannot be trusted. Use the original."
        )
    return stored.result


def read_report(path: str | os.PathLike[str]) -> StoredReport:
    return parse_report(read_file(path), Path(path).name)


def parse_report(content: bytes, name: str) -> StoredReport:
    pdf, text = _attachment(content, name) if content.startswith(b"%PDF") else (None, content)
    try:
        stored = json.loads(decode(text))
    except ValueError:
        if pdf:
            raise DamagedReport(f"The result attached to {name} is not valid JSON.") from None
        stored = None
    if not isinstance(stored, dict) or not isinstance(version := stored.get("schema_version"), int):
        raise InputError(f"{name} is not an audit report. Give the PDF or the JSON file that an audit wrote.")
    if version > NEWEST_VERSION:
        raise InputError(
            f"{name} has format version {version}, and this auditor reads up to {NEWEST_VERSION}. Upgrade auditor to "
            "open it."
        )
    try:
        return StoredReport(Result.model_validate(migrated(stored)), stored, pdf, content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise DamagedReport(
                f"{name} has a key that this auditor does not know ({place}). If a newer one wrote it, upgrade auditor."
            ) from None
        raise DamagedReport(f"The result in {name} is damaged at {place}: {first['msg']}.") from None


def _attachment(content: bytes, name: str) -> tuple[Any, bytes]:
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        pdf = PdfReader(io.BytesIO(content))
        attached = list(pdf.attachments.get(ATTACHMENT, []))
    except (PyPdfError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise DamagedReport(f"{name} is a damaged PDF ({error}).") from None
    if not attached:
        sealed = any(f"/{SEAL_KEY}" in page for page in pdf.pages)
        raise (DamagedReport if sealed else InputError)(
            f"{name} has no audit result attached. Printing to PDF or merging removes it: use the original file."
        )
    if len(set(attached)) > 1:
        raise DamagedReport(f"{name} has several different results attached.")
    return pdf, attached[0]
