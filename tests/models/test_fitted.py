"""A fitted model gives the figures that its own predictions give."""

import json
import sys
from pathlib import Path

import joblib
import lightgbm
import numpy as np
import pandas as pd
import pytest
import skops.io
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import auditor
from auditor.reading import limits
from auditor.signoff.provenance import digest_of
from tests.tables import confusion, loans

TRAIN, TEST = (loans(900, seed).rename(columns={"debt": "total debt"}) for seed in (1, 2))
FEATURES = ["years", "kind", "income", "total debt"]


def pipeline(last=None, categories=("kind",)):
    encode = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    steps = make_column_transformer((encode, list(categories)), (StandardScaler(), ["income", "total debt", "years"]))
    return make_pipeline(steps, LogisticRegression() if last is None else last)


def coded(table):
    return table[FEATURES].astype({"kind": pd.CategoricalDtype(["study", "car", "home"])})


def figures(result):
    point = result.operating_point
    return confusion(point), pytest.approx((point.threshold, point.auc_pr.value, result.ranking.roc_auc.value))


def as_by_score(result, scores, table=TEST, **options):
    by_score = auditor.audit(table.assign(s=scores), "y", score="s", **options)
    return figures(result)[0] == figures(by_score)[0] and figures(result)[1] == figures(by_score)[1].expected


MODELS = {
    "pipeline": lambda: pipeline(RandomForestClassifier(8, min_samples_leaf=9, random_state=0)),
    "boosting": lambda: HistGradientBoostingClassifier(max_iter=8),
    "lightgbm": lambda: lightgbm.LGBMClassifier(n_estimators=8, verbose=-1, n_jobs=1),
    "xgboost": lambda: xgboost.XGBClassifier(n_estimators=8, enable_categorical=True, n_jobs=1),
}


@pytest.mark.parametrize(
    ("kind", "file"),
    [*((kind, "m.skops") for kind in MODELS), ("xgboost", "m.json"), ("lightgbm", "m.joblib"), ("pipeline", None)],
)
def test_each_kind_of_file(kind, file):
    model = MODELS[kind]().fit(coded(TRAIN), TRAIN.y)
    if file:
        save = {"m.skops": skops.io.dump, "m.joblib": joblib.dump, "m.json": xgboost.XGBClassifier.save_model}[file]
        save(model, file)
    TEST.to_csv("test.csv", index=False)
    result = auditor.audit("test.csv", "y", model=file or model, trust_model=file == "m.joblib")
    assert as_by_score(result, model.predict_proba(coded(TEST))[:, 1])
    assert next(iter(result.ranking.reliance)) == "income"
    assert result.provenance.file("model").columns == FEATURES


def test_xgboost_stops_at_its_best_round():
    model = xgboost.XGBClassifier(early_stopping_rounds=3, enable_categorical=True, n_jobs=1)
    model.fit(coded(TRAIN), TRAIN.y, eval_set=[(coded(TEST), TEST.y)], verbose=False).save_model("m.json")
    assert as_by_score(auditor.audit(TEST, "y", model="m.json"), model.predict_proba(coded(TEST))[:, 1])


@pytest.fixture(scope="module")
def fitted():
    return pipeline().fit(TRAIN.drop(columns="y"), TRAIN.y)


def test_a_file_as_people_save_it(fitted):
    messy = TEST.assign(kind=" " + TEST.kind.str.upper()).drop(columns="region").rename(columns=str.title)
    Path("test.csv").write_text(messy.to_csv(index=False, sep=";", decimal=",") + ";;;;\n")
    result = auditor.audit("test.csv", "y", model=fitted)
    assert as_by_score(result, fitted.predict_proba(TEST)[:, 1])


def test_codes_keep_the_type_that_they_were_fitted_with():
    """The training file's codes are text, for one is "V57". The audited file's all look like numbers."""
    codes = {"car": "250", "home": "250.10", "study": "038"}
    train, test = (table.assign(kind=table.kind.map(codes)) for table in (TRAIN, TEST))
    train.loc[0, "kind"] = "V57"
    model = pipeline().fit(train[FEATURES], train.y)
    test.to_csv("test.csv", index=False)
    assert as_by_score(auditor.audit("test.csv", "y", model=model), model.predict_proba(test[FEATURES])[:, 1])


def test_a_placeholder_that_was_read_as_missing_and_a_threshold_of_its_own():
    train, test = (table.assign(kind=table.kind.mask(table.years < 8).astype(object)) for table in (TRAIN, TEST))
    model = FixedThresholdClassifier(pipeline(), threshold=0.4).fit(train[FEATURES], train.y)
    test.to_csv("test.csv", index=False, na_rep="?")
    result = auditor.audit("test.csv", "y", model=model)
    assert as_by_score(result, model.predict_proba(test[FEATURES])[:, 1], threshold=0.4)


def test_a_step_of_the_users_own_sees_what_pandas_reads():
    seen = []
    table = TEST.assign(kind=" " + TEST.kind, flag=TEST.years > 9, note=np.resize(["NA", "None", "x"], len(TEST)))
    table.to_csv("test.csv", index=False)
    read = pd.read_csv("test.csv").drop(columns="y")
    step = FunctionTransformer(lambda frame: seen.append(frame) or frame[["income"]])
    auditor.audit("test.csv", "y", model=make_pipeline(step, LogisticRegression()).fit(read, TEST.y))
    pd.testing.assert_frame_equal(seen[1], read)


