"""Is each signature intact, and was it given to the report and the decision as they now stand?"""

import hashlib
import io
import re
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from auditor import words
from auditor.errors import InputError
from auditor.results.followups import Verified
from auditor.results.form import CONDITIONS, DECISION, signer_fields
from auditor.results.page_seals import Fingerprints, field_name, inherited
from auditor.signoff.form import Form
from auditor.signoff.pages import DAMAGE, seals_now
from auditor.signoff.stored import StoredReport, parse_report
from auditor.signoff.verify import checked, not_checked

_BYTE_RANGE = re.compile(rb"/ByteRange\s*\[\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s*\]")  # never compressed
_BROKEN = "is broken: the bytes that were signed have changed. Saving the file anew does that too."


def check_signatures(report: StoredReport) -> list[Verified]:
    try:
        found = list(_checks(report)) if report.pdf else []
    except DAMAGE as error:
        return [_mismatch(f"The form's fields are damaged ({error}).")]
    if not found:
        why = "There is none. Anyone can remake a hash; only a digital signature shows who vouches for a file."
        return [not_checked("Signature", why)]
    why = "Who holds each key. Anyone can make a certificate in any name: check it in a PDF reader that you trust."
    return [*found, not_checked("Identity", why)]


def _checks(report: StoredReport) -> Iterator[Verified]:
    ranges = set()
    for field in Form(report.pdf).listed():
        if inherited(field, "/FT") == "/Sig" and (signature := inherited(field, "/V")) is not None:
            ranges.add(byte_range := tuple(signature["/ByteRange"]))
            yield _check(report, field_name(field), byte_range)
    if {tuple(map(int, each)) for each in _BYTE_RANGE.findall(report.content)} - ranges:
        yield _mismatch("The file was signed, and that signature has since been removed or replaced.")


def _check(report: StoredReport, name: str, byte_range: tuple[int, ...]) -> Verified:
    roles = {signer_fields(number): role for number, role in enumerate(report.result.review.signers, 1)}
    own = next((fields for fields in roles if fields[-1] == name), None)
    label = f"The one for {words.quoted(roles[own])}" if own else f"The one in the field {words.quoted(name)}"
    unchecked = None if find_spec("pyhanko") else "needs pyHanko to be checked: pip install pyhanko"
    try:
        if not unchecked and not _is_intact(report.content, name, byte_range):
            return _mismatch(f"{label} {_BROKEN}")
    except NotImplementedError as error:
        unchecked = f"is of a kind that pyHanko cannot check ({error})"
    try:
        signed = parse_report(report.content[: sum(byte_range[2:])], "The signed file")
    except InputError:
        return _mismatch(f"{label} {_BROKEN}")
    then, now = Form(signed.pdf), Form(report.pdf)
    has_form, covered = DECISION in now.widgets, {DECISION: "the decision", CONDITIONS: "the conditions"}
    later = []
    if own:
        covered[name] = "the signature's picture"
        for field, what in zip(own, ("the name", "the date"), strict=False):
            if then.text(field):
                covered[field] = what
            elif now.text(field):
                later.append(what)
    changed = [what for field, what in covered.items() if _state(then, field) != _state(now, field)]
    if seals_now(signed) != seals_now(report):
        changed.append("the pages")
    if changed:
        return _mismatch(f"{label} does not cover what was changed after it was made: {words.listing(changed)}.")
    if unchecked:
        return not_checked("Signature", f"{label} {unchecked}.")
    scope = "the pages, the decision and the conditions" if has_form else "the pages"
    note = f" It does not cover {words.listing(later)}, filled in later." if later else ""
    return checked("Signature", True, f"{label} is intact, and covers {scope} as they now stand.{note}", "")


def _state(form: Form, name: str) -> Any:
    """What a field holds, and how it is drawn."""
    widgets = form.widgets.get(name, [])
    looks = Fingerprints()(
        [[each.get("/AP"), each.get("/AS"), each.get("/MK"), inherited(each, "/DA")] for each in widgets]
    )
    is_text = any(inherited(each, "/FT") == "/Tx" for each in widgets)
    return looks, form.decisions() if name == DECISION else form.text(name) if is_text else None


def _is_intact(content: bytes, name: str, byte_range: tuple[int, ...]) -> bool:
    """Arithmetic only. No certificate is looked up or trusted, so nothing uses the network."""
    with warnings.catch_warnings(action="ignore"):  # of what pyHanko imports, which no user can mend
        from pyhanko.pdf_utils.misc import PdfError
        from pyhanko.pdf_utils.reader import PdfFileReader
        from pyhanko.sign.fields import enumerate_sig_fields
        from pyhanko.sign.validation import EmbeddedPdfSignature, SignatureCoverageLevel
        from pyhanko.sign.validation.generic_cms import validate_sig_integrity

    try:
        reader = PdfFileReader(io.BytesIO(content), strict=False)
        [(_, _, field)] = enumerate_sig_fields(reader, filled_status=True, with_name=name)
        if (kind := field.get_object()["/V"].get("/SubFilter")) in ("/adbe.pkcs7.sha1", "/adbe.x509.rsa_sha1"):
            raise NotImplementedError(kind)
        signature = EmbeddedPdfSignature(reader, field, name)
        digest, signed = signature.compute_digest(), signature.signed_data["encap_content_info"]
        if is_time_stamp := signature.sig_object_type == "/DocTimeStamp":  # it signs a record that holds the digest
            if signed["content"].parsed["message_imprint"]["hashed_message"].native != digest:
                return False
            digest = hashlib.new(signature.md_algorithm, bytes(signed["content"])).digest()
        return (
            tuple(signature.byte_range) == byte_range
            and signature.evaluate_signature_coverage() >= SignatureCoverageLevel.ENTIRE_REVISION
            and all(
                validate_sig_integrity(
                    signature.signer_info, signature.signer_cert, "tst_info" if is_time_stamp else "data", digest
                )
            )
        )
    except (PdfError, ValueError, KeyError):
        return False


def _mismatch(detail: str) -> Verified:
    return checked("Signature", False, "", detail)
