"""Are a PDF's pages as they were drawn?"""

from typing import Any

from pypdf.errors import PyPdfError

from auditor import words
from auditor.results.followups import Verified
from auditor.results.page_seals import annotations, drawing, entry, geometry, is_signature, page_seals
from auditor.results.seal import SEAL_KEY, version_1_seal
from auditor.signoff.provenance import digest_of
from auditor.signoff.stored import StoredReport
from auditor.signoff.verify import checked, not_checked

# pypdf reads lazily, so a damaged object raises any of these wherever it is first used.
DAMAGE = (PyPdfError, LookupError, ValueError, TypeError, AttributeError, RecursionError, NotImplementedError)
_PAPER = {"a4": [0, 0, 595, 842], "letter": [0, 0, 612, 792]}


def check_pages(report: StoredReport) -> Verified:
    if report.pdf is None:
        return not_checked("Pages", "A JSON report has none.")
    try:
        pages = list(enumerate(report.pdf.pages, 1))
        seals = seals_now(report)
        wrong = [str(number) for number, page in pages if entry(page, f"/{SEAL_KEY}") != seals[number - 1]]
        if report.is_version_1 and not wrong:
            wrong = [str(number) for number, page in pages if not _is_in_view(page, report.result.review.paper)]
    except DAMAGE as error:
        return checked("Pages", False, "", f"They are damaged ({error}).")
    which = (
        "The pages were"
        if len(wrong) == len(pages)
        else f"{words.agree(len(wrong), 'Page', 'Pages')} {words.listing(wrong, 8)} "
        f"{words.agree(len(wrong), 'was', 'were')}"
    )
    return checked(
        "Pages",
        bool(pages) and not wrong,
        f"All {len(pages)} are as they were drawn from the attached result, and in order.",
        f"{which} not drawn from the attached result, or changed or moved since. Cropping counts, and so does adding "
        "a note, a stamp or a field.",
    )


def seals_now(report: StoredReport) -> list[str]:
    """The result's version chooses the kind, so that taking something out of a PDF cannot weaken its check."""
    pages, digest = report.pdf.pages, digest_of(report.as_stored)
    if report.is_version_1:
        return [version_1_seal(drawing(page), number, len(pages), digest) for number, page in enumerate(pages, 1)]
    return page_seals(pages, report.pdf.root_object, digest)


def _is_in_view(page: Any, paper: str) -> bool:
    """What a version 1 seal leaves out. With no form, such a report is signed in a new field, wherever that is."""
    *boxes, turn, scale = geometry(page)
    whole = all([round(each) for each in box] == _PAPER[paper] for box in boxes) and (turn, scale) == (0, 1)
    return whole and all(entry(each, "/Subtype") == "/Link" or is_signature(each) for each in annotations(page))
