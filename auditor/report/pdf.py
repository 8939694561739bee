"""The report as a tagged PDF/A-3, with the result attached."""

import contextlib
import io
import logging
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from markupsafe import Markup

from auditor.errors import MachineError
from auditor.report.pages import font_files, report_html
from auditor.results import Result
from auditor.results.seal import ATTACHMENT, SEAL_KEY, page_seal

_VARIANT = {"pdf_variant": "pdf/a-3a", "pdf_tags": True}
_NEARLY_EMPTY = 0.36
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


def report_pdf(result: Result, charts: dict[str, Markup]) -> bytes:
    # Page 1 must stand alone, and only laying it out shows whether it fits.
    for squeeze in range(3):
        document = lay_out(report_html(result, charts, for_print=True, squeeze=squeeze))
        if "summary-end" in document.pages[0].anchors:
            break
    before_last = document.pages[next(at for at, page in enumerate(document.pages) if "signoff" in page.anchors) - 1]
    if (end := before_last.anchors.get("body-end")) and end[1] < _NEARLY_EMPTY * before_last.height:
        document = lay_out(report_html(result, charts, for_print=True, squeeze=squeeze, loose_end=True))
    return _archived(document, result)


def plain_pdf(html: str) -> bytes:
    return bytes(lay_out(html).write_pdf(finisher=lambda _, pdf: _declare_accessible(pdf), **_VARIANT))


def lay_out(html: str) -> Any:
    """A WeasyPrint document. A character that no font here has is spelled out: an empty box would break PDF/A."""
    weasyprint = load_weasyprint()
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OnlyOurFonts(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("font:"):
                return URLFetcherResponse(url, font_files()[int(url.removeprefix("font:"))].read_bytes())
            return super().fetch(url, headers)

    fetcher = OnlyOurFonts(allowed_protocols={"data"}, fail_on_errors=True)
    return weasyprint.HTML(string=_drawable(html), url_fetcher=fetcher).render(**_VARIANT)


def _archived(document: Any, result: Result) -> bytes:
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
    return bytes(document.write_pdf(attachments=[attachment], finisher=finish, **_VARIANT))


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


def _drawable(html: str) -> str:
    """Draws the unusual characters alone first, to learn which of them no font can."""
    unusual = sorted({character for character in html if character > "\u017f"} - set("–—“”’…−≤€"))
    if not unusual:
        return html
    trial = load_weasyprint().HTML(string=" ".join(unusual)).render()
    with _unlogged():
        trial.write_pdf()
    return html.translate({code: f"[U+{code:04X}]" for font in trial.fonts.values() for code in font.missing})


@contextlib.contextmanager
def _unlogged() -> Iterator[None]:
    logger, nothing = logging.getLogger("weasyprint"), logging.Filter("nothing")
    logger.addFilter(nothing)
    try:
        yield
    finally:
        logger.removeFilter(nothing)
