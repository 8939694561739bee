"""The report as a tagged PDF/A-3, with the result attached."""

import contextlib
import io
import logging
import re
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from auditor.errors import MachineError
from auditor.report.pages import font_files
from auditor.results import Result
from auditor.results.seal import ATTACHMENT, SEAL_KEY, page_seal

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in MSYS2, from msys2.org)",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (or: sudo dnf install pango)",
}


def load_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own before it raises
            import weasyprint
    except OSError as error:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO["linux"])
        raise MachineError(
            f"The PDF needs the Pango library, which was not found. Install it with: {command}"
        ) from error
    module: ModuleType = weasyprint
    return module


def report_pdf(html: str, result: Result) -> bytes:
    created = result.provenance.created
    attachment = {
        "string": result.to_json(),
        "name": ATTACHMENT,
        "description": "The audit's result",
        "relationship": "Data",
        "created": created,
        "modified": created,
    }
    return to_pdf(html, attachment, result.digest)


def to_pdf(html: str, attachment: dict[str, Any] | None = None, digest: str = "") -> bytes:
    with _missing_glyphs() as missing:
        pdf = _write(html, attachment, digest)
    if missing:  # an empty box would hide the character, and break PDF/A
        pdf = _write(html.translate({code: f"[U+{code:04X}]" for code in missing}), attachment, digest)
    return pdf


def _write(html: str, attachment: dict[str, Any] | None, digest: str) -> bytes:
    weasyprint = load_weasyprint()
    import pydyf
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OnlyOurFonts(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("font:"):
                return URLFetcherResponse(url, font_files()[int(url.removeprefix("font:"))].read_bytes())
            return super().fetch(url, headers)

    def finish(_: Any, pdf: Any) -> None:
        def resolve(reference: bytes) -> Any:
            return pdf.objects[int(reference.split()[0])]

        contents = [resolve(resolve(page)["Contents"]).stream for page in pdf.page_references]
        drawings = [
            b"\n".join(part if isinstance(part, bytes) else str(part).encode() for part in stream)
            for stream in contents
        ]
        pdf.catalog[SEAL_KEY] = pydyf.Array(pydyf.String(page_seal(drawing, digest)) for drawing in drawings)
        _declare_accessible(resolve(pdf.catalog["Metadata"]))

    document = weasyprint.HTML(string=html, url_fetcher=OnlyOurFonts(allowed_protocols={"data"}, fail_on_errors=True))
    attachments = [weasyprint.Attachment(**attachment)] if attachment else []
    return bytes(document.write_pdf(pdf_variant="pdf/a-3a", attachments=attachments, finisher=finish))


def _declare_accessible(metadata: Any) -> None:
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
    metadata.stream = [metadata.stream[0].replace(b"</rdf:RDF>", declaration.encode() + b"</rdf:RDF>")]


@contextlib.contextmanager
def _missing_glyphs() -> Iterator[set[int]]:
    """The code points that no font here can draw, which WeasyPrint tells only its log."""
    missing: set[int] = set()

    def collect(record: logging.LogRecord) -> bool:
        found = re.findall(r"U\+([0-9A-F]+)", record.getMessage()) if ".notdef" in record.getMessage() else []
        missing.update(int(code, 16) for code in found)
        return not found

    logger = logging.getLogger("weasyprint")
    logger.addFilter(collect)
    try:
        yield missing
    finally:
        logger.removeFilter(collect)
