"""The sign-off form: filled in, signed and tampered with."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import PdfTimeStamper
from pyhanko.sign.timestamps import DummyTimeStamper
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, RectangleObject, StreamObject
from pypdf.generic import TextStringObject as Text

import auditor
from auditor.report import archive, pdf
from auditor.results.page_seals import annotations, drawing, field_name
from auditor.results.seal import version_1_seal
from tests.signoff.forging import mismatches
from tests.signoff.signing import fill, sign, signer
from tests.tables import scored

ROLES = ["Owner", "Dr. (risk) <b>", "Owner"]
CONDITIONS = "Audit again in June (“b”).\nCap at €5."
VERSION_1 = Path(__file__).parent / "version_1" / "data-only.pdf"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    Image.radial_gradient("L").resize((20, 20)).convert("RGBA").save(folder / "logo.png")
    blank = auditor.check(scored(300), "y", signers=ROLES, logo=folder / "logo.png").save(folder / "blank.pdf")
    filled = shutil.copy(blank, folder / "filled.pdf")
    fill(filled, decision="/ApproveWithConditions", conditions=CONDITIONS, signer_1_name="Zoë", signer_1_date="5 May")
    sign(shutil.copy(filled, folder / "signed.pdf"))
    return folder


@pytest.fixture(autouse=True)
def copied(reports):
    shutil.copytree(reports, ".", dirs_exist_ok=True)


def edited(source, change, incremental=False):
    writer = PdfWriter(source, incremental=True) if incremental else PdfWriter(clone_from=source)
    change(writer)
    writer.write("edited.pdf")
    return "edited.pdf"


def put(dictionary, **entries):
    dictionary.update({NameObject(f"/{key}"): value for key, value in entries.items()})
    return dictionary


def widgets(writer, name):
    return [each for page in writer.pages for each in annotations(page) if field_name(each) == name]


def picture(writer, content):
    stream = put(StreamObject(), Subtype=NameObject("/Form"), BBox=RectangleObject((0, 0, 9, 9)))
    stream.set_data(content)
    return writer._add_object(stream)


def details(path, subject):
    return [(check.outcome, check.detail) for check in auditor.verify(path).checks if check.subject == subject]


def test_the_fields_have_their_documented_names_and_tooltips():
    fields = PdfReader("blank.pdf").get_fields()
    parts = [f"signer_{number}_{part}" for number in (1, 2, 3) for part in ("name", "date", "signature")]
    assert list(fields) == ["decision", "conditions", *parts]
    assert fields["signer_2_signature"]["/TU"] == "Signature: Dr. (risk) <b>"
    verification = auditor.verify("blank.pdf")
    assert (verification.ok, verification.sign_off.decision) == (True, None)


def test_filled_in_and_signed_twice(run):
    fill("signed.pdf", signer_3_name="Łukasz", signer_3_date="6 May")
    sign("signed.pdf", "signer_3_signature")
    done = run("verify", "signed.pdf")
    assert (done.returncode, done.stdout.count("is intact"), "Who holds each key" in done.stdout) == (0, 2, True)
    assert all(text in done.stdout for text in ("Approve with conditions", "Cap at €5.", "Łukasz, 6 May"))
    form = auditor.verify("signed.pdf").sign_off
    assert (form.decision, form.conditions) == ("Approve with conditions", CONDITIONS)
    signers = [(each.role, each.name, each.date, each.signed) for each in form.signers]
    assert signers == [
        ("Owner", "Zoë", "5 May", True),
        (ROLES[1], None, None, False),
        ("Owner", "Łukasz", "6 May", True),
    ]


@pytest.mark.parametrize(
    ("values", "what"),
    [({"decision": "/Approve"}, "decision"), ({"conditions": ""}, "conditions"), ({"signer_1_name": "Other"}, "name")],
)
def test_a_change_after_signing(run, values, what):
    fill("signed.pdf", **values)
    done = run("verify", "signed.pdf")
    assert (done.returncode, "does not verify" in done.stdout) == (1, True)
    assert f"after it was made: the {what}." in " ".join(done.stdout.split())


def test_a_name_filled_in_after_its_signature_is_not_covered():
    sign("signed.pdf", "signer_2_signature")
    fill("signed.pdf", signer_2_name="Late")
    assert [(outcome, "not cover the name" in detail) for outcome, detail in details("signed.pdf", "Signature")] == [
        ("ok", False),
        ("ok", True),
    ]


def test_a_signature_that_is_broken_or_removed():
    assert set(mismatches(edited("signed.pdf", lambda _: None))) == {"Signature"}
    cleared = edited("signed.pdf", lambda writer: widgets(writer, "signer_1_signature")[0].pop("/V"), incremental=True)
    assert mismatches(cleared) == ["Form", "Signature"]
    Path("signed.pdf").write_bytes(Path("signed.pdf").read_bytes().replace(b"%PDF-1.7", b"%PDF-1.6", 1))
    assert mismatches("signed.pdf") == ["Signature"]


def test_without_pyhanko(monkeypatch):
    monkeypatch.setattr("auditor.signoff.signatures.find_spec", lambda _: None)
    [(outcome, detail)] = details("signed.pdf", "Signature")
    assert (outcome, "pip install pyhanko" in detail) == ("not checked", True)
    fill("signed.pdf", decision="/Reject")
    assert mismatches("signed.pdf") == ["Signature"]


def test_an_invisible_signature_and_a_time_stamp_may_be_added_but_no_box():
    sign("signed.pdf", "Extra")
    with Path("signed.pdf").open("rb+") as file:
        authority = DummyTimeStamper(signer().signing_cert, signer().signing_key)
        PdfTimeStamper(authority).timestamp_pdf(IncrementalPdfFileWriter(file), "sha256", in_place=True)
    assert ([outcome for outcome, _ in details("signed.pdf", "Signature")], mismatches("signed.pdf")) == (
        ["ok"] * 3,
        [],
    )
    sign("filled.pdf", "Extra", box=(50, 600, 500, 700))
    assert mismatches("filled.pdf") == ["Pages"]


def swap_fonts(writer):
    fonts = writer.pages[0]["/Resources"]["/Font"]
    first, second, *_ = fonts
    fonts[first], fonts[second] = fonts.raw_get(second), fonts.raw_get(first)


def swap_logo(writer):
    images = writer.pages[0]["/Resources"]["/XObject"]
    images[next(name for name in images if images[name]["/Subtype"] == "/Image")] = picture(writer, b"")


def relabel(writer):
    """Marks the box beside “Reject” for a decision with conditions."""
    _, chosen, other = widgets(writer, "decision")
    put(other, AP=chosen["/AP"], AS=chosen["/AS"])
    put(chosen, AS=NameObject("/Off"))


CROPS = [
    lambda writer: put(writer.pages[0], CropBox=RectangleObject((0, 0, 595, 500))),
    lambda writer: put(writer.pages[0], MediaBox=RectangleObject((0, 0, 595, 500))),
    lambda writer: put(writer.root_object["/Pages"], CropBox=RectangleObject((0, 0, 595, 500))),
    lambda writer: put(writer.pages[0], Rotate=NumberObject(180)),
    lambda writer: put(writer.pages[0], UserUnit=NumberObject(9)),
]


@pytest.mark.parametrize(
    "change",
    [
        *CROPS,
        swap_fonts,
        swap_logo,
        lambda writer: put(widgets(writer, "conditions")[0], Rect=RectangleObject((50, 400, 550, 800))),
        lambda writer: put(widgets(writer, "signer_2_signature")[0], Rect=RectangleObject((50, 400, 550, 800))),
        lambda writer: put(widgets(writer, "conditions")[0], F=NumberObject(2)),
        lambda writer: put(writer.root_object, OCProperties=DictionaryObject()),
        lambda writer: put(writer.root_object, OpenAction=put(DictionaryObject(), S=NameObject("/JavaScript"))),
        relabel,
        lambda writer: writer.add_attachment("other.json", b"{}"),
        lambda writer: writer.pages[0].pop("/AuditorSeal"),
    ],
)
def test_any_other_change_to_a_page(change):
    assert mismatches(edited("filled.pdf", change)) == ["Pages"]


def test_the_weaker_seal_of_version_1_does_not_do_for_a_new_report():
    def downgrade(writer):
        digest = auditor.load("blank.pdf").digest
        for number, page in enumerate(writer.pages, 1):
            put(page, AuditorSeal=Text(version_1_seal(drawing(page), number, len(writer.pages), digest)))

    assert mismatches(edited("blank.pdf", downgrade)) == ["Pages"]


INK = b"0 0 9 9 re f"


@pytest.mark.parametrize(
    "change",
    [
        lambda writer: put(widgets(writer, "decision")[0], AS=NameObject("/Approve")),
        lambda writer: put(widgets(writer, "decision")[0]["/Parent"], V=NameObject("/Reject")),
        lambda writer: put(widgets(writer, "decision")[0]["/AP"]["/N"], Off=picture(writer, INK)),
        lambda writer: put(widgets(writer, "decision")[1]["/AP"]["/N"], ApproveWithConditions=picture(writer, b"")),
        lambda writer: put(widgets(writer, "conditions")[0], V=Text("None.")),
        lambda writer: put(widgets(writer, "conditions")[0]["/AP"], N=picture(writer, b"")),
        lambda writer: put(widgets(writer, "signer_2_name")[0]["/AP"], N=picture(writer, INK)),
        lambda writer: put(widgets(writer, "signer_2_signature")[0]["/AP"], N=picture(writer, INK)),
        lambda writer: put(writer.root_object["/AcroForm"], Fields=ArrayObject()),
    ],
)
def test_a_field_that_shows_what_it_does_not_hold(change):
    assert mismatches(edited("filled.pdf", change)) == ["Form"]


def test_filled_in_and_saved_by_another_library():
    pymupdf = pytest.importorskip("pymupdf")
    with pymupdf.open("blank.pdf") as document:
        for page in document:
            for widget in page.widgets():
                if widget.field_name == "conditions" or (widget.field_name, widget.on_state()) == (
                    "decision",
                    "Reject",
                ):
                    widget.field_value = widget.on_state() or "Not for 北京."
                    widget.update()
        document.save("other.pdf", garbage=4, deflate=True)
    verification = auditor.verify("other.pdf")
    form = verification.sign_off
    assert (verification.ok, form.decision, form.conditions) == (True, "Reject", "Not for 北京.")


@pytest.mark.parametrize("incremental", [False, True])
def test_a_filled_report_is_never_overwritten(incremental):
    path = edited(
        "blank.pdf", lambda writer: writer.update_page_form_field_values(None, {"conditions": "x"}), incremental
    )
    assert mismatches(path) == []
    with pytest.raises(auditor.InputError, match="filled in"):
        auditor.load("blank.pdf").save(path)


def test_a_document_without_the_form_gets_no_fields():
    document = pdf.lay_out('<html lang="en"><title>Public</title><a href="https://example.org">No form</a>')
    Path("public.pdf").write_bytes(archive.sealed(document, auditor.load("blank.pdf")))
    verification = auditor.verify("public.pdf")
    assert (verification.ok, verification.sign_off, PdfReader("public.pdf").get_fields()) == (True, None, None)


def test_a_part_of_the_form_is_refused():
    document = pdf.lay_out('<html lang="en"><title>Part</title><a href="field:conditions">Only this</a>')
    with pytest.raises(auditor.InputError, match="decision/Approve"):
        archive.sealed(document, auditor.load("blank.pdf"))


def test_version_1_is_signed_in_new_fields():
    shutil.copy(VERSION_1, "old.pdf")
    sign("old.pdf", "Reviewer", box=(380, 100, 540, 140))
    sign("old.pdf", "Owner", box=(380, 150, 540, 190))
    assert ([outcome for outcome, _ in details("old.pdf", "Signature")], mismatches("old.pdf")) == (["ok", "ok"], [])


@pytest.mark.parametrize("change", CROPS)
def test_a_cropped_page_of_version_1(change):
    assert mismatches(edited(VERSION_1, change)) == ["Pages"]
