import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_curve

import auditor
from tests.tables import confusion, from_confusions, raised, scored


def audit(table=None, **options):
    return auditor.audit(scored() if table is None else table, "y", **{"score": "p"} | options)


@pytest.mark.parametrize(("miss", "alarm"), [(4, 1), (1, 1), (30, 1), (1, 3)])
def test_on_true_probabilities_the_cheapest_threshold_is_break_even(miss, alarm):
    threshold = audit(scored(60_000), cost_fn=miss, cost_fp=alarm).operating_point.threshold
    assert threshold == pytest.approx(alarm / (miss + alarm), rel=0.12)


def test_the_other_rules():
    table = scored()
    positives = np.sort(table.p[table.y == 1])[::-1]
    assert audit(target_recall=0.9).operating_point.tp == np.ceil(0.9 * len(positives))
    assert audit(capacity="10%").operating_point.selection == 0.1
    precision, recall, _ = precision_recall_curve(table.y, table.p)
    assert audit(best_f1=True).operating_point.f1 == pytest.approx(
        max(2 * precision * recall / (precision + recall + 1e-12))
    )
    exactly = float(table.p[7])
    assert audit(threshold=exactly).operating_point.selection == (table.p >= exactly).mean()


def test_tied_scores_are_never_split_and_capacity_is_never_passed():
    table = scored().assign(p=lambda t: pd.qcut(t.p, 10, labels=False) + 1)
    assert audit(table, capacity=0.25).operating_point.selection == pytest.approx(0.2)
    result = audit(table, cost_fn=5, cost_fp=1)
    costs = {t: 5 * (table.y[table.p < t]).sum() + (1 - table.y[table.p >= t]).sum() for t in range(1, 12)}
    assert result.operating_point.threshold == min(costs, key=costs.get)
    assert result.ranking.calibration is None


def test_credit_scores():
    table = scored().assign(p=lambda t: (850 - 500 * t.p).round())
    with pytest.raises(auditor.InputError, match="--lower-is-positive"):
        audit(table)
    point = audit(table, lower_is_positive=True, threshold=700, save_scores="scores.csv").operating_point
    assert (point.threshold, point.tp) == (700, table.y[table.p <= 700].sum())
    assert pd.read_csv("scores.csv").score.tolist() == table.p.tolist()
    cheapest = audit(table, lower_is_positive=True).operating_point
    assert cheapest.tp == table.y[table.p <= cheapest.threshold].sum()


def test_costs_for_each_row():
    table = scored().assign(value=lambda t: np.where(t.index % 2, 2.5, 40))
    result = audit(table, cost_fn="value", cost_fp=2)
    flagged = table.p >= result.operating_point.threshold
    assert result.operating_point.cost == pytest.approx(
        table.value[(table.y == 1) & ~flagged].sum() + 2 * (flagged & (table.y == 0)).sum()
    )
    assert result.costs.fn == pytest.approx(table.value[table.y == 1].mean())
    assert result.operating_point.threshold == pytest.approx(2 / 23.25, rel=0.35)


def test_without_costs_they_are_assumed_and_no_saving_is_shown():
    result, positives = audit(), scored().y.sum()
    assert (result.costs.assumed, result.economics.saving) == (True, None)
    assert result.costs.fn / result.costs.fp == pytest.approx((3_000 - positives) / positives)


def test_with_scores_and_decisions_the_decisions_are_audited():
    table = scored().assign(flag=lambda t: np.where(t.p >= 0.6, "yes", "no"))
    result = audit(table, prediction="flag", cost_fn=5, cost_fp=1)
    assert confusion(result.operating_point) == confusion(audit(threshold=0.6).operating_point)
    assert result.economics.cheapest_saving.low > 0
    assert [step.status for step in result.checklist[4:6]] == ["skipped", "skipped"]


def test_decisions_in_the_targets_own_words():
    table = from_confusions(a=(30, 10, 20, 140))
    coded = table.replace({"y": {1: 2, 0: 1}})
    for decisions in (table.flag, table.flag + 1):
        assert confusion(auditor.audit(coded.assign(flag=decisions), "y", prediction="flag").operating_point) == (
            30,
            20,
            10,
            140,
        )


def test_a_constant_score_is_audited_and_has_no_skill():
    result = audit(scored().assign(p=0.3), groups="g")
    assert result.operating_point.auc_pr.value == pytest.approx(result.imbalance.positive_rate)
    assert raised(result, "no-skill")[0].status == "fail"


def test_skill_without_benefit():
    result = audit(threshold=0.5, cost_fn=100, cost_fp=1)
    assert (result.ranking.skill, raised(result, "no-benefit")[0].status) == (True, "review")
    assert result.economics.saving.value == pytest.approx(
        result.economics.cost_flag_everybody - result.operating_point.cost
    )


def test_inflated_scores_are_called_so():
    assert audit().ranking.calibration.assessment == "close"
    assert audit(scored().assign(p=lambda t: t.p**0.5)).ranking.calibration.assessment == "too_high"


@pytest.mark.parametrize(
    ("negatives", "severity"),
    [(1, "balanced"), (2, "mild"), (5, "moderate"), (20, "severe"), (100, "extreme"), (1_001, "ultra-extreme")],
)
def test_severity(negatives, severity):
    assert auditor.check(pd.DataFrame({"y": [1] + [0] * negatives}), "y").imbalance.severity == severity


def test_under_a_capacity_the_saving_is_against_what_the_team_could_do():
    table = scored()
    result = audit(capacity=0.1, cost_fn=30, cost_fp=1)
    at_random = 0.9 * 30 * table.y.sum() + 0.1 * (1 - table.y).sum()
    economics = result.economics
    assert economics.saving_within_capacity.value == pytest.approx(at_random - economics.expected_cost.value, rel=0.01)
    assert economics.saving.value < 0 < economics.saving_within_capacity.low
    assert "beyond the capacity" in raised(result, "no-benefit")[0].title
    assert result.checklist[7].figure.startswith("Saves")
    assert audit(capacity=0.1, cost_fn=2, cost_fp=1).economics.saving_within_capacity is None


def test_ties_that_leave_the_capacity_unused_are_named():
    result = audit(scored().assign(p=lambda t: pd.qcut(t.p, 5, labels=False)), capacity=0.1, cost_fn=30, cost_fp=1)
    assert "share the next score" in raised(result, "missed-aim")[0].action
    assert result.economics.saving_within_capacity is None
