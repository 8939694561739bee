"""Is a report intact, and is this its data?"""

import io
from collections.abc import Iterable
from typing import Any

from auditor import words
from auditor.results import Result
from auditor.results.followups import Verified
from auditor.results.seal import SEAL_KEY, page_seal
from auditor.signoff.provenance import digest_of, installed_versions
from auditor.signoff.stored import StoredReport

_CHECKSUM = "the engine's own checksum"  # how a report of any version says that its hash rests on one


def checked(subject: str, holds: bool, if_so: str, if_not: str) -> Verified:
    return Verified(subject=subject, outcome="ok" if holds else "mismatch", detail=if_so if holds else if_not)


def not_checked(subject: str, why: str) -> Verified:
    return Verified(subject=subject, outcome="not checked", detail=why)


def check_result(report: StoredReport) -> Verified:
    return checked(
        "Result", report.is_intact, "Its content matches its own SHA-256.", "It was changed after the audit wrote it."
    )


def check_pages(report: StoredReport) -> Verified:
    if report.pdf is None:
        return not_checked("Pages", "A JSON report has none.")
    pages, digest = report.pdf.pages, digest_of(report.as_stored)
    wrong = [str(number) for number, page in enumerate(pages, 1) if not _is_sealed(page, number, len(pages), digest)]
    if wrong or not pages:
        which = (
            "The pages were"
            if len(wrong) == len(pages)
            else (
                f"{words.agree(len(wrong), 'Page', 'Pages')} {words.listing(wrong, 8)} "
                f"{words.agree(len(wrong), 'was', 'were')}"
            )
        )
        return checked("Pages", False, "", f"{which} not drawn from the attached result, or changed or moved since.")
    covered = [str(number) for number, page in enumerate(pages, 1) if any(map(_could_cover, page.annotations or []))]
    return checked(
        "Pages",
        not covered,
        f"All {len(pages)} are as they were drawn from the attached result, and in order.",
        f"Notes or stamps were added, which could hide what is printed: page {words.listing(covered, 8)}.",
    )


def _is_sealed(page: Any, number: int, pages: int, digest: str) -> bool:
    contents = page.get_contents()
    return contents is not None and page.get(f"/{SEAL_KEY}") == page_seal(contents.get_data(), number, pages, digest)


def _could_cover(annotation: Any) -> bool:
    entries = annotation.get_object()
    field = entries.get("/Parent", entries).get_object()
    return entries.get("/Subtype") != "/Link" and "/Sig" not in (entries.get("/FT"), field.get("/FT"))


def check_data(result: Result, hashes: Iterable[str], engine: str) -> Verified:
    """`engine` is the package that would take this table's checksum."""
    stated, candidates = result.data.sha256, iter(hashes)
    sha256 = next(candidates)
    matches = sha256 == stated or stated in candidates
    then, now = result.provenance.versions.get(engine), installed_versions().get(engine)
    if not matches and then != now and any(_CHECKSUM in str(note) for note in result.data.reading):
        made_with = f"was made with {then}" if then else "does not say which version it was made with"
        return not_checked(
            "Data",
            f"Its checksum differs, but {engine} does not promise the same one in another version. This is {now}, "
            f"and the report {made_with}.",
        )
    return checked(
        "Data",
        matches,
        f"Its SHA-256 is the one in the report ({stated[:12]}).",
        f"Its SHA-256 is {sha256[:12]}, but the report is of {stated[:12]} ({result.data.name}). Saving a file again "
        "can change that too.",
    )


def check_redrawn(report: StoredReport, redrawn: bytes) -> Verified:
    from pypdf import PdfReader

    filed, fresh = (
        ["".join(page.extract_text().split()) for page in pdf.pages]
        for pdf in (report.pdf, PdfReader(io.BytesIO(redrawn)))
    )
    return checked(
        "Text",
        filed == fresh,
        "Drawing the attached result again gives the same text on every page.",
        "Drawing the attached result again gives other text. If the report has non-Latin letters, other fonts could "
        "explain it.",
    )


def describe_signature(report: StoredReport) -> Verified:
    fields = report.pdf.get_fields() or {} if report.pdf else {}
    if any(field.get("/FT") == "/Sig" and field.get("/V") for field in fields.values()):
        return not_checked(
            "Signature", "The PDF carries one. Check it in a PDF reader or with `pyhanko sign validate`."
        )
    return not_checked(
        "Signature", "There is none. Anyone can remake a hash; only a digital signature shows who vouches for a file."
    )
