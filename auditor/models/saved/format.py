"""The saved model's file: a zip archive of `model.json` and the estimator's numbers."""

import io
import json
import zipfile
from typing import Literal

from auditor import words
from auditor.errors import InputError
from auditor.models.encode import Slot
from auditor.reading import limits
from auditor.results.basics import Record

FORMAT_VERSION = 1
_MANIFEST = "model.json"
Estimator = Literal["xgboost", "forest", "boosting", "logistic"]


class Feature(Record):
    """How it was written in the audited table. That settles what a new table leaves open."""

    name: str
    kind: Literal["number", "date", "text"]
    decimal: Literal[".", ","] | None = None
    unsigned_percent: bool = False
    dayfirst: bool | None = None
    latest_year: int | None = None


class Manifest(Record):
    format: Literal["auditor model"] = "auditor model"
    format_version: Literal[1] = 1
    target: str
    positive_values: list[str]
    threshold: float
    learner: Estimator
    strategy: str
    missing: list[str]
    features: list[Feature]
    slots: list[Slot]


def pack(manifest: Manifest, parts: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in {_MANIFEST: manifest.model_dump_json(indent=1).encode(), **parts}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no date, so that it repeats
    return file.getvalue()


def is_saved_model(content: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(content)) and _MANIFEST in zipfile.ZipFile(io.BytesIO(content)).namelist()


def unpack(content: bytes, name: str) -> tuple[Manifest, dict[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        parts = {member: archive.read(member) for member in archive.namelist()}
    stated = parts.pop(_MANIFEST)
    if (version := json.loads(stated).get("format_version", 0)) > FORMAT_VERSION:
        raise InputError(f"{words.quoted(name)} has format version {version}, from a later release. Upgrade auditor.")
    return Manifest.model_validate_json(stated), parts
