"""Laying the report out on pages."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from auditor.report.archive import VARIANT, sealed, unsealed
from auditor.report.pages import font_files, report_html
from auditor.report.pango import load_weasyprint
from auditor.results import Result

_NEARLY_EMPTY = 0.36


def report_pdf(result: Result, charts: dict[str, Markup]) -> bytes:
    # Page 1 must stand alone, and only laying it out shows whether it fits.
    for squeeze in range(3):
        document = lay_out(report_html(result, charts, for_print=True, squeeze=squeeze))
        if "summary-end" in document.pages[0].anchors:
            break
    before_last = document.pages[next(at for at, page in enumerate(document.pages) if "signoff" in page.anchors) - 1]
    if (end := before_last.anchors.get("body-end")) and end[1] < _NEARLY_EMPTY * before_last.height:
        document = lay_out(report_html(result, charts, for_print=True, squeeze=squeeze, loose_end=True))
    return sealed(document, result)


def plain_pdf(html: str) -> bytes:
    return unsealed(lay_out(html))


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
    return weasyprint.HTML(string=_drawable(html), url_fetcher=fetcher).render(**VARIANT)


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
