"""Laying the report out on pages."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from auditor.report import layout
from auditor.report.archive import VARIANT, sealed, unsealed
from auditor.report.house_style import HouseStyle
from auditor.report.pages import first_page_html, font_files, report_html
from auditor.report.pango import load_weasyprint
from auditor.results import Result

_USUAL_PAGES, _MOST_PAGES = 10, 12  # of the body
_PAGES_AROUND = 3  # page 1, the checklist, the sign-off, and what page breaks waste
_PAGE_HEIGHTS = {"a4": 737, "letter": 687}  # within the margins, in points
_SIGNED_LINE = 20


def report_pdf(result: Result, charts: dict[str, Markup], style: HouseStyle | None = None) -> bytes:
    """Page 1 must stand alone and the body must be short. Only laying them out shows whether they do."""
    page_height = _PAGE_HEIGHTS[result.review.paper]
    squeeze, room = 0, (_USUAL_PAGES - _PAGES_AROUND) * page_height - _SIGNED_LINE * len(layout.to_sign(result))
    if layout.first_page_lines(result) > layout.SAFE_LINES:  # trying one page is quicker than trying all
        while squeeze < 2 and _overflows(lay_out(first_page_html(result, True, style, squeeze))):
            squeeze += 1
    while True:
        document = lay_out(report_html(result, charts, True, style, squeeze, room))
        excess = _page_of(document, "body-end") - _page_of(document, "summary") + 1 - _MOST_PAGES
        if squeeze < 2 and _overflows(document):
            squeeze += 1
        elif excess > 0 and room > 0:
            room -= (excess + 1) * page_height
        else:
            return sealed(document, result)


def _overflows(document: Any) -> bool:
    return _page_of(document, "summary-end") > _page_of(document, "summary")


def _page_of(document: Any, anchor: str) -> int:
    return next(at for at, page in enumerate(document.pages) if anchor in page.anchors)


def plain_pdf(html: str) -> bytes:
    return unsealed(lay_out(html))


def lay_out(html: str) -> Any:
    """A WeasyPrint document. A character that no font here has is spelled out: an empty box would break PDF/A."""
    weasyprint = load_weasyprint()
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OnlyOurFonts(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("font:"):
                return URLFetcherResponse(url, font_files()[url.removeprefix("font:")].read_bytes())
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
