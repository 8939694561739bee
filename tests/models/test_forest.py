"""The forest's short cuts, against scikit-learn's own forest."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score

import auditor
from auditor.models import forest
from tests.tables import loans, quick


def rare_outcome(rows, seed):
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(rows, 4)).astype("float32")
    return matrix, (matrix[:, 0] + matrix[:, 1] + random.normal(0, 0.5, rows) > 3.5).astype("int8")


@pytest.mark.parametrize("weighted", [False, True])
def test_trees_from_samples_rank_as_well_and_give_chances(weighted):
    (matrix, labels), (new, outcomes) = rare_outcome(30_000, 0), rare_outcome(30_000, 1)
    settings, weights = {"n_estimators": 20, "min_samples_leaf": 5}, 1.0 + labels if weighted else None
    ours = forest.grow(RandomForestClassifier(**settings, random_state=0), settings, matrix, labels, weights)
    theirs = RandomForestClassifier(**settings, random_state=0).fit(matrix, labels, weights)
    assert ours.estimators_[0].tree_.n_node_samples[0] < theirs.estimators_[0].tree_.n_node_samples[0] / 2
    scores, expected = (model.predict_proba(new)[:, 1] for model in (ours, theirs))
    assert average_precision_score(outcomes, scores) > average_precision_score(outcomes, expected) - 0.01
    assert ours.predict_proba(matrix)[:, 1] @ (weights if weighted else np.ones(30_000)) == pytest.approx(
        labels.sum() * (1 + weighted)
    )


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
