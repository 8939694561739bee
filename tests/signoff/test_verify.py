import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText

import auditor
from auditor.signoff.provenance import digest_of
from tests.signoff.forging import mismatches, resealed
from tests.signoff.signing import sign
from tests.tables import scored

OPTIONS = ("--target", "y", "--score", "p", "--group", "g")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name, seed in (("a", 0), ("b", 1)):
        scored(seed=seed).to_csv(folder / f"{name}.csv", index=False)
        auditor.audit(folder / f"{name}.csv", "y", score="p", groups="g", out=folder, format="pdf,json")
    return folder


@pytest.fixture(autouse=True)
def copied(reports):
    shutil.copytree(reports, ".", dirs_exist_ok=True)


def edited(change):
    writer = PdfWriter(clone_from="a-audit.pdf")
    change(writer)
    writer.write("edited.pdf")
    return "edited.pdf"


@pytest.mark.parametrize("report", ["a-audit.pdf", "a-audit.json"])
def test_an_untouched_report_verifies(run, report):
    done = run("verify", report, "a.csv", "--rerun")
    assert (done.returncode, "MISMATCH" in done.stdout) == (0, False)
    assert "only a digital signature" in done.stdout


def test_saving_the_pdf_again_changes_nothing():
    assert mismatches(edited(lambda _: None)) == []


def test_one_changed_cell(run):
    Path("a.csv").write_text(Path("a.csv").read_text().replace(",0\n", ",1\n", 1))
    assert (run("verify", "a-audit.pdf", "a.csv").returncode, mismatches("a-audit.pdf", "a.csv")) == (1, ["Data"])


def forged(reseal):
    stored = json.loads(Path("a-audit.json").read_text())
    stored["operating_point"]["tp"] += 1
    return json.dumps(stored | {"digest": digest_of(stored)} if reseal else stored).encode()


@pytest.mark.parametrize(("reseal", "expected"), [(False, ["Result", "Pages"]), (True, ["Pages"])])
def test_one_changed_figure_in_the_attachment(run, reseal, expected):
    def replace(writer):
        next(iter(writer.attachment_list)).content = forged(reseal)

    assert (run("verify", edited(replace)).returncode, mismatches("edited.pdf")) == (1, expected)


def test_a_careful_forgery_shows_only_on_a_rerun():
    Path("forged.json").write_bytes(forged(reseal=True))
    assert (mismatches("forged.json", "a.csv"), mismatches("forged.json", "a.csv", True)) == ([], ["Figures"])


def swap(writer):
    writer.remove_page(2)
    writer.insert_page(PdfReader("b-audit.pdf").pages[2], 2)


def redraw(writer):
    contents = writer.pages[0].get_contents()
    contents.set_data(contents.get_data() + b"\n1 1 1 rg 0 0 600 300 re f")
    writer.pages[0].replace_contents(contents)


@pytest.mark.parametrize(
    "change",
    [
        swap,
        redraw,
        lambda writer: writer.remove_page(3),
        lambda writer: writer.add_annotation(0, FreeText(text="PASS", rect=(50, 600, 300, 700))),
    ],
)
def test_changed_pages(run, change):
    assert (run("verify", edited(change)).returncode, mismatches("edited.pdf")) == (1, ["Pages"])


def test_a_signed_report_verifies_and_is_never_overwritten(run):
    sign(Path("a-audit.pdf"))
    signed = Path("a-audit.pdf").read_bytes()
    done = run("verify", "a-audit.pdf", "a.csv")
    assert (done.returncode, "is intact" in done.stdout) == (0, True)
    assert run("audit", "a.csv", *OPTIONS).returncode == 2
    with pytest.raises(auditor.InputError, match="signature"):
        auditor.load("a-audit.json").save("a-audit.pdf")
    assert Path("a-audit.pdf").read_bytes() == signed


def test_either_file_loads_and_redraws_the_same_report():
    from_pdf, from_json = auditor.load("a-audit.pdf"), auditor.load("a-audit.json")
    assert from_pdf == from_json
    assert from_pdf.save("again.pdf").read_bytes() == Path("a-audit.pdf").read_bytes()
    assert from_pdf.save("again.json").read_bytes() == Path("a-audit.json").read_bytes()


