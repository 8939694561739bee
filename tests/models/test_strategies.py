from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTETomek
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler, TomekLinks
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import auditor
from auditor.models import crossval
from auditor.models.encode import FeatureLayout, Slot
from auditor.models.neighbours import tomek_links
from auditor.models.strategies import STRATEGIES, TrainingSet
from tests.tables import loans, quick, raised


def messy(rows=900):
    random = np.random.default_rng(3)
    table = loans(rows)
    return table.assign(
        debt=table.debt.mask(random.random(rows) < 0.2),
        kind=table.kind.mask(random.random(rows) < 0.1),
        owner=random.random(rows) < 0.5,
        opened=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(900, size=rows), unit="D"),
        branch=random.choice([f"b{n}" for n in range(45)], rows),
    ).rename(columns={"years": "years [<30], 'full'"})


def training_set(categories=0):
    random = np.random.default_rng(0)
    matrix, labels = random.normal(size=(600, 3)).astype("float32"), (random.random(600) < 0.2).astype("int8")
    if categories:
        matrix[:, 2] = np.where(labels, random.choice([0, 4], 600), 2)
    layout = FeatureLayout([Slot("a"), Slot("b"), Slot("c", categories)])
    return TrainingSet(np.arange(600), matrix, labels, np.ones(600), layout, seed=0, weights=np.ones(600))


def test_the_default_is_nine_each_at_two_thresholds(full):
    names = [
        "plain",
        "balanced",
        "cost-weighted",
        "oversample",
        "undersample",
        "smote",
        "adasyn",
        "tomek",
        "smote-tomek",
    ]
    assert [strategy.name for strategy in full.strategies] == names
    plain, balanced = full.strategies[:2]
    assert balanced.at_half.recall > plain.at_half.recall + 0.15
    assert balanced.calibration.assessment == "too_high"
    assert full.recommendation.strategy == "plain"


def test_all_ten_run_on_mixed_columns_with_gaps():
    result = auditor.audit(messy(), "y", strategy="all")
    assert [s.name for s in result.strategies if s.status != "ok" or s.roc_auc.value < 0.7] == []
    assert len(result.data.features) == 8


@pytest.mark.parametrize("rare", [0, 1])
@pytest.mark.parametrize(
    ("name", "sampler"),
    [
        ("oversample", RandomOverSampler),
        ("undersample", RandomUnderSampler),
        ("smote", SMOTE),
        ("borderline-smote", BorderlineSMOTE),
        ("adasyn", ADASYN),
    ],
)
def test_the_rows_are_those_of_imbalanced_learn(name, sampler, rare):
    train = training_set()
    train = replace(train, labels=train.labels if rare else 1 - train.labels, seed=7)
    resampled = STRATEGIES[name].prepare(train)
    rows = np.vstack([train.matrix[resampled.kept], *([] if resampled.synthetic is None else [resampled.synthetic])])
    np.testing.assert_array_equal(rows, sampler(random_state=7).fit_resample(train.matrix, train.labels)[0])


def test_tomek_links_are_those_of_imbalanced_learn():
    train, theirs = training_set(), TomekLinks()
    theirs.fit_resample(train.matrix, train.labels)
    assert STRATEGIES["tomek"].prepare(train).kept.tolist() == theirs.sample_indices_.tolist()
    resampled = STRATEGIES["smote-tomek"].prepare(train)
    expected, _ = SMOTETomek(random_state=0).fit_resample(train.matrix, train.labels)
    np.testing.assert_allclose(np.vstack([train.matrix[resampled.kept], resampled.synthetic]), expected, atol=1e-6)


@pytest.mark.parametrize(("columns", "rate"), [(2, 0.1), (8, 0.05), (30, 0.2), (5, 0.9)])
def test_skipping_searches_loses_no_tomek_link(columns, rate):
    random = np.random.default_rng(columns)
    points, labels = random.normal(size=(1_500, columns)), (random.random(1_500) < rate).astype(int)
    points, labels = SMOTE(random_state=0).fit_resample(points, labels)
    theirs = TomekLinks(sampling_strategy="all")
    theirs.fit_resample(points, labels)
    linked = tomek_links(points, labels, [0, 1], seed=0, synthetic_rows=len(labels) - 1_500)
    assert np.flatnonzero(~linked).tolist() == theirs.sample_indices_.tolist()


@pytest.mark.parametrize("name", ["smote", "borderline-smote", "smote-tomek"])
def test_made_up_rows_have_real_categories(name):
    train = training_set(categories=5)
    train.matrix[::7, 2] = 0
    assert set(STRATEGIES[name].prepare(train).synthetic[:, 2]) <= {0, 4}


