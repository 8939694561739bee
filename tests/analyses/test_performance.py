"""The ROC curve, Gini, KS, score bands and the decision curve."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.integrate import trapezoid
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import auditor
from auditor.analyses.ranking.performance import _ks
from tests.tables import from_confusions, scored


@pytest.fixture(scope="module")
def audited():
    return scored(), auditor.audit(scored(), "y", score="p", threshold=0.2)


def test_gini_ks_and_the_curve(audited):
    table, result = audited
    figures = result.ranking.performance
    assert figures.gini.value == pytest.approx(2 * roc_auc_score(table.y, table.p) - 1)
    assert result.ranking.ks == pytest.approx(stats.ks_2samp(table.p[table.y == 1], table.p[table.y == 0]).statistic)
    area = trapezoid(figures.curve_recall, figures.curve_fpr)
    assert area == pytest.approx(result.ranking.roc_auc.value, abs=2e-3)


def test_decisions_alone_have_the_figures_of_one_point():
    ranking = auditor.audit(from_confusions(a=(80, 20, 120, 780)), "y", prediction="flag").ranking
    figures = ranking.performance
    assert (figures.specificity.value, figures.flags_per_case.value) == pytest.approx((780 / 900, 2.5))
    assert (figures.npv.low, figures.npv.high) == pytest.approx(proportion_confint(780, 800, method="wilson"))
    assert (figures.gini, figures.bands, ranking.decision_curve) == (None, [], [])


def test_net_benefit_is_the_mean_of_each_rows_gain(audited):
    table, result = audited
    assert [each.threshold for each in result.ranking.decision_curve[:50]] == [at / 100 for at in range(1, 51)]
    for each in result.ranking.decision_curve:
        gain = np.where(table.y, 1, -each.threshold / (1 - each.threshold))
        own = gain * (table.p >= each.threshold)
        assert (each.net_benefit, each.everybody) == pytest.approx((own.mean(), gain.mean()))
        assert each.high - each.net_benefit == pytest.approx(stats.norm.ppf(0.975) * stats.sem(own, ddof=0))


def test_bands_are_tenths_with_the_riskiest_first():
    table = scored().drop_duplicates("p")[:2_900]  # a tie at an edge could go either way
    result, tenths = auditor.audit(table, "y", score="p"), table.groupby(pd.qcut(-table.p, 10), observed=True)
    expected = tenths.agg(rows=("y", "size"), y=("y", "sum"), p=("p", "mean"))
    found = [(band.rows, band.positives, band.mean_score) for band in result.ranking.performance.bands]
    assert np.array(found) == pytest.approx(expected.to_numpy())
    assert len(result.table("bands")) == 10


def test_grades_are_bands_and_a_rare_one_joins_its_neighbour():
    table = scored().assign(points=lambda t: 700 - 50 * pd.qcut(t.p, 4, labels=False))
    table.loc[table.p.nlargest(3).index, "points"] = 300
    ranking = auditor.audit(table, "y", score="points", lower_is_positive=True).ranking
    assert [(band.rows, round(band.mean_score)) for band in ranking.performance.bands] == [
        (750, 549),
        (750, 600),
        (750, 650),
        (750, 700),
    ]
    assert ranking.decision_curve == []


def test_weights_count_as_copies():
    table = scored().assign(w=lambda t: 1 + 2 * (t.y == 0))
    weighted, copied = (
        auditor.audit(rows, "y", score="p", threshold=0.2, **options).ranking
        for rows, options in ((table, {"weight": "w"}), (table.loc[table.index.repeat(table.w)], {}))
    )
    figures = [(each.ks, each.performance.npv.value, each.decision_curve[9].net_benefit) for each in (weighted, copied)]
    assert figures[0] == pytest.approx(figures[1])


@pytest.mark.parametrize("shift", [0, 1])
def test_the_interval_of_ks_covers(shift):
    random, truth, covered = np.random.default_rng(0), 2 * stats.norm.cdf(shift / 2) - 1, []
    for _ in range(1_000):
        y = (np.arange(1_000) < 100)[np.argsort(-random.normal(shift * (np.arange(1_000) < 100)))]
        ks = _ks(np.cumsum(y) / 100, np.cumsum(~y) / 900, 100, 900)
        covered.append(ks.low <= truth <= ks.high)
    assert np.mean(covered) >= 0.93
