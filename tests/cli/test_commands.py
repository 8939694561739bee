import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from auditor import files
from tests.tables import from_confusions, loans

AUDIT = ("audit", "loans.csv", "--target", "y")
FAST = ("--strategy", "plain", "--format", "json")


@pytest.fixture(autouse=True)
def data():
    table = loans(300)
    table.assign(same=1, three=table.kind, rare=(table.index < 3).astype(int)).to_csv("loans.csv", index=False)


def written():
    return sorted(path.name for path in Path().rglob("*") if path.name != "loans.csv")


def test_an_audit_prints_a_summary_and_writes_three_files(run):
    done = run(*AUDIT, "--group", " REGION ", "--strategy", "plain")
    assert (done.returncode, done.stderr) == (0, "")
    assert written() == ["loans-audit.html", "loans-audit.json", "loans-audit.pdf"]
    assert "Recall by region" in done.stdout
    assert "\x1b" not in done.stdout
    assert len(done.stdout.splitlines()) <= 24


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("audit", "loan.csv", "--target", "y"), ["does not exist", "loans.csv"]),
        (("audit", "loans.csv"), ["--target"]),
        ((*AUDIT, "--group", "regoin", "--id", "incom"), ["Did you mean “region”", "Did you mean “income”"]),
        (("audit", "loans.csv", "--target", "same"), ["only one class"]),
        (("audit", "loans.csv", "--target", "three"), ["car", "home", "study", "--positive"]),
        (("audit", "loans.csv", "--target", "rare"), ["Too few positives", "3 positive rows"]),
        ((*AUDIT, "--positive", "maybe"), ["maybe", "“0”"]),
        ((*AUDIT, "--cost-fn", "-5", "--cost-fp", "1"), ["--cost-fn", "above zero"]),
        ((*AUDIT, "--cost-fn", "5"), ["--cost-fp"]),
        ((*AUDIT, "--threshold", "0", "--capacity", "0.1"), ["--threshold and --capacity"]),
        ((*AUDIT, "--capacity", "10"), ["--capacity"]),
        ((*AUDIT, "--strategy", "smot"), ["Did you mean “smote”"]),
        ((*AUDIT, "--learner", "forrest"), ["Did you mean “forest”"]),
        ((*AUDIT, "--format", "docx"), ["--format", "pdf"]),
        ((*AUDIT, "--group", "y"), ["is the target"]),
        ((*AUDIT, "--save-scores", "loans.csv"), ["overwrite"]),
        ((*AUDIT, "--out", "loans.csv"), ["not a folder"]),
        (("scenario", "chrun"), ["Did you mean “churn”"]),
        (("scenario", "readmission", "--group", "nothing"), ["no such column"]),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run, arguments, expected):
    done = run(*arguments)
    assert done.returncode == 2
    assert [text for text in expected if text not in done.stderr] == []
    assert "Traceback" not in done.stderr
    assert written() == []


@pytest.mark.parametrize(
    ("fail_on", "second", "code"),
    [("fail", (300, 700), 1), ("fail", (8, 3), 0), ("review", (8, 3), 1), ("review", (800, 200), 0)],
)
def test_fail_on(run, fail_on, second, code):
    from_confusions(a=(800, 200, 200, 800), b=(*second, 200, 800)).to_csv("scored.csv", index=False)
    done = run(
        "audit",
        "scored.csv",
        "--target",
        "y",
        "--prediction",
        "flag",
        "--group",
        "g",
        "--format",
        "json",
        "--fail-on",
        fail_on,
        "--quiet",
    )
    assert (done.returncode, done.stdout, Path("scored-audit.json").exists()) == (code, "", True)


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("loans.csv").read_bytes())))
    assert run("check", "-", "--format", "json").returncode == 0
    assert json.loads(Path("stdin-check.json").read_text())["data"]["rows"] == 300


def test_flags_win_over_the_config_file(run):
    Path("audit.toml").write_text('target = "y"\ncapacity = 0.1\ncost_fn = 9\ncost_fp = 1\n')
    assert (
        run("audit", "loans.csv", "--config", "audit.toml", "--threshold", "0.3", "--cost-fn", "4", *FAST).returncode
        == 0
    )
    result = json.loads(Path("loans-audit.json").read_text())
    assert (result["operating_point"]["threshold"], result["costs"]["fn"], result["costs"]["fp"]) == (0.3, 4, 1)


def test_help_has_examples_and_loads_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "auditor", "audit", "--help"], capture_output=True, text=True
    )
    assert "auditor audit data.csv --target y" in done.stdout
    assert not {"numpy", "pandas", "pyarrow", "sklearn"} & {
        line.split("|")[-1].strip() for line in done.stderr.splitlines()
    }


def test_without_pango_the_other_formats_are_written(tmp_path_factory):
    broken = tmp_path_factory.mktemp("broken")
    (broken / "weasyprint.py").write_text("raise OSError('cannot load library libpango')")
    command = [sys.executable, "-m", "auditor", "check", "loans.csv"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(broken)})
    assert (done.returncode, written()) == (3, ["loans-check.html", "loans-check.json"])
    assert "Install it with" in done.stderr


def test_a_failed_write_leaves_the_old_files():
    Path("a").write_text("old")

    def interrupted():
        yield b"new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files.write_together({Path("a"): b"new", Path("b"): interrupted()})
    assert (written(), Path("a").read_text()) == (["a"], "old")


def test_ctrl_c_between_two_moves_waits_for_both(monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        files.write_together({Path("a"): b"new", Path("b"): b"new"})
    assert written() == ["a", "b"]
