"""Is a report intact, and is this its data?"""

import io
from collections.abc import Iterable

from auditor.results import Result
from auditor.results.followups import Verified
from auditor.signoff.provenance import installed_versions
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
