"""Writing laid-out pages as a tagged PDF/A-3, with the result attached."""

import io
import zlib
from typing import Any

import pydyf
from pypdf.generic import IndirectObject, read_object

from auditor.report.form import add_form, resolve
from auditor.report.pango import load_weasyprint
from auditor.results import Result
from auditor.results.page_seals import DIGITS, page_seals
from auditor.results.seal import ATTACHMENT, SEAL_KEY

VARIANT = {"pdf_variant": "pdf/a-3a", "pdf_tags": True}


def unsealed(document: Any) -> bytes:
    return bytes(document.write_pdf(finisher=lambda _, pdf: _declare_accessible(pdf), **VARIANT))


def sealed(document: Any, result: Result) -> bytes:
    """With form fields wherever the document has places for them."""

    def finish(_: Any, pdf: Any) -> None:
        add_form(pdf, result.review.signers)
        _seal(pdf, result.digest)
        _declare_accessible(pdf)
        _compress_quickly(pdf)

    attachment = load_weasyprint().Attachment(
        string=result.to_json(),
        name=ATTACHMENT,
        description="The audit's result",
        relationship="Data",
        created=result.provenance.created,
        modified=result.provenance.created,
    )
    return bytes(document.write_pdf(attachments=[attachment], finisher=finish, **VARIANT))


def _compress_quickly(pdf: Any) -> None:
    """pydyf compresses at the highest level, which takes seconds for a large attachment."""
    for each in pdf.objects:
        if isinstance(each, pydyf.Stream) and each.compress and each.extra.get("Type") == "/EmbeddedFile":
            each.stream, each.compress = [zlib.compress(b"".join(each.stream), 3)], False
            each.extra["Filter"] = "/FlateDecode"


def _seal(pdf: Any, digest: str) -> None:
    _round_numbers(pdf.objects)
    reader = _Reader(pdf)
    pages = [IndirectObject(resolve(pdf, each).number, 0, reader).get_object() for each in pdf.page_references]
    seals = page_seals(pages, reader.parse(pdf.catalog), digest)
    for reference, seal in zip(pdf.page_references, seals, strict=True):
        resolve(pdf, reference)[SEAL_KEY] = pydyf.String(seal)


def _round_numbers(container: Any) -> None:
    """To the digits that a seal covers, so that a program which saves them less exactly tips none over."""
    for key, item in container.items() if isinstance(container, dict) else enumerate(container):
        if isinstance(item, float):
            container[key] = float(f"{item:.{DIGITS}g}")
        elif isinstance(inner := getattr(item, "extra", item), dict | list):  # a stream's entries are its `extra`
            _round_numbers(inner)


class _Reader:
    """Shows a PDF that is not yet written as pypdf will read it, so that one function makes and checks the seals."""

    strict = True

    def __init__(self, pdf: Any) -> None:
        self._objects = pdf.objects
        self._parsed: dict[int, Any] = {}

    def get_object(self, reference: IndirectObject) -> Any:
        if reference.idnum not in self._parsed:
            self._parsed[reference.idnum] = self.parse(self._objects[reference.idnum])
        return self._parsed[reference.idnum]

    def parse(self, item: Any) -> Any:
        uncompressed = pydyf.Stream(item.stream, item.extra) if isinstance(item, pydyf.Stream) else item
        return read_object(io.BytesIO(uncompressed.data + b"\nendobj"), self)  # type: ignore[arg-type]


def _declare_accessible(pdf: Any) -> None:
    """WeasyPrint names one standard a file. This adds PDF/UA-1, with the schema that PDF/A needs to allow it."""
    schema = "".join(
        f'xmlns:pdfa{part.title()}="http://www.aiim.org/pdfa/ns/{part}#" ' for part in ("schema", "property")
    )
    declaration = f"""
<rdf:Description rdf:about="" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"/>
<rdf:Description rdf:about="" {schema}xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name><pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property></rdf:li></rdf:Bag></pdfaExtension:schemas></rdf:Description>"""
    metadata = resolve(pdf, pdf.catalog["Metadata"])
    metadata.stream = [metadata.stream[0].replace(b"</rdf:RDF>", declaration.encode() + b"</rdf:RDF>")]
