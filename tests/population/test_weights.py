"""--weight and --count, against the expanded table and against other libraries."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from statsmodels.stats.proportion import proportion_confint

import auditor
from auditor.counting.counts import count
from auditor.metrics import estimates
from auditor.metrics.rates import rates
from auditor.population.groups import Grouping
from auditor.population.population import AUDITED, ModelOutput, Population
from auditor.reading import limits
from tests.figures import differences
from tests.tables import confusion, loans, quick, raised, scored

Z = 1.959964


def counted():
    random = np.random.default_rng(3)
    table = pd.DataFrame({name: random.integers(size, size=900) for name, size in (("a", 4), ("b", 3), ("c", 5))})
    p = (1 / (1 + np.exp(2.5 - 0.6 * table.a - 0.4 * table.b))).round(2)
    return table.assign(
        g=random.choice(["x", "y", "z"], 900, p=[0.6, 0.39, 0.01]),
        h=random.integers(18, 90, 900),
        p=p,
        flag=(p > 0.3) * 1,
        y=pd.Series((random.random(900) < p) * 1, dtype="Int64").mask(random.random(900) < 0.04),
        price=random.choice([10, 40], 900),
        month=random.integers(1, 13, 900),
        cases=random.integers(0, 7, 900),
    )


@pytest.mark.parametrize(
    "options",
    [
        {"target": "y", "score": "p", "cost_fn": "price", "cost_fp": 8},
        {"target": "y", "score": "p", "prediction": "flag", "favourable": "negative", "tolerance": 0.02},
        {"target": "y", "score": "p", "capacity": 0.2, "time": "month", "test_from": 9},
        {"score": "p"},
        {"target": "y", "ignore": ["p", "flag", "price", "month"], "strategy": "plain,balanced,oversample,smote"},
    ],
)
def test_a_count_gives_every_figure_of_the_expanded_table(options):
    table = counted()
    expanded = table.loc[table.index.repeat(table.cases)].drop(columns="cases")
    by_count = auditor.audit(table, count="cases", groups=["g", "h"], **options)
    by_rows = auditor.audit(expanded, groups=["g", "h"], **options)
    assert by_count.data.rows == table.cases.sum()
    own_column = ("data.weighting", "data.left_out.cases", f"data.columns[{expanded.shape[1]}]")
    assert differences(by_count, by_rows, (*own_column, "findings", "verdict")) == {}
    # Only the expanded table can be suspected of copies, so the verdict is compared through the other findings.
    statuses = [
        [
            (f.code, f.status, f.message)
            for f in result.findings
            if f.code not in ("duplicate-rows", "conflicting-labels")
        ]
        for result in (by_count, by_rows)
    ]
    assert sorted(statuses[0]) == sorted(statuses[1])


def test_counts_too_large_to_expand():
    table = counted().assign(cases=lambda t: t.cases * 10**7)
    result = auditor.audit(table, "y", prediction="flag", groups="g", count="cases")
    known = table.dropna()
    assert result.operating_point.tp == (known.cases * known.y * known.flag).sum()
    recall = result.operating_point.intervals["recall"]
    assert (recall.low, recall.high) == pytest.approx(
        proportion_confint(result.operating_point.tp, (known.cases * known.y).sum(), method="wilson")
    )


@pytest.fixture(scope="module")
def survey():
    table, random = scored(6_000), np.random.default_rng(5)
    who = table.index // 4
    weight = random.lognormal(3, 0.6, len(table))[who] * np.where(table.y, 1, 3)
    return table.assign(
        w=weight, who=who, p=table.p.round(2).groupby(who).transform("max"), price=table.index % 50 + 1.0
    )


@pytest.fixture(scope="module")
def weighted(survey):
    options = {"score": "p", "threshold": 0.4, "groups": "g", "cost_fn": "price", "cost_fp": 2}
    return auditor.audit(survey, "y", weight="w", **options)


def test_every_figure_is_weighted(survey, weighted):
    y, flagged, w = survey.y, survey.p >= 0.4, {"sample_weight": survey.w}
    point, ranking = weighted.operating_point, weighted.ranking
    assert confusion(point) == tuple(metrics.confusion_matrix(y, flagged).ravel()[[3, 1, 2, 0]])
    assert [point.recall, point.precision, point.f1, point.accuracy] == pytest.approx(
        [
            score(y, flagged, **w)
            for score in (metrics.recall_score, metrics.precision_score, metrics.f1_score, metrics.accuracy_score)
        ]
    )
    assert [point.auc_pr.value, ranking.roc_auc.value, ranking.calibration.brier] == pytest.approx(
        [
            score(y, survey.p, **w)
            for score in (metrics.average_precision_score, metrics.roc_auc_score, metrics.brier_score_loss)
        ]
    )
    log_odds = np.log(survey[["p"]].clip(1e-6, 1 - 1e-6) / (1 - survey[["p"]]).clip(1e-6))
    assert ranking.calibration.slope == pytest.approx(
        LogisticRegression(C=1e9).fit(log_odds, y, **w).coef_[0, 0], abs=0.005
    )
    assert point.cost == pytest.approx((survey.w * np.where(y, survey.price * ~flagged, 2 * flagged)).sum())
    assert weighted.imbalance.positive_rate == pytest.approx(np.average(y, weights=survey.w))
    assert weighted.costs.fn == pytest.approx(np.average(survey.price, weights=survey.w * y))
    for group in weighted.fairness[0].groups:
        own = survey[survey.g == group.name]
        assert (group.n, group.positives) == (len(own), own.y.sum())
        assert group.roc_auc.value == pytest.approx(metrics.roc_auc_score(own.y, own.p, sample_weight=own.w))
        assert group.mean_score == pytest.approx(np.average(own.p, weights=own.w))


def standard_error(rate):
    """Wilson's bounds multiply to p² / (1 + z² / n), which gives back n."""
    rows = Z**2 / (rate.value**2 / (rate.low * rate.high) - 1)
    return (rate.value * (1 - rate.value) / rows) ** 0.5


