"""What does a PDF's sign-off form say, and does its page show the same?"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pypdf import PageObject
from pypdf.generic import BooleanObject, ContentStream, DictionaryObject, NameObject, StreamObject, create_string_object

from auditor import words
from auditor.results.followups import Signer, SignOff, Verified
from auditor.results.form import CHOICES, CONDITIONS, DECISION, signer_fields
from auditor.results.page_seals import annotations, entry, field_name, inherited, is_unseen_signature, lineage
from auditor.signoff.pages import DAMAGE
from auditor.signoff.stored import StoredReport
from auditor.signoff.verify import checked

# The operators that put ink on a page.
_TEXT = {b"Tj", b"TJ", b"'", b'"'}
_PAINT = _TEXT | {b"S", b"s", b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*", b"sh", b"Do", b"INLINE IMAGE"}


class Form:
    """Read from the widgets on the pages, which the seals hold in place."""

    def __init__(self, pdf: Any) -> None:
        self._entries = entry(pdf.root_object, "/AcroForm", {})
        self.widgets: dict[str, list[Any]] = defaultdict(list)
        for page in pdf.pages:
            for each in annotations(page):
                if entry(each, "/Subtype") == "/Widget" and not is_unseen_signature(each):
                    self.widgets[field_name(each)].append(each)

    def listed(self) -> list[Any]:
        """The widgets as a program finds them: from the form's list of fields."""
        return list(_leaves(entry(self._entries, "/Fields", [])))

    def decisions(self) -> set[str]:
        """One at most, unless it was tampered with. Some programs put the value on the button, not on its group."""
        return _states(entry(each, "/V") for button in self.widgets[DECISION] for each in lineage(button))

    def value(self, name: str) -> Any:
        return next((inherited(widget, "/V") for widget in self.widgets[name]), None)

    def text(self, name: str) -> str:
        value = self.value(name)
        if isinstance(value, StreamObject):
            value = create_string_object(value.get_data())
        return "\n".join(str(value or "").splitlines()).strip()

    def shows_its_value(self, name: str) -> bool:
        widgets, listed = self.widgets[name], [each for each in self.listed() if field_name(each) == name]
        if sorted(map(id, widgets)) != sorted(map(id, listed)):
            return False
        if name != DECISION:
            return all(self._shows_its_text(name, widget) for widget in widgets)
        marked = [entry(button, "/AS", "/Off") for button in widgets if _painted(_appearance(button))]
        chosen = [entry(button, "/AS") for button in widgets if _states([entry(button, "/AS")])]
        return marked == chosen and len(chosen) <= 1 and _states(chosen) == self.decisions()

    def _shows_its_text(self, name: str, widget: Any) -> bool:
        appearance = _appearance(widget)
        painted = _painted(appearance)
        if inherited(widget, "/FT") == "/Sig":
            return self.value(name) is not None or not painted
        if appearance is None or (not painted and entry(self._entries, "/NeedAppearances") == BooleanObject(True)):
            return True  # a reader then draws the value itself
        return painted <= _TEXT and _is_drawn_as(self.text(name), _text_of(appearance))


def read_form(report: StoredReport) -> tuple[SignOff | None, list[Verified]]:
    """What was filled in, and its check. Neither, for a report without a form."""
    if report.pdf is None or report.is_version_1:
        return None, []
    try:
        form = Form(report.pdf)
        if DECISION not in form.widgets:
            return None, []
        names = {*form.widgets, *(field_name(each) for each in form.listed() if not is_unseen_signature(each))}
        wrong = sorted(name for name in names if not form.shows_its_value(name))
        sign_off = _sign_off(form, report.result.review.signers, has_clear_decision=DECISION not in wrong)
    except DAMAGE as error:
        return None, [checked("Form", False, "", f"It is damaged ({error}).")]
    filled = sign_off.decision or sign_off.conditions or any(each.name or each.date for each in sign_off.signers)
    return sign_off, [
        checked(
            "Form",
            not wrong,
            "Each field was drawn from its value. Long text can be cut off on the page."
            if filled
            else "It is not filled in.",
            f"The page does not show what the file holds for {words.names(wrong)}.",
        )
    ]


def _sign_off(form: Form, roles: list[str], has_clear_decision: bool) -> SignOff:
    signers = []
    for number, role in enumerate(roles, 1):
        name, date, signature = signer_fields(number)
        signed = form.value(signature) is not None
        signers.append(Signer(role=role, name=form.text(name) or None, date=form.text(date) or None, signed=signed))
    decision = CHOICES.get(min(form.decisions(), default="")) if has_clear_decision else None
    return SignOff(decision=decision, conditions=form.text(CONDITIONS) or None, signers=signers)


def _leaves(fields: Any) -> Iterator[Any]:
    for field in (each.get_object() for each in fields):
        yield from _leaves(kids) if (kids := entry(field, "/Kids")) else [field]


def _states(values: Iterable[Any]) -> set[str]:
    return {str(value).removeprefix("/") for value in values if value} - {"Off"}


def _appearance(widget: Any) -> Any:
    """The drawing that is shown now, of the several that a button has."""
    normal = entry(entry(widget, "/AP", {}), "/N", {})
    return normal if isinstance(normal, StreamObject) else entry(normal, entry(widget, "/AS", "/Off"))


def _painted(appearance: Any) -> set[bytes]:
    return {operator for _, operator in ContentStream(appearance, None).operations} & _PAINT


def _text_of(appearance: Any) -> str:
    page = PageObject()
    page[NameObject("/Contents")] = appearance
    page[NameObject("/Resources")] = entry(appearance, "/Resources", DictionaryObject())
    return "".join(page.extract_text().split())


def _is_drawn_as(value: str, shown: str) -> bool:
    """Line breaks aside. A character that the form's font does not encode may be drawn as any other, or not at all."""
    pattern = "".join(re.escape(each) if each.encode("cp1252", "ignore") else ".?" for each in "".join(value.split()))
    return re.fullmatch(re.sub(r"(\.\?)+", lambda run: f".{{0,{len(run[0]) // 2}}}", pattern), shown) is not None
