"""Reports that release 0.1.0 wrote. They are never regenerated."""

import json
from functools import reduce
from importlib.metadata import version
from operator import getitem
from pathlib import Path

import pandas as pd
import pytest
from auditor.scenarios.readmission import build

import auditor
from auditor import pipeline
from auditor.reading.source import data_hashes
from tests.signoff.forging import mismatches, resealed

FIXTURES = Path(__file__).parent / "version_1"
NAMES = sorted(path.stem for path in FIXTURES.glob("*.json"))
LOANS = FIXTURES / "loans.csv"


@pytest.fixture(scope="module", autouse=True)
def each_audit_runs_once():
    """A forgery's rerun is the honest report's, so it is kept."""
    run, kept = pipeline.run, {}

    def run_once(data, spec, with_model, *others):
        key = (str(data), spec.model_dump_json(), with_model)
        if key not in kept:
            kept[key] = run(data, spec, with_model, *others)
        return kept[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline, "run", run_once)
        yield


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    readmission = tmp_path_factory.mktemp("version_1") / "readmission.csv"
    readmission.write_bytes(build(0).to_csv(index=False, lineterminator="\n").encode())
    return dict.fromkeys(NAMES, LOANS) | {"from-a-frame": pd.read_csv(LOANS), "readmission-audit": readmission}


def stored(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def holds(whole, part):
    """Every value of `part` is in its place, and all else is empty."""
    if isinstance(part, dict):
        added = [value for key, value in whole.items() if key not in part]
        return all(holds(whole[key], value) for key, value in part.items()) and all(v in (None, [], {}) for v in added)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("path", [*FIXTURES.glob("*.json"), *FIXTURES.glob("*.pdf")], ids=lambda path: path.name)
def test_it_opens_whole_and_keeps_its_digest(path):
    again = auditor.load(path).save("again.json")
    assert holds(json.loads(again.read_text()), stored(path.stem) | {"schema_version": 2, "migrated_from": 1})
    assert mismatches(path) == mismatches(again) == []


@pytest.mark.parametrize("name", NAMES)
def test_it_is_drawn_again(name):
    assert stored(name)["digest"][:12] in auditor.load(FIXTURES / f"{name}.json").save("again.html").read_text()


def test_a_new_pdf_of_it_verifies():
    again = auditor.load(FIXTURES / "supplied-predictions.pdf").save("again.pdf")
    assert mismatches(again, LOANS, True) == []
    assert auditor.load(again).digest == stored("supplied-predictions")["digest"]


@pytest.mark.parametrize("name", NAMES)
def test_a_rerun_agrees(name, data):
    path = FIXTURES / f"{name}.pdf"
    verification = auditor.verify(path if path.exists() else path.with_suffix(".json"), data[name], rerun=True)
    assert verification.ok, verification
    assert ("Figures", "ok") in [(check.subject, check.outcome) for check in verification.checks]


def test_what_is_defined_otherwise_is_listed():
    checks = auditor.verify(FIXTURES / "supplied-scores.json", LOANS, rerun=True).checks
    unchecked = " ".join(check.detail for check in checks if check.outcome == "not checked")
    assert "operating_point.selection" in unchecked
    assert "other folds" in unchecked


MODELS = [name for name in NAMES if stored(name)["operating_point"]]
OF_A_MODEL = ["operating_point.tp", "operating_point.cost", "ranking.roc_auc.value", "fairness.0.groups.0.fp"]
FORGERIES = [
    *((name, place) for name in MODELS for place in OF_A_MODEL),
    *((name, place) for name in NAMES for place in ("data.rows_audited", "fairness.0.groups.0.n")),
    ("data-only", "fairness.0.groups.0.outcome_rate.value"),
    ("reference-model", "economics.expected_cost.value"),
    ("supplied-predictions", "economics.expected_cost.value"),
]


@pytest.mark.parametrize(("name", "place"), FORGERIES)
def test_a_forged_figure_is_a_mismatch(name, place, data):
    made_with = stored(name)["provenance"]["versions"]
    if stored(name)["subject"] == "reference_model" and any(
        made_with[each] != version(each) for each in ("numpy", "scipy", "scikit-learn")
    ):
        pytest.skip("other versions train another reference model, which is then not compared")
    *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))

    def forge(report):
        parent = reduce(getitem, parents, report)
        parent[last] += 1 if isinstance(parent[last], int) else 0.03 * parent[last]

    assert mismatches(resealed(FIXTURES / f"{name}.json", forge), data[name], True) in (["Figures"], ["Counts"])