@pytest.mark.parametrize("by_person", [False, True])
def test_rates_and_standard_errors_match_statsmodels(survey, by_person):
    result = auditor.audit(
        survey, "y", score="p", threshold=0.4, weight="w", id="who" if by_person else None, groups="g"
    )
    for group in result.fairness[0].groups:
        own = survey[survey.g == group.name].assign(flag=lambda t: (t.p >= 0.4) * 1)
        parts = {
            "recall": (own[own.y == 1], "flag"),
            "fpr": (own[own.y == 0], "flag"),
            "precision": (own[own.flag == 1], "y"),
            "selection": (own, "flag"),
            "outcome_rate": (own, "y"),
        }
        for name, (rows, hit) in parts.items():
            model = sm.WLS(rows[hit], np.ones(len(rows)), rows.w)
            freedom = (rows.w**2).sum() ** 2 / (rows.w**4).sum()  # Satterthwaite's, for Student's t in place of z
            expected = model.fit(cov_type="HC0").bse.iloc[0] * stats.t.ppf(0.975, freedom) / Z
            if by_person:  # people never narrow an interval, and Student's t widens it a little
                expected = max(expected, model.fit(cov_type="cluster", cov_kwds={"groups": rows.who}).bse.iloc[0])
            assert getattr(group, name).value == pytest.approx(model.fit().params.iloc[0])
            assert standard_error(getattr(group, name)) == pytest.approx(expected, rel=0.05 if by_person else 1e-5)


