"""What a run must leave alone, and what it must not leave behind."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import narwhals as nw
import openpyxl
import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText

import auditor
from auditor.reading.engines.on_duckdb import from_relation
from tests.tables import scored

AUDIT = ("audit", "scores.csv", "--target", "y", "--score", "p", "--threshold", "0.2")
COMMAND = [sys.executable, "-m", "auditor", *AUDIT]


@pytest.fixture(autouse=True)
def data():
    scored(600).to_csv("scores.csv", index=False)


def parts(*names):
    Path("parts").mkdir()
    for name in names:
        scored(600).to_parquet(Path("parts", name))
    return "parts"


def test_every_part_is_read_whatever_its_name():
    folder = parts("a.parquet", "000001_0", "c.PARQUET")
    Path(folder, "README").write_text("Three parts.")
    assert auditor.check(folder, "y").data.rows == 1_800


@pytest.mark.parametrize(
    ("log", "kind"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/a", "Hudi")]
)
def test_a_table_with_a_log_is_not_read_as_its_files(log, kind):
    path = Path(parts("a.parquet"), log)
    path.parent.mkdir()
    path.touch()
    with pytest.raises(auditor.InputError, match=kind):
        auditor.check("parts", "y")


def test_a_hidden_sheet_is_read_only_by_name():
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, 40), (book.create_sheet("old"), 900)):
        for row in [("y", "x"), *((at % 2, at % 7) for at in range(rows))]:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save("book.xlsx")
    assert [auditor.check("book.xlsx", "y", sheet=sheet).data.rows for sheet in (None, "old")] == [40, 900]


@pytest.mark.parametrize("name", ["audit.toml", "parts/000001_0", "pipe", "kept.csv"])
def test_saved_scores_replace_nothing_that_matters(name):
    folder = parts("000001_0")
    Path("audit.toml").write_text('target = "y"')
    os.mkfifo("pipe")
    Path("kept.csv").touch(0o444)
    before = Path(name).stat()
    with pytest.raises(auditor.InputError, match="overwrit"):
        auditor.audit(folder, score="p", config="audit.toml", save_scores=name)
    assert Path(name).stat().st_ino == before.st_ino


@pytest.mark.parametrize("incremental", [True, False])
def test_a_report_is_replaced_until_somebody_writes_on_it(incremental):
    result = auditor.check("scores.csv", "y")
    result.save("a.pdf")
    result.save("a.pdf")
    writer = PdfWriter("a.pdf", incremental=incremental)
    writer.add_annotation(0, FreeText(text="Approved", rect=(50, 50, 200, 80)))
    writer.write("a.pdf")
    with pytest.raises(auditor.InputError, match="filled in"):
        result.save("a.pdf")


def test_a_scenario_leaves_a_file_with_its_header_alone(run):
    assert run("scenario", "readmission", "--strategy", "plain", "--format", "json").returncode == 0
    own = "".join(Path("readmission.csv").read_text().splitlines(keepends=True)[:50])
    Path("readmission.csv").write_text(own)
    assert (run("scenario", "readmission").returncode, Path("readmission.csv").read_text()) == (2, own)


def test_a_reader_that_has_gone_changes_no_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "--format", "json"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_pdf_leaves_no_temporary_file():
    Path("temp").mkdir()
    subprocess.run([*COMMAND, "--quiet"], env=os.environ | {"TMPDIR": str(Path("temp").resolve())}, check=True)
    assert list(Path("temp").iterdir()) == []


def test_temporary_files_are_private_and_go_when_the_run_is_stopped():
    Path("temp").mkdir()
    waiting = [*COMMAND[:4], "-", *AUDIT[2:]]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": "temp"}) as process:
        # More than a pipe holds, so this returns once it reads. Stopped in an import, Python may end by the signal.
        process.stdin.write(b"1,0\n" * 100_000)
        process.stdin.flush()
        made = list(Path("temp").glob("auditor-*"))
        assert made[0].stat().st_mode & 0o077 == 0
        process.send_signal(signal.SIGTERM)
        process.stdin.close()  # a signal between two reads is handled only when the next returns
        assert process.wait(60) == 130
    assert list(Path("temp").iterdir()) == []


def test_an_interrupted_query_is_an_interrupt():
    engine, _ = from_relation(duckdb.sql("FROM range(9)"), ["a"], 1)
    # DuckDB sometimes notices a signal only when its query ends, so this one does end.
    slow = nw.from_native(duckdb.sql("SELECT sum(hash(range)) FROM range(2000000000)"))
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        engine.collect(slow)
