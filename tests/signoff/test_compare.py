import json
from pathlib import Path

import numpy as np
import pytest

import auditor
from benchmarks import regressions
from tests.tables import from_confusions, loans, scored

USUAL = (800, 200, 800, 3_200)


def audit(a=USUAL, b=USUAL):
    return auditor.audit(from_confusions(a=a, b=b), "y", prediction="flag", groups="g")


def readings(comparison):
    return {change.name: change.reading for change in comparison.changes}


def test_a_small_change_is_noise_and_a_large_one_is_not():
    assert readings(auditor.compare(audit(), audit(b=(780, 220, 800, 3_200))))["Recall, g: b"] == "noise"
    assert readings(auditor.compare(audit(), audit(b=(650, 350, 800, 3_200))))["Recall, g: b"] == "worse"
    assert readings(auditor.compare(audit(), audit(b=(800, 200, 500, 3_500))))["False-positive rate, g: b"] == "better"


def test_a_verdict_that_flips_on_noise_is_no_regression():
    old, new = audit(b=(740, 260, 800, 3_200)), audit(b=(695, 305, 800, 3_200))
    assert (old.verdict, new.verdict) == ("pass", "review")
    assert auditor.compare(old, new).regressions == []


def test_swapping_the_reports_turns_worse_into_better():
    table = scored(20_000)
    lifted = table.assign(p=table.p.mask(table.g == "a", table.p * 1.25))
    old, new = (auditor.audit(rows, "y", score="p", groups="g", capacity=0.2) for rows in (table, lifted))
    there, back = readings(auditor.compare(old, new)), readings(auditor.compare(new, old))
    opposite = {"worse": "better", "better": "worse"}
    assert there["False-positive rate, g: a"] == "worse"
    assert [name for name in there if ", g: " in name and back[name] != opposite.get(there[name], there[name])] == []


def test_a_new_leak_is_a_regression():
    comparison = auditor.compare(auditor.check(loans(), "y"), auditor.check(loans().assign(gone=lambda t: t.y), "y"))
    assert (comparison.verdict, readings(comparison)["Column gone"]) == ("review", "changed")


def test_dropping_the_model_does_not_close_a_finding_about_it():
    table = scored().assign(p=lambda t: 0.9 * t.y + t.p / 100)
    comparison = auditor.compare(auditor.audit(table, "y", score="p"), auditor.check(table.drop(columns="p"), "y"))
    change = next(change for change in comparison.changes if "almost never wrong" in change.name)
    assert (change.new, change.reading) == ("not checked", "worse")


def test_the_command_gates_and_writes_a_report(run):
    audit().save("old.pdf")
    audit(b=(650, 350, 800, 3_200)).save("new.json")
    done = run("compare", "old.pdf", "new.json", "--fail-on", "fail", "--format", "pdf,html,json,md")
    assert (done.returncode, "Recall, g: b: from 80.0% to 65.0%" in done.stdout) == (1, True)
    assert json.loads(Path("new-compare.json").read_text())["verdict"] == "fail"
    assert "**worse**" in Path("new-compare.md").read_text()
    assert run("compare", "new.json", "old.pdf", "--fail-on", "review", "--format", "json").returncode == 0


def test_an_edited_report_is_not_compared():
    path = audit().save("old.json")
    path.write_text(path.read_text().replace('"tp": 1600', '"tp": 1601'))
    with pytest.raises(auditor.InputError, match="was changed"):
        auditor.compare(path, audit())


@pytest.mark.parametrize("setup", ["Decisions", "Scores, cheapest threshold"])
def test_a_short_simulation(setup):
    random = np.random.default_rng(0)
    assert sum(regressions.regresses(random, setup, drop=0) for _ in range(20)) <= 2
    assert regressions.regresses(random, setup, drop=0.15, rows=10_000)


def test_dropping_a_failed_check_is_a_regression():
    table = from_confusions(a=USUAL, b=(600, 400, 800, 3_200))
    assert (
        auditor.compare(audit(b=(600, 400, 800, 3_200)), auditor.audit(table, "y", prediction="flag")).verdict == "fail"
    )


def test_another_outcome_cannot_be_compared():
    with pytest.raises(auditor.InputError, match="different outcomes"):
        auditor.compare(auditor.check(loans(), "y"), auditor.check(loans(), "y", positive=0))