def test_a_rerun_is_identical_byte_for_byte():
    for folder, jobs in (("first", "1"), ("second", "2")):
        command = [
            sys.executable,
            "-m",
            "auditor",
            "audit",
            Path("a.csv").resolve(),
            *OPTIONS,
            "--out",
            folder,
            "--jobs",
            jobs,
        ]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"SOURCE_DATE_EPOCH": "1700000000"})
    for name in ("a-audit.pdf", "a-audit.html", "a-audit.json"):
        assert Path("first", name).read_bytes() == Path("second", name).read_bytes()
    stored = Path("first/a-audit.json").read_text()
    assert (str(Path.cwd()) in stored, "2023-11-14T22:13:20Z" in stored) == (False, True)


def test_an_edited_report_is_not_loaded():
    Path("forged.json").write_bytes(forged(reseal=False))
    with pytest.raises(auditor.InputError, match="was changed"):
        auditor.load("forged.json")
    assert mismatches("forged.json") == ["Result"]


def outcomes(verification):
    return [(check.subject, check.outcome) for check in verification.checks if check.subject in ("Data", "Figures")]


@pytest.mark.parametrize(
    "options",
    [
        {"target": "y", "save_scores": "scores.csv"},
        {"target": "y", "weight": "w"},
        {"target": "y", "count": "w"},
        {"threshold": 0.3},
    ],
)
def test_a_rerun_by_the_same_release_leaves_nothing_out(options):
    scored(600).assign(w=lambda t: 1 + t.index % 3).to_csv("c.csv", index=False)
    report = auditor.audit("c.csv", score="p", groups="g", **options).save("c.json")
    assert outcomes(auditor.verify(report, "c.csv", rerun=True)) == [("Data", "ok"), ("Figures", "ok")]
    forgery = resealed(report, lambda stored: stored["selection"]["rate"].update(low=0.01))
    assert mismatches(forgery, "c.csv", True) == ["Figures"]


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["findings"][0].update(title="All is well."),
        lambda stored: stored["findings"].reverse(),
        lambda stored: stored["findings"].append(stored["findings"][-1]),
        lambda stored: stored["economics"]["expected_cost"].update(value=1.0),
    ],
)
def test_the_same_release_is_held_to_everything(change):
    assert mismatches(resealed("a-audit.json", change), "a.csv", True) == ["Figures"]


def test_another_release_of_this_format_is_held_to_its_figures_but_not_its_wording():
    def reword(stored):
        stored["provenance"]["versions"]["auditor"] = "another"
        stored["findings"][0]["title"] = "Other words."

    assert mismatches(resealed("a-audit.json", reword), "a.csv", True) == []
    forgery = resealed("resealed.json", lambda stored: stored["economics"]["expected_cost"].update(value=1.0))
    assert mismatches(forgery, "a.csv", True) == ["Figures"]


def test_a_checksum_binds_only_the_same_version_of_its_engine():
    table, other = (duckdb.from_df(scored(300, seed)) for seed in (0, 1))
    report = auditor.check(table, "y").save("table.json")
    assert auditor.load(report).provenance.versions["duckdb"] == duckdb.__version__
    assert mismatches(report, other) == ["Data"]

    def as_another_version(stored):
        stored["provenance"]["versions"]["duckdb"], stored["data"]["sha256"] = "0.0", "0" * 64

    older = resealed(report, as_another_version)
    assert outcomes(auditor.verify(older, table, rerun=True)) == [("Data", "not checked"), ("Figures", "ok")]
    assert mismatches(older, other, True) == ["Figures"]
    assert mismatches(resealed("a-audit.json", as_another_version), "a.csv") == ["Data"]


@pytest.mark.parametrize(
    ("content", "message"), [('{"schema_version": 3}', "Upgrade auditor"), ("a,b", "not an audit report")]
)
def test_what_cannot_be_opened_says_why(run, content, message):
    Path("other.json").write_text(content)
    done = run("verify", "other.json")
    assert (done.returncode, message in done.stderr) == (2, True)
