"""Writing laid-out pages as a tagged PDF/A-3, with the result attached."""

from typing import Any

from auditor.report.pango import load_weasyprint
from auditor.results import Result
from auditor.results.seal import ATTACHMENT, SEAL_KEY, page_seal

VARIANT = {"pdf_variant": "pdf/a-3a", "pdf_tags": True}


def unsealed(document: Any) -> bytes:
    return bytes(document.write_pdf(finisher=lambda _, pdf: _declare_accessible(pdf), **VARIANT))


def sealed(document: Any, result: Result) -> bytes:
    import pydyf

    def finish(_: Any, pdf: Any) -> None:
        for number, page in enumerate((_resolve(pdf, each) for each in pdf.page_references), start=1):
            uncompressed = pydyf.Stream(_resolve(pdf, page["Contents"]).stream).data
            drawing = uncompressed.partition(b"\nstream\n")[2].removesuffix(b"\nendstream")
            page[SEAL_KEY] = pydyf.String(page_seal(drawing, number, len(document.pages), result.digest))
        _declare_accessible(pdf)

    attachment = load_weasyprint().Attachment(
        string=result.to_json(),
        name=ATTACHMENT,
        description="The audit's result",
        relationship="Data",
        created=result.provenance.created,
        modified=result.provenance.created,
    )
    return bytes(document.write_pdf(attachments=[attachment], finisher=finish, **VARIANT))


def _resolve(pdf: Any, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]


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
    metadata = _resolve(pdf, pdf.catalog["Metadata"])
    metadata.stream = [metadata.stream[0].replace(b"</rdf:RDF>", declaration.encode() + b"</rdf:RDF>")]
