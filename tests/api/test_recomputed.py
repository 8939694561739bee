"""Every count and rate, recomputed from the saved scores with other libraries."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import auditor
from tests.tables import confusion, loans


@pytest.fixture(scope="module")
def rows(filed):
    saved = pd.read_csv(filed / "scores.csv")
    return saved.join(loans().iloc[saved.row - 1].reset_index(drop=True))


def sklearn_confusion(labels, flagged):
    tn, fp, fn, tp = metrics.confusion_matrix(labels, flagged).ravel()
    return tp, fp, fn, tn


def test_saved_scores_have_the_documented_columns(full, rows):
    assert list(rows.columns[:5]) == ["row", "label", "score", "flagged", "fold"]
    assert rows.row.tolist() == list(range(1, 1_501))
    assert (rows.label == rows.y).all()
    assert (rows.flagged == (rows.score >= full.operating_point.threshold)).all()
    assert rows.groupby("fold").label.agg(["size", "sum"]).to_numpy().tolist() == [[300, 60]] * 5


def test_every_point(full, rows):
    economics = full.economics
    points = [full.operating_point, full.ranking.plain_at_half, *economics.alternatives, *economics.top]
    for point in points + [row.point for row in economics.sensitivity]:
        flagged = rows.score >= point.threshold
        assert confusion(point) == sklearn_confusion(rows.y, flagged)
        assert point.cost == 40 * point.fn + 10 * point.fp
        assert point.recall == pytest.approx(metrics.recall_score(rows.y, flagged))
        assert point.precision == pytest.approx(metrics.precision_score(rows.y, flagged))
        assert point.f1 == pytest.approx(metrics.f1_score(rows.y, flagged))
        assert point.accuracy == pytest.approx(metrics.accuracy_score(rows.y, flagged))
        assert point.recall_gap == pytest.approx(np.ptp(flagged[rows.y == 1].groupby(rows.region).mean()))


def test_ranking_and_calibration(full, rows):
    assert full.operating_point.auc_pr.value == pytest.approx(metrics.average_precision_score(rows.y, rows.score))
    assert full.ranking.roc_auc.value == pytest.approx(metrics.roc_auc_score(rows.y, rows.score))
    by_fold = [metrics.average_precision_score(fold.y, fold.score) for _, fold in rows.groupby("fold")]
    assert full.strategies[0].auc_pr_by_fold == pytest.approx(by_fold)
    calibration = full.ranking.calibration
    assert calibration.brier == pytest.approx(metrics.brier_score_loss(rows.y, rows.score))
    assert calibration.mean_score == pytest.approx(rows.score.mean())
    log_odds = np.log(rows[["score"]] / (1 - rows[["score"]]))
    assert calibration.slope == pytest.approx(LogisticRegression(C=1e9).fit(log_odds, rows.y).coef_[0, 0], abs=0.005)


def test_baselines_and_costs(full, rows):
    assert confusion(full.ranking.dummy) == sklearn_confusion(rows.y, DummyClassifier().fit(rows, rows.y).predict(rows))
    assert (full.imbalance.ratio, full.imbalance.severity) == (4, "mild")
    assert full.costs.break_even_precision == 10 / 50
    assert (full.economics.cost_flag_nobody, full.economics.cost_flag_everybody) == (300 * 40, 1_200 * 10)
    assert full.economics.saving.value == pytest.approx(12_000 - full.economics.expected_cost.value)


def test_groups(full, rows):
    rates = {
        "recall": fair.true_positive_rate,
        "fpr": fair.false_positive_rate,
        "precision": metrics.precision_score,
        "selection": fair.selection_rate,
    }
    raw = {"y_true": rows.y, "y_pred": rows.flagged, "sensitive_features": rows.region}
    expected, attribute = fair.MetricFrame(metrics=rates, **raw).by_group, full.fairness[0]
    for group in attribute.groups:
        own = rows[rows.region == group.name]
        assert confusion(group) == sklearn_confusion(own.y, own.flagged)
        assert {name: group.rate(name).value for name in rates} == pytest.approx(expected.loc[group.name].to_dict())
        assert group.cost_per_row == pytest.approx((40 * group.fn + 10 * group.fp) / len(own))
        assert group.mean_score == pytest.approx(own.score.mean())
        assert group.roc_auc.value == pytest.approx(metrics.roc_auc_score(own.y, own.score))
    assert attribute.demographic_parity_difference == pytest.approx(fair.demographic_parity_difference(**raw))
    assert attribute.equalized_odds_difference == pytest.approx(fair.equalized_odds_difference(**raw))


def test_jobs_and_row_order_change_no_figure(full):
    again = auditor.audit(loans().sample(frac=1, random_state=1), "y", groups="region", cost_fn=40, cost_fp=10, jobs=1)
    assert (again.operating_point, again.strategies) == (full.operating_point, full.strategies)
    assert again.fairness[0].groups == full.fairness[0].groups