def test_a_large_file_is_scored_in_blocks(fitted, monkeypatch):
    table = loans(6_000, 3).rename(columns={"debt": "total debt"})
    table.to_parquet("test.parquet")
    small = auditor.audit("test.parquet", "y", model=fitted, threshold=0.3, exclude="years<2")
    monkeypatch.setattr(limits, "MOST_ROWS", 3_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 2_000)
    large = auditor.audit("test.parquet", "y", model=fitted, threshold=0.3, exclude="years<2")
    assert large.data.sample_rows
    assert confusion(large.operating_point) == confusion(small.operating_point)


@pytest.mark.parametrize("last", [LogisticRegression(), LinearSVC()])
def test_the_positive_class_may_come_first(last):
    train, test = (table.assign(y=table.y.map({1: "bad", 0: "good"})) for table in (TRAIN, TEST))
    model = pipeline(last).fit(train[FEATURES], train.y)
    scores = model.predict_proba(test)[:, 0] if hasattr(last, "predict_proba") else -model.decision_function(test)
    assert as_by_score(auditor.audit(test, "y", model=model), scores, test)


def test_clear_errors(fitted, monkeypatch):
    def refused(message, table=TEST, **options):
        with pytest.raises(auditor.InputError, match=message):
            auditor.audit(table, "y", **options)

    refused("reads “income”, which the table lacks", TEST.drop(columns="income"), model=fitted)
    refused(
        "failed on this table.*missing in “income”", TEST.assign(income=TEST.income.mask(TEST.years == 3)), model=fitted
    )
    TEST.assign(kind=TEST.kind.str[0]).to_csv("short.csv", index=False)
    refused("knows none of the values in “kind”", "short.csv", model=fitted)
    refused("without column names", model=LogisticRegression().fit(TRAIN[["income"]].to_numpy(), TRAIN.y))
    refused("the outcome itself", model=LogisticRegression().fit(TRAIN[["income", "y"]], TRAIN.y))
    refused("predicts “north”", model=LogisticRegression().fit(TRAIN[["income"]], TRAIN.region))
    refused("ranks backwards", model=LogisticRegression().fit(TRAIN[["income"]], 1 - TRAIN.y))
    refused("is not fitted", model=LogisticRegression())
    refused("already fitted.*model=", learner=fitted)
    Path("m.json").write_text("{}")
    refused("cannot be loaded", model="m.json")
    joblib.dump(MODELS["lightgbm"]().fit(coded(TRAIN), TRAIN.y), "m.joblib")
    monkeypatch.setitem(sys.modules, "lightgbm.sklearn", None)
    refused("needs the library lightgbm", model="m.joblib", trust_model=True)


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_no_code_runs_unless_the_command_trusts_it(fitted):
    joblib.dump(Touches(), "m.skops")
    for options in ({"model": "m.skops"}, {"score": "income", "versus": "m.skops"}):
        with pytest.raises(auditor.InputError, match="--trust-model"):
            auditor.audit(TEST, "y", **options)
    Path("audit.toml").write_text('model = "m.skops"\ntrust_model = true')
    with pytest.raises(auditor.InputError, match="cannot vouch"):
        auditor.audit(TEST, "y", config="audit.toml")
    assert not Path("ran").exists()
    skops.io.dump(make_pipeline(FunctionTransformer(json.loads), fitted), "own.skops")
    with pytest.raises(auditor.InputError, match=r"calls “json\.loads”"):
        auditor.audit(TEST, "y", model="own.skops")


def test_a_rerun_checks_the_files_and_trusts_no_report(fitted):
    Path("in").mkdir()
    joblib.dump(fitted, "in/m.joblib")
    TEST.to_csv("in/test.csv", index=False)
    TRAIN.to_csv("in/train.csv", index=False)
    result = auditor.audit("in/test.csv", "y", model="in/m.joblib", train="in/train.csv", trust_model=True)
    assert result.provenance.command == "auditor audit test.csv --target y --model m.joblib --train train.csv"
    stored = json.loads(result.to_json())
    stored["provenance"]["options"]["trust_model"] = True
    Path("forged.json").write_text(json.dumps(stored | {"digest": digest_of(stored)}))
    with pytest.raises(auditor.InputError, match="--trust-model"):
        auditor.verify("forged.json", "in/test.csv", rerun=True)
    assert auditor.verify(result.save("r.json"), "in/test.csv", rerun=True, trust_model=True).ok
    joblib.dump(Touches(), "in/m.joblib")
    assert not auditor.verify("r.json", "in/test.csv", rerun=True, trust_model=True).ok
    assert not Path("ran").exists()


def test_two_models_of_one_class():
    table = loans(400)
    model, rival = (LogisticRegression().fit(table[columns], table.y) for columns in (["income", "debt"], ["years"]))
    result = auditor.audit(table, "y", model=model, versus=rival)
    assert {"LogisticRegression": "score", "LogisticRegression 2": "rival"}.items() <= result.data.left_out.items()