@pytest.mark.parametrize(
    ("name", "true"), [("precision", 80 / 100), ("selection", 100 / 4_100), ("outcome", 100 / 4_100)]
)
def test_intervals_cover_where_negatives_are_sampled_one_in_ten(name, true):
    """About two false alarms are drawn, and often none."""
    random, runs = np.random.default_rng(0), 4_000
    rows = random.poisson([80, 20, 2, 398], (runs, 4)).ravel().astype(float)
    outcome, flag, weight = (np.tile(part, runs) for part in ([1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 10, 10]))
    amounts = rows, rows * weight, rows * weight**2, rows * weight**4, rows, rows
    draws = Grouping(("run",), list(map(str, range(runs))), np.arange(4 * runs) // 4)
    population = Population(np.arange(4 * runs), outcome, *amounts, [draws], {AUDITED: ModelOutput(decisions=flag)})
    counts = count(population.take(np.flatnonzero(rows)))
    found = rates(counts, name, counts.flagged_at(None), counts.groups[0].codes, runs)
    estimates = map(found.estimate, range(runs))
    assert 0.93 <= np.mean([estimate.low <= true <= estimate.high for estimate in estimates]) <= 0.99


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_scale_of_the_weights_changes_no_rate_and_no_threshold(survey, scale):
    first, second = (
        auditor.audit(t, "y", score="p", weight="w", groups="g") for t in (survey, survey.assign(w=survey.w * scale))
    )
    moved = differences(first, second, ("data.weighting.total", "validation.weight_judged", "data.columns[3]"))
    assert [path for path in moved if "cost" not in path] == []


@pytest.mark.parametrize("learner", ["xgboost", "logistic"])
def test_a_model_fitted_on_thinned_negatives_gives_the_true_chances(learner):
    table = loans(30_000, rate=0.05)
    table = table[(table.y == 1) | (table.index % 10 == 0)].assign(w=lambda t: 10 - 9 * t.y)
    result = auditor.audit(
        table, "y", weight="w", learner=learner, strategy="all" if learner == "logistic" else "plain"
    )
    plain, *others = result.strategies
    assert plain.calibration.mean_score == pytest.approx(0.05, abs=0.005)
    assert [s.roc_auc.value for s in others if s.roc_auc] == pytest.approx(
        [plain.roc_auc.value] * sum(bool(s.roc_auc) for s in others), abs=0.01
    )
    assert "w" not in result.data.features


def test_a_saved_model_uses_the_weights():
    table = loans(8_000, rate=0.1)
    table[(table.y == 1) | (table.index % 4 == 0)].assign(w=lambda t: 4 - 3 * t.y).to_csv("a.csv", index=False)
    quick("a.csv", weight="w", learner="logistic", save_model="a.model")
    assert auditor.load_model("a.model").predict_proba(table)[:, 1].mean() == pytest.approx(0.1, abs=0.005)


def test_a_learner_without_weights_is_refused():
    with pytest.raises(auditor.InputError, match="takes no sample weights"):
        quick(loans().assign(w=lambda t: 1 + t.y), weight="w", learner=KNeighborsClassifier())


def test_floors_count_rows_and_not_weight():
    table = scored().assign(g=lambda t: t.g.mask(t.index < 5, "few"), w=lambda t: np.where(t.g == "few", 1e4, 0.01))
    result = auditor.audit(table, "y", score="p", weight="w", groups="g")
    assert ([g.name for g in result.fairness[0].groups], result.fairness[0].joined[0].rows) == (["a", "b", "c"], 5)
    assert result.fairness[0].gap("recall").verdict != "pass"  # five rows hold nearly all of the weight


def test_checks_go_by_weight():
    table = loans(4_000).assign(
        w=lambda t: np.where(t.index % 2, 9.0, 1.0), debt=lambda t: t.debt.where(t.index % 2 == 1)
    )
    assert "10%" in raised(auditor.check(table, "y", weight="w"), "missing-values")[0].message
    thinned = loans(9_000).assign(
        w=lambda t: 50 - 49 * t.y, mark=lambda t: np.where((t.y == 1) | (t.index % 700 == 0), "a", "b")
    )
    thinned = thinned.assign(mark=thinned.mark.mask((thinned.y == 1) & (thinned.index % 3 == 0), "b"))
    assert "mark" in auditor.check(thinned.drop(columns="w"), "y").data.left_out
    assert "mark" in auditor.check(thinned, "y", weight="w").data.features


@pytest.mark.parametrize(
    ("cell", "option", "message"),
    [
        ("-1", "--weight", "“-1” on line 4 is no weight"),
        ("", "--weight", "the empty cell on line 4 is no weight"),
        ("NA", "--weight", "“NA” on line 4 is no weight"),
        ("heavy", "--weight", "like “xxxxx” on line 4 is not a finite number"),
        ("inf", "--weight", "“inf” on line 4 is not a finite number"),
        ("2.5", "--count", "like “#.#” on line 4 is no count"),
        ("-2", "--count", "like “-#” on line 4 is no count"),
        ("1", "--weight w --count", "cannot be given together"),
        ("1", "--weight s --weight", "--weight was given more than once"),
        ("1", "--score", "--score was given more than once"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run, cell, option, message):
    Path("a.csv").write_text(f"s,y,w\n0.1,0,1\n0.9,1,2\n0.4,0,{cell}\n0.6,1,1\n")
    done = run("audit", "a.csv", "--target", "y", "--score", "s", *option.split(), "w", "--save-scores", "s.csv")
    assert (done.returncode, message in done.stderr, [path.name for path in Path().iterdir()]) == (2, True, ["a.csv"])


def test_one_option_under_two_names_is_refused():
    with pytest.raises(auditor.InputError, match="one option"):
        auditor.check(loans(), group="kind", groups="region")


def test_rows_without_weight_are_left_out_and_counted():
    result = auditor.check(loans().assign(w=lambda t: t.index % 10), "y", weight="w")
    assert (result.data.rows_left_out, result.verdict) == ({"zero weight": 150}, "pass")


def test_the_rarer_class_is_the_rarer_by_weight():
    table = pd.DataFrame({"y": ["bad"] * 60 + ["good"] * 40, "w": [1] * 60 + [20] * 40})
    assert auditor.check(table, "y", weight="w").data.positive_values == ["bad"]


def sampled_unevenly(name):
    random = np.random.default_rng(0)
    heavy = random.random(4_000) < 0.5
    y = random.random(4_000) < np.where(heavy, 0.6, 0.3)
    return loans(4_000).assign(y=y * 1, **{name: np.where(heavy, 9_000, 1_000) + random.integers(200, size=4_000)})


@pytest.mark.parametrize("name", ["sample_weight", "SurveyWeight", "PERWT", "pwgtp", "WTMEC2YR", "weight", "ipw"])
def test_a_weight_that_was_not_named_is_noticed(name):
    result = auditor.check(sampled_unevenly(name), "y")
    (finding,) = raised(result, "unused-weights")
    assert (finding.status, finding.columns, result.data.left_out) == ("review", [name], {name: "weight"})
    assert raised(auditor.check(sampled_unevenly(name), "y", keep=name), "unused-weights") == []


def test_a_weight_that_moves_nothing_is_a_note():
    table = loans(4_000).assign(sample_weight=np.random.default_rng(1).lognormal(0, 1, 4_000))
    assert raised(quick(table, groups="region"), "unused-weights")[0].status == "note"


def test_a_weight_that_moves_only_an_error_rate_needs_review():
    table = scored(8_000).assign(sample_weight=lambda t: np.where((t.y == 1), np.where(t.p > 0.35, 1.6, 0.4), 1))
    assert "recall" in raised(auditor.audit(table, "y", score="p", threshold=0.35), "unused-weights")[0].message


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("weight", lambda r: r.normal(78, 17, 1_500).clip(35).round(1)),
        ("Weight", lambda r: r.normal(3_300, 550, 1_500).round()),
        ("wt", lambda r: r.gamma(3, 8, 1_500).round(1) + 2.5),
        ("birth_weight", lambda r: r.normal(1, 0.1, 1_500)),
        ("weight", lambda r: r.normal(78, 17, 1_500).clip(35).round(-1)),
        ("person_weight", lambda r: r.normal(75, 14, 1_500).round(1)),
        ("birthwt", lambda r: r.lognormal(8, 0.5, 1_500)),
        ("count", lambda r: r.poisson(5, 1_500)),
        ("frequency", lambda r: r.poisson(5, 1_500)),
    ],
)
def test_a_body_weight_or_a_count_of_events_is_a_feature(name, values):
    assert name in auditor.check(loans().assign(**{name: values(np.random.default_rng(0))}), "y").data.features


@pytest.mark.parametrize("name", ["count", "n", "Freq", "number_of_applicants"])
def test_a_count_that_was_not_named_is_noticed(name):
    cells = [
        (y, g, unit, n) for unit in "uvwxyz" for y, g, n in ((1, "m", 60), (0, "m", 40), (1, "f", 20), (0, "f", 80))
    ]
    table = pd.DataFrame(cells, columns=["y", "g", "unit", name])
    assert "would be 20%, not 50%" in raised(auditor.check(table, "y", groups="g"), "unused-weights")[0].message
    groups = auditor.check(table, "y", groups="g", count=name).fairness[0].groups
    assert [(g.n, g.outcome_rate.value) for g in groups] == [(600, 0.2), (600, 0.6)]


def test_counted_lines_are_not_people():
    table = scored(600).assign(cell_id=lambda t: t.index + 1_000, cases=50)
    recall = auditor.audit(table, "y", score="p", threshold=0.2, count="cases").operating_point.intervals["recall"]
    assert standard_error(recall) == pytest.approx((recall.value * (1 - recall.value) / (50 * table.y.sum())) ** 0.5)


def test_a_reference_model_on_more_cases_than_fit(monkeypatch):
    monkeypatch.setattr(limits, "TRAINING_ROWS", 5_000)
    table = counted().dropna().drop(columns=["p", "flag"]).assign(cases=lambda t: t.cases * 10**4)
    result = quick(table, count="cases", groups="g")
    assert result.operating_point.tp + result.operating_point.fn == (table.cases * table.y).sum()
    assert result.data.sample_rows == pytest.approx(5_000, rel=0.05)


def test_the_interval_of_auc_pr_covers_where_negatives_are_sampled_one_in_ten():
    """With 1% positive, the highest scores often hold no sampled negative. Without allowing for that, it is 85%."""

    def drawn(random, rows):
        score = expit(-5.4 + 1.3 * random.normal(size=rows))
        return score, (random.random(rows) < score) * 1

    random, covered = np.random.default_rng(0), []
    true = metrics.average_precision_score(*drawn(random, 2_000_000)[::-1])
    for _ in range(400):
        score, y = drawn(random, 10_000)
        weight, rows = np.where(y, 1.0, 10.0), np.ones(len(y))
        amounts = rows, weight, weight**2, weight**4, weight, weight**2
        population = Population(np.arange(len(y)), y, *amounts, [], {AUDITED: ModelOutput(score, score)})
        found = estimates.auc_pr(count(population.take(np.flatnonzero(random.random(len(y)) < 1 / weight))))
        covered.append(found.low <= true <= found.high)
    assert 0.93 <= np.mean(covered) < 1


@pytest.mark.parametrize(("name", "scale"), [("weight", 60), ("weight", 0.03), ("_LLCPWT", 300), ("wtssall", 1)])
def test_a_long_tail_marks_a_weight(name, scale):
    table = loans().assign(**{name: scale * np.random.default_rng(0).lognormal(0, 0.6, 1_500)})
    assert auditor.check(table, "y").data.left_out == {name: "weight"}


def test_a_weight_beside_a_length_is_that_of_a_thing():
    random = np.random.default_rng(0)
    parcels = loans().assign(weight=random.lognormal(1, 0.9, 1_500), length_cm=random.normal(40, 9, 1_500))
    assert "weight" in auditor.check(parcels, "y").data.features


def published(**more):
    cells = [(1, "m", 800), (0, "m", 200), (1, "f", 1_000), (0, "f", 8_000)]
    return pd.DataFrame(cells, columns=["y", "g", "count"]).assign(**more)


def test_a_row_number_does_not_hide_a_count():
    table = pd.concat([published(unit=unit) for unit in "abcdefghij"]).assign(line=range(40))
    assert auditor.check(table, "y").data.left_out["count"] == "count"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.concat([published(), published(g="Total").groupby(["y", "g"], as_index=False).sum()]), "every case twice"),
        (published(count=["800", "200", "1.000", "8.000"]), "--decimal"),
        (published(count=0), "zero in every row"),
        (published(count=[1, 2, 3, 1e19]), "too large"),
    ],
)
def test_counts_that_would_be_misread_are_refused(table, cause):
    table.to_csv("counts.csv", index=False)
    with pytest.raises(auditor.InputError, match=cause):
        auditor.check("counts.csv", "y", groups="g", count="count")


def test_a_group_that_is_only_called_total_is_counted():
    table = pd.concat([published(), published(g="Total").head(2)])
    assert auditor.check(table, "y", groups="g", count="count").data.rows_audited == 11_000
