"""A page's seal: a hash of all that decides what it shows, but for what is filled in. Part of the format.

It is taken over pypdf's objects, not the file's bytes, so saving the file again does not change it.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from pypdf.generic import BooleanObject, IndirectObject, NameObject, NullObject, StreamObject, TextStringObject

DIGITS = 5  # significant ones: some programs keep numbers in single precision

_ENCODING = ("/Length", "/Filter", "/DecodeParms", "/DL")
_PAGE = ("/Resources", "/Group", "/AA", "/PresSteps")
_CATALOG = ("/OCProperties", "/OpenAction", "/AA", "/Collection", "/OutputIntents")
_ANNOTATION = ("/Subtype", "/Rect", "/OC", "/A", "/AA", "/Dest")
_LOOK = {"/Tx": (), "/Sig": (), "/Btn": ("/MK",)}  # by kind of field
_LINK_LOOK = ("/AP", "/BS", "/Border", "/C")
_LOCKS = 64 | 128 | 512  # an annotation's flags that signing may set
_READ_ONLY = 1  # and a field's


def page_seals(pages: Sequence[Any], catalog: Any, result_digest: str) -> list[str]:
    """Each ties a page to its place in the report of one result."""
    fingerprint = Fingerprints()
    names = entry(catalog, "/Names", {})
    document = [
        [catalog.get(key) for key in _CATALOG],
        names.get("/JavaScript"),
        entry(entry(names, "/EmbeddedFiles", {}), "/Names", [])[::2],
        entry(catalog, "/AcroForm", {}).get("/XFA"),
    ]
    seals = []
    for number, page in enumerate(pages, 1):
        shown = [drawing(page).strip(), geometry(page), [page.get(key) for key in _PAGE]]
        marks = sorted(fingerprint(_fixed(each)) for each in annotations(page) if not is_unseen_signature(each))
        seals.append(fingerprint([result_digest, number, len(pages), document, shown, marks]))
    return seals


class Fingerprints:
    """Hashes an object of one PDF with all that it refers to, however they are numbered, ordered or compressed."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def __call__(self, item: Any) -> str:
        if not isinstance(item, IndirectObject):
            return hashlib.sha256(self._spelled(item)).hexdigest()
        if item.idnum not in self._known:
            self._known[item.idnum] = "a cycle"
            self._known[item.idnum] = self(item.get_object())
        return self._known[item.idnum]

    def _spelled(self, item: Any) -> bytes:
        match item:
            case StreamObject():
                entries = {key: value for key, value in item.items() if key not in _ENCODING}
                return f"stream {self(entries)}".encode() + item.get_data()
            case dict():
                return " ".join(["dict", *(self(key) + self(item.get(key)) for key in sorted(item))]).encode()
            case list():
                return " ".join(["list", *map(self, item)]).encode()
            case None | NullObject():
                return b"null"
            case BooleanObject():
                return b"true" if item.value else b"false"
            case int() | float():
                return f"number {float(item) + 0.0:.{DIGITS}g}".encode()  # adding 0 makes -0 plain
            case NameObject():
                return f"name {item}".encode()
            case TextStringObject():
                return b"string " + item.original_bytes
            case _:
                return b"string " + (item.encode() if isinstance(item, str) else bytes(item))


def entry(dictionary: Any, key: str, default: Any = None) -> Any:
    """pypdf's own `get` does not follow a reference."""
    value = dictionary[key] if key in dictionary else None  # noqa: SIM401
    return default if value is None or isinstance(value, NullObject) else value


def inherited(widget: Any, key: str, default: Any = None) -> Any:
    return next((value for each in lineage(widget) if (value := entry(each, key)) is not None), default)


def lineage(widget: Any) -> list[Any]:
    """A widget, and the fields above it."""
    parent = entry(widget, "/Parent")
    return [widget] if parent is None else [widget, *lineage(parent)]


def field_name(widget: Any) -> str:
    return ".".join(str(each["/T"]) for each in reversed(lineage(widget)) if "/T" in each)


def annotations(page: Any) -> list[Any]:
    return [each.get_object() for each in entry(page, "/Annots", [])]


def drawing(page: Any) -> bytes:
    contents = entry(page, "/Contents", [])
    return b"\n".join(each.get_object().get_data() for each in (contents if isinstance(contents, list) else [contents]))


def geometry(page: Any) -> list[Any]:
    """The paper's box and those cut from it, then the turn and the scale. What is left out has its default."""
    boxes = [entry(page, f"/{box}Box", page["/MediaBox"]) for box in ("Media", "Crop", "Bleed", "Trim", "Art")]
    return [*boxes, entry(page, "/Rotate", 0), entry(page, "/UserUnit", 1)]


def is_signature(annotation: Any) -> bool:
    return bool(entry(annotation, "/Subtype") == "/Widget" and inherited(annotation, "/FT") == "/Sig")


def is_unseen_signature(annotation: Any) -> bool:
    """Signing tools add one where no field is chosen, and for a time stamp."""
    left, bottom, right, top = entry(annotation, "/Rect", [0] * 4)
    acts = any(key in each for each in lineage(annotation) for key in ("/A", "/AA"))
    return is_signature(annotation) and (left, bottom) == (right, top) and not acts


def _fixed(annotation: Any) -> list[Any]:
    """What filling in leaves alone. A field may be drawn anew, but only inside its rectangle."""
    kind = inherited(annotation, "/FT")
    keys = _ANNOTATION + _LOOK.get(kind, _LINK_LOOK)
    return [
        [annotation.get(key) for key in keys],
        entry(annotation, "/F", 0) & ~_LOCKS,
        [kind, field_name(annotation), inherited(annotation, "/Ff", 0) & ~_READ_ONLY],
        [inherited(annotation, key) for key in ("/AA", "/Opt")],
        sorted(annotation["/AP"]["/N"]) if kind == "/Btn" else None,  # the choice that a button stands for
    ]
