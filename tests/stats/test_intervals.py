import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.stats import chi2_contingency
from sklearn.metrics import average_precision_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from auditor.stats import intervals, ranking, tests
from auditor.stats.tests import rates_vary

counts = st.integers(1, 3_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
levels = st.sampled_from([0.9, 0.95, 0.999])


def wilson(count, level=0.95):
    return intervals.wilson(count[0] / count[1], count[1], level)


@given(counts, levels)
def test_one_rate(count, level):
    assert wilson(count, level)[1:] == pytest.approx(proportion_confint(*count, 1 - level, "wilson"), abs=1e-9)
    exact = intervals.clopper_pearson(count[0] / count[1], count[1], level)
    assert exact[1:] == pytest.approx(proportion_confint(*count, 1 - level, "beta"), abs=1e-9)


@given(counts, counts, levels)
def test_a_difference(first, second, level):
    expected = confint_proportions_2indep(*first, *second, method="newcomb", alpha=1 - level)
    assert intervals.difference(wilson(first, level), wilson(second, level))[1:] == pytest.approx(expected, abs=1e-9)


@given(st.integers(40, 400), st.integers(40, 400))
def test_a_ratio_is_close_to_the_score_interval(first, second):
    expected = confint_proportions_2indep(first, 1_000, second, 2_000, method="score", compare="ratio")
    assert intervals.ratio(wilson((first, 1_000)), wilson((second, 2_000)))[1:] == pytest.approx(expected, rel=0.02)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=12))
def test_areas_with_ties(levels):
    positives, negatives = np.array([*levels, (1, 1)], float).T
    scores = -np.repeat(np.tile(np.arange(len(positives)), 2), np.append(positives, negatives).astype(int))
    labels = np.arange(len(scores)) < positives.sum()
    assert ranking.average_precision(positives, negatives).value == pytest.approx(
        average_precision_score(labels, scores)
    )
    assert ranking.roc_auc(positives, negatives).value == pytest.approx(roc_auc_score(labels, scores))


def test_the_variance_of_auc_pr_is_that_of_a_bootstrap():
    cells = np.array([[60, 50, 40, 30, 20], [20, 60, 150, 400, 1_200]], float)
    draws = np.random.default_rng(0).poisson(cells, (3_000, 2, 5))
    spread = np.var([ranking.average_precision(*draw).value for draw in draws])
    assert ranking.average_precision(*cells).variance == pytest.approx(spread, rel=0.1)


def test_five_identical_rows_a_person_are_worth_one():
    residuals = (np.arange(1_000) < 300) - 0.3
    between, within = np.array([((5 * residuals) ** 2).sum()]), np.array([5 * (residuals**2).sum()])
    assert intervals.design_effect(between, within, np.array([999]), np.array([5])) == pytest.approx([5])


def test_the_paired_test():
    differences = np.array([3.0, 1, 4, -1, 5])
    assert tests.mean_is_positive(differences) == pytest.approx(
        stats.ttest_1samp(differences, 0, alternative="greater").pvalue
    )


@pytest.mark.parametrize("sizes", [[500, 500], [2_000, 40, 12, 300, 5]])
@pytest.mark.parametrize("rate", [0.01, 0.3])
def test_equal_rates_seldom_differ(sizes, rate):
    draws = np.random.default_rng(0).binomial(sizes, rate, (2_000, len(sizes)))
    assert np.mean([tests.rates_differ(draw, np.array(sizes)) < 0.05 for draw in draws]) <= 0.055


def test_chi_square_is_that_of_scipy():
    successes, trials = np.array([61, 131, 30, 78]), np.array([149, 399, 153, 299])
    assert rates_vary(successes, trials) == pytest.approx(chi2_contingency([successes, trials - successes]).pvalue)