def test_a_forged_verdict_is_a_mismatch():
    assert stored("supplied-scores")["verdict"] != "pass"
    forgery = resealed(FIXTURES / "supplied-scores.json", lambda report: report.update(verdict="pass"))
    assert mismatches(forgery, LOANS, True) == ["Figures"]


def test_a_model_from_other_libraries_is_not_checked_but_its_data_is():
    def retrain(report):
        report["provenance"]["versions"]["scikit-learn"] = "0.0"
        report["operating_point"]["tp"] += 1

    assert mismatches(resealed(FIXTURES / "reference-model.json", retrain), LOANS, True) == []
    forgery = resealed("resealed.json", lambda report: report["fairness"][0]["groups"][0].update(n=1))
    assert mismatches(forgery, LOANS, True) == ["Figures"]


def test_an_audit_that_is_now_refused_is_not_checked():
    report = resealed(FIXTURES / "data-only.json", lambda report: report["provenance"]["options"].update(seed=-1))
    (figures,) = (check for check in auditor.verify(report, LOANS, rerun=True).checks if check.subject == "Figures")
    assert (figures.outcome, "--seed" in figures.detail) == ("not checked", True)


@pytest.mark.parametrize("name", NAMES)
def test_the_release_alone_is_no_regression(name, data):
    old = stored(name)
    run = auditor.check if old["subject"] == "data_only" else auditor.audit
    comparison = auditor.compare(
        FIXTURES / f"{name}.json", run(data[name], **old["provenance"]["options"], **old["review"])
    )
    assert (comparison.verdict, comparison.regressions) == ("pass", [])
    assert [change for change in comparison.changes if change.name.startswith("Option")] == []


def test_a_real_regression_since_is_caught():
    table = pd.read_csv(LOANS)
    table["flag"] *= table.index % 4 == 0
    options = stored("supplied-predictions")["provenance"]["options"]
    assert auditor.compare(FIXTURES / "supplied-predictions.pdf", auditor.audit(table, **options)).verdict == "fail"


def test_a_finding_from_a_new_check_is_no_regression():
    table = pd.read_csv(LOANS)
    table["sample_weight"] = 1 + 9 * table.y.fillna(0) + table.index % 7 / 10
    new = auditor.check(table, "y", groups="region")
    title = next(finding.title for finding in new.open_findings if finding.code == "unused-weights")
    change = next(c for c in auditor.compare(FIXTURES / "data-only.json", new).changes if c.name == title)
    assert (change.old, change.reading) == ("not checked", "changed")


def test_its_config_file_runs(data):
    result = auditor.audit(data["readmission-audit"], config=FIXTURES / "audit.toml")
    old = stored("readmission-audit")
    assert holds(
        result.provenance.options,
        old["provenance"]["options"]
        | dict.fromkeys(("no_screen", "no_group_thresholds", "per_id", "alternatives"), False),
    )
    assert holds(result.review.model_dump(), old["review"])


def test_its_hash_of_a_frame_with_bytes_and_durations_is_known():
    seconds = pd.to_timedelta(range(20), "s").astype("timedelta64[s]")
    frame = pd.DataFrame({"b": [b"north", b"south"] * 10, "d": seconds, "y": [0, 1, 1, 0] * 5})
    assert "2025ecdd6b89ecb9b380b2579cda8693d55c4d289d4c44aa3c983491ea4a1f45" in data_hashes(frame)  # from 0.1.0
