"""The audited model as a file."""

import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import auditor
from tests.tables import confusion, loans, quick


def table_of(rows, seed):
    """With a date, gaps, and more categories than get a code each."""
    table, random = loans(rows, seed), np.random.default_rng(seed)
    days = pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 365, rows), "D")
    branch = np.char.add("b", random.integers(0, 40, rows).astype(str))
    return table.assign(opened=days, town=branch, debt=table.debt.mask(random.random(rows) < 0.1))


TRAIN, TEST = table_of(700, 1), table_of(400, 2)


@pytest.mark.parametrize(
    ("learner", "strategy"),
    [("xgboost", "smote"), ("forest", "plain"), ("boosting", "balanced"), ("logistic", "plain")],
)
def test_it_scores_new_rows_as_the_audit_did(learner, strategy):
    """With --train, the audit's own scores for the new rows come from a model of the very same rows."""
    test = TEST.copy()
    test.loc[:20, "kind"], test.loc[10:30, "town"], test.loc[25:40, ["income", "region"]] = "boat", "new", None
    settings = {"forest": {"n_estimators": 5}, "boosting": {"max_iter": 5}}.get(learner, {})
    options = {"learner": learner, "learner_settings": settings, "strategy": strategy, "train": TRAIN}
    result = auditor.audit(test, "y", save_model="a.model", save_scores="s.csv", **options)
    model, audited = auditor.load_model("a.model"), pd.read_csv("s.csv")
    assert model.predict_proba(test)[:, 1] == pytest.approx(audited.score, abs=1e-4)
    assert (model.threshold, model.predict(test).tolist()) == (
        result.operating_point.threshold,
        audited.flagged.tolist(),
    )


def as_people_save(table, name):
    written = table.assign(
        debt=table.debt.fillna(-999), kind=np.where(table.index % 3, table.kind, " " + table.kind.str.upper())
    )
    written.to_csv(name, index=False, sep=";", decimal=",", date_format="%d/%m/%Y")
    return name


def test_a_raw_file_gives_the_model_and_the_scores_of_a_clean_one():
    quick(TRAIN, save_model="clean.model")
    quick(as_people_save(TRAIN, "train.csv"), missing="-999", save_model="raw.model")
    clean, raw = map(auditor.load_model, ("clean.model", "raw.model"))
    expected = clean.predict_proba(TEST)
    assert raw.predict_proba(as_people_save(TEST, "test.csv")) == pytest.approx(expected)
    assert raw.predict_proba(TEST.rename(columns=str.upper).iloc[:, ::-1]) == pytest.approx(expected)
    early = TEST[TEST.opened.dt.day < 13][:1]  # alone, its date could be read either way
    assert raw.predict_proba(as_people_save(early, "one.csv")) == pytest.approx(expected[early.index])
    result = auditor.audit("test.csv", "y", model="raw.model")
    assert auditor.verify(result.save("r.json"), "test.csv", rerun=True).ok
    by_score = auditor.audit(TEST.assign(s=expected[:, 1]), "y", score="s", threshold=raw.threshold)
    assert confusion(result.operating_point) == confusion(by_score.operating_point)


def test_the_file_repeats_and_holds_no_pickle_and_no_rows():
    table = TRAIN.assign(email=[f"p{at}@example.org" for at in range(len(TRAIN))])
    for name, rows, jobs in (("a.model", table, 1), ("b.model", table[::-1], 2)):
        quick(rows, save_model=name, jobs=jobs)
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()
    with zipfile.ZipFile("a.model") as archive:
        assert archive.namelist() == ["model.json", "xgboost.json"]
        assert b'"format_version": 1' in archive.read("model.json")
        assert b"example.org" not in archive.read("model.json")
    table.to_csv("a.csv", index=False)
    code = "import auditor, sys; auditor.load_model('a.model').predict('a.csv'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "weasyprint", "jinja2"} & set(loaded)


def test_yes_is_true():
    quick(TRAIN.assign(owner=np.where(TRAIN.income > 50, "yes", "no")).drop(columns="income"), save_model="a.model")
    model, owner = auditor.load_model("a.model"), TEST.income > 50
    spelled, flagged = (model.predict_proba(TEST.assign(owner=each)) for each in (np.where(owner, "Yes", "No"), owner))
    assert flagged == pytest.approx(spelled)


def test_clear_errors():
    quick(TRAIN, save_model="a.model", learner="logistic")
    with pytest.raises(auditor.InputError, match="reads “debt”, which the table lacks"):
        auditor.load_model("a.model").predict(TEST.drop(columns="debt"))
    for column in ("kind", "income"):
        with pytest.raises(auditor.InputError, match=f"knows none of the values in “{column}”"):
            auditor.load_model("a.model").predict(TEST.assign(**{column: "high"}))
    Path("cut.model").write_bytes(Path("a.model").read_bytes()[:-40])
    with pytest.raises(auditor.InputError, match="not a whole model file"):
        auditor.load_model("cut.model")
    with zipfile.ZipFile("later.model", "w") as archive:
        archive.writestr("model.json", '{"format_version": 2}')
    with pytest.raises(auditor.InputError, match="later release"):
        auditor.load_model("later.model")
    for options in ({"score": "income"}, {"learner": GaussianNB()}):
        with pytest.raises(auditor.InputError, match="--save-model"):
            quick(TRAIN, save_model="b.model", **options)


@pytest.mark.parametrize("learner", ["xgboost", "forest", "boosting", "logistic"])
def test_a_file_of_format_1_scores_as_it_did(learner):
    """The files in format_1 are never regenerated."""
    folder = Path(__file__).parent / "format_1"
    scores = auditor.load_model(folder / f"{learner}.model").predict_proba(folder / "rows.csv")[:, 1]
    assert scores == pytest.approx(pd.read_csv(folder / "scores.csv")[learner], abs=1e-6)


def test_a_shallow_forest_is_saved():
    options = {"learner": "forest", "learner_settings": {"n_estimators": 5, "max_depth": 3}, "train": TRAIN}
    quick(TEST, save_model="a.model", save_scores="s.csv", **options)
    assert auditor.load_model("a.model").predict_proba(TEST)[:, 1] == pytest.approx(
        pd.read_csv("s.csv").score, abs=1e-4
    )
