"""The forest's short cut, against scikit-learn's own forest."""

import pytest
from sklearn.ensemble import RandomForestClassifier

import auditor
from tests.tables import loans, quick


def test_a_shallow_forest_is_as_good_as_scikit_learns():
    table, settings = loans(2_000), {"n_estimators": 30, "max_depth": 4, "min_samples_leaf": 5}
    ours = quick(table, learner="forest", learner_settings=settings)
    theirs = quick(table, learner=RandomForestClassifier(**settings))
    assert ours.operating_point.auc_pr.value > theirs.operating_point.auc_pr.value - 0.01
    assert ours.ranking.calibration.mean_score == pytest.approx(table.y.mean(), abs=0.01)


def test_other_settings_are_left_to_scikit_learn():
    settings = {"n_estimators": 5, "max_depth": 3, "min_samples_leaf": 5, "criterion": "entropy"}
    ours = quick(loans(400), learner="forest", learner_settings=settings)
    assert ours.operating_point == quick(loans(400), learner=RandomForestClassifier(**settings)).operating_point
    with pytest.raises(auditor.InputError, match="max_depth"):
        quick(loans(400), learner="forest", learner_settings={"max_depth": 0})


def test_the_cores_change_no_figure_of_a_shallow_forest():
    options = {"learner": "forest", "learner_settings": {"n_estimators": 10, "max_depth": 5}}
    one, two = (quick(loans(3_000), jobs=jobs, **options) for jobs in (1, 2))
    assert (one.operating_point, one.ranking) == (two.operating_point, two.ranking)