def test_a_column_with_many_categories_does_not_handicap_smote():
    # Blended outcome rates would be values that only made-up rows and test rows have.
    table, random = loans(4_000), np.random.default_rng(1)
    country = np.where(
        random.random(4_000) < 0.9, "home", np.char.add("c", random.integers(40, size=4_000).astype(str))
    )
    without, with_it = (quick(t, strategy="smote").strategies[0] for t in (table, table.assign(country=country)))
    assert with_it.auc_pr.value == pytest.approx(without.auc_pr.value, abs=0.015)
    assert with_it.calibration.mean_score == pytest.approx(without.calibration.mean_score, abs=0.015)


def test_made_up_whole_numbers_are_ones_that_occur():
    train = training_set()
    train.matrix[:, 0] = train.matrix[:, 0].round()
    train.layout.slots[0] = Slot("count", is_integer=True)
    assert set(STRATEGIES["smote"].prepare(train).synthetic[:, 0]) <= set(train.matrix[:, 0])


def test_a_strategy_that_is_clearly_cheaper_is_recommended():
    # One split cannot serve both signs. Unweighted it takes the small pure one; weighted, the one that finds more.
    random = np.random.default_rng(0)
    y = random.random(6_000) < 0.1
    table = pd.DataFrame(
        {
            "pure": random.random(6_000) < np.where(y, 0.3, 0.005),
            "broad": random.random(6_000) < np.where(y, 0.9, 0.3),
            "y": y,
        }
    )
    stump = {"n_estimators": 1, "max_depth": 1, "max_features": 2, "bootstrap": False}
    result = auditor.audit(table, "y", learner="forest", learner_settings=stump, strategy="plain,balanced,oversample")
    assert (result.recommendation.strategy, result.recommendation.cheaper_beyond_noise) == (
        "balanced",
        ["balanced", "oversample"],
    )


def test_a_sample_serves_the_comparison_but_not_the_audited_model(monkeypatch):
    table = loans(6_500, rate=0.03)
    monkeypatch.setattr(crossval, "COMPARISON_ROWS", 4_000)
    result = auditor.audit(table, "y", strategy="plain,smote")
    assert result.validation.comparison_rows == 4_000
    assert result.operating_point == quick(table).operating_point
    assert result.strategies[0].calibration.mean_score == pytest.approx(0.03, abs=0.004)


@pytest.mark.parametrize("learner", ["xgboost", "forest", "boosting", "logistic"])
def test_each_learner_learns(learner):
    result = auditor.audit(messy(500), "y", learner=learner, strategy="plain,balanced")
    assert min(strategy.roc_auc.value for strategy in result.strategies) > 0.7
    assert next(iter(result.ranking.reliance)) == "income"


def test_a_misspelt_setting():
    with pytest.raises(auditor.InputError, match="Did you mean “max_depth”"):
        quick(loans(), learner_settings={"max_dept": 3})


def test_an_estimator_without_weights():
    estimator = make_pipeline(StandardScaler(), KNeighborsClassifier(15))
    result = auditor.audit(loans(500), "y", learner=estimator)
    assert [s.name for s in result.strategies if s.status == "not_applicable"] == ["balanced", "cost-weighted"]
    assert not hasattr(estimator[0], "mean_")


def test_a_pipeline_that_picks_columns_by_name():
    encode = make_column_transformer((StandardScaler(), ["income"]), (OneHotEncoder(), ["kind"]))
    result = auditor.audit(
        loans(500), "y", learner=make_pipeline(encode, LogisticRegression()), strategy="plain,balanced,smote"
    )
    assert min(strategy.roc_auc.value for strategy in result.strategies) > 0.78
    assert set(result.ranking.reliance) == {"income", "kind"}


def test_an_estimator_without_probabilities():
    result = quick(loans(500), learner=LinearSVC())
    assert (result.ranking.skill, result.ranking.calibration) == (True, None)


def test_five_positives():
    result = auditor.audit(loans(500, rate=0.01), "y", groups="region")
    assert {s.name for s in result.strategies if s.status == "not_applicable"} == {"smote", "adasyn", "smote-tomek"}
    assert raised(result, "few-positives")[0].status == "inconclusive"


@pytest.mark.parametrize("columns", [["income"], ["kind", "region"]])
def test_one_feature_and_all_text(columns):
    assert auditor.audit(loans(3_000)[[*columns, "y"]], "y", strategy="plain,smote,tomek").ranking.roc_auc.value > 0.55


def test_a_separable_table():
    table = loans(600).query("not 39.5 < income < 40.5").assign(y=lambda t: t.income < 40)
    result = auditor.audit(table, "y")
    assert (result.operating_point.cost, result.operating_point.auc_pr.value) == (0, 1)
    assert raised(result, "near-perfect-predictor")[0].status == "review"


def test_nothing_to_train_on_still_gives_outcome_rates():
    result = auditor.audit(loans()[["region", "y"]], "y", groups="region")
    assert (result.subject, result.operating_point, result.verdict) == ("data_only", None, "inconclusive")
    assert sum(group.positives for group in result.fairness[0].groups) == 300
