"""The training file, the calendar's periods, and people who are scored many times."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import auditor
from auditor.reading import limits
from benchmarks.validation import quarters
from tests.tables import confusion, loans, quick, raised

DRIFTING = quarters(np.random.default_rng(0), 8_000, shift=0.8)
STABLE = quarters(np.random.default_rng(0), 16_000)
EARLIER = quarters(np.random.default_rng(1), 4_000, first="2020Q1")


def monitor(table, **options):
    return auditor.audit(table, "y", **{"score": "s", "time": "quarter", "threshold": 0.15} | options)


def psi(before, after, weights=None):
    edges = np.quantile(before, np.arange(1, 10) / 10, weights=weights, method="inverted_cdf")
    first, second = (
        np.bincount(np.searchsorted(edges, values), w, 10) / (len(values) if w is None else w.sum())
        for values, w in ((before, weights), (after, None))
    )
    return ((second - first) * np.log(second / first)).sum()


def test_each_quarter_has_its_figures():
    result = monitor(DRIFTING, groups="g")
    for period, (name, rows) in zip(result.periods, DRIFTING.groupby("quarter"), strict=True):
        flagged, y = rows.s >= 0.15, rows.y == 1
        gaps = [np.ptp(flagged[side].groupby(rows.g).mean()) for side in (y, ~y)]
        shares = flagged.groupby(rows.g).mean()
        assert (period.name, period.rows) == (name, len(rows))
        assert (period.roc_auc.value, period.score_psi, period.observed_over_expected.value) == pytest.approx(
            (roc_auc_score(rows.y, rows.s), psi(DRIFTING.s[:1_000], rows.s), rows.y.mean() / rows.s.mean())
        )
        assert (period.worst_gap, period.lowest_ratio) == pytest.approx((max(gaps), shares.min() / shares.max()))
    (finding,) = result.open_findings
    assert (finding.code, finding.columns) == ("score-drift", ["s", "quarter", "x0"])
    assert "first breach the limit in 2024Q2" in finding.title
    assert len(result.table("periods")) == 8


@pytest.mark.parametrize(
    ("spell", "period", "names"),
    [
        (lambda day: day.dt.strftime("%Y-%m"), "month", ["2023-01", "2023-04"]),
        (lambda day: day.dt.strftime("%b-%y"), None, ["2023Q1", "2023Q2"]),
        (lambda day: day.dt.strftime("%m/%Y"), None, ["2023Q1", "2023Q2"]),
        (lambda day: "Q" + day.dt.quarter.astype(str) + day.dt.strftime(" %Y"), None, ["2023Q1", "2023Q2"]),
        (lambda day: day.dt.strftime("%Y%m").astype(int), None, ["2023Q1", "2023Q2"]),
        (lambda day: day.dt.strftime("%Y%m%d").astype(int), "year", ["2023", "2024"]),
        (lambda day: day + pd.to_timedelta(np.arange(len(day)) % 89, "D"), None, ["2023Q1", "2023Q2"]),
        (lambda day: day.dt.year, None, ["2023", "2024"]),
    ],
)
def test_ways_to_write_a_time(spell, period, names):
    table = DRIFTING[::8]
    day = pd.Series(pd.PeriodIndex(table.quarter, freq="Q").start_time, table.index)
    result = monitor(table.assign(quarter=spell(day)), period=period)
    assert [each.name for each in result.periods[:2]] == names


def test_quarters_without_outcomes_yet():
    is_early_default = (DRIFTING.y == 1) & (DRIFTING.index % 12 == 0)
    result = monitor(DRIFTING.assign(y=DRIFTING.y.mask((DRIFTING.quarter >= "2024Q2") & ~is_early_default)))
    assert result.periods[0].roc_auc
    last = result.periods[-1]
    assert (last.roc_auc, last.selection.value) == (None, pytest.approx((DRIFTING.s[-1_000:] >= 0.15).mean()))
    assert list(result.timeline.moved) == ["x0"]
    assert [finding.code for finding in result.open_findings] == ["score-drift"]


def test_a_few_stray_rows_are_no_period_and_no_baseline():
    table = DRIFTING.copy()
    table.loc[:2, "quarter"], table.loc[3:20, "quarter"] = "2022Q3", "2022Q4"
    result = monitor(table)
    assert (result.periods[0].name, result.periods[0].rows) == ("2022Q3 to 2022Q4", 21)
    assert (result.timeline.baseline[-1], result.timeline.first_breach) == ("2023Q1", "2024Q2")


def test_a_large_table_gives_the_same_periods(monkeypatch):
    small = monitor(DRIFTING)
    monkeypatch.setattr(limits, "MOST_ROWS", 4_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 3_000)
    large = monitor(DRIFTING)
    assert large.data.sample_rows
    for first, second in zip(small.periods, large.periods, strict=True):
        assert (first.name, first.rows, first.selection) == (second.name, second.rows, second.selection)
        assert first.score_psi == pytest.approx(second.score_psi, abs=0.02)


def test_a_retrained_reference_model_is_not_said_to_drift():
    result = quick(DRIFTING.drop(columns="s"), time="quarter")
    assert result.timeline.is_retrained
    assert "score-drift" not in [finding.code for finding in result.findings]


def test_bins_are_frozen_on_the_weighted_training_rows():
    train = EARLIER[(EARLIER.y == 1) | (EARLIER.index % 5 == 0)].assign(w=lambda t: 5 - 4 * t.y)
    result = monitor(DRIFTING, train=train, weight="w")
    training, weights = result.training_data, train.w.to_numpy()
    assert result.periods[-1].score_psi == pytest.approx(psi(train.s, DRIFTING.s[-1_000:], weights))
    assert (training.columns[0].column, training.columns[0].psi) == (
        "x0",
        pytest.approx(psi(train.x0, DRIFTING.x0, weights)),
    )
    drop = roc_auc_score(train.y, train.s, sample_weight=weights) - roc_auc_score(DRIFTING.y, DRIFTING.s)
    assert training.roc_auc_drop.value == pytest.approx(drop)
    assert raised(result, "feature-drift")[0].columns == ["x0"]
    assert not raised(result, "train-overlap")


def test_rows_and_people_in_both_files():
    test, train = (loans(1_000, seed).assign(patient_id=np.arange(1_000) + 5_000 * seed) for seed in (1, 2))
    assert not raised(auditor.check(test, "y", train=train), "train-overlap")
    copied = auditor.check(test.drop(columns="patient_id"), "y", train=pd.concat([train, test[:100]]))
    assert (copied.open_findings[0].code, copied.training_data.overlap.copies) == ("train-overlap", 100)
    shared = auditor.check(test, "y", train=train.assign(patient_id=train.patient_id - 4_200))
    assert (shared.open_findings[0].columns, shared.training_data.overlap.people) == (["patient_id"], 200)


def test_like_rows_and_row_numbers_are_no_overlap():
    test, train = (loans(1_000, seed)[["kind", "region", "y"]].assign(customer_id=range(1_000)) for seed in (1, 2))
    assert raised(auditor.check(test, "y", train=train), "train-overlap")[0].status == "note"


def test_a_reference_model_learns_from_the_training_file_alone():
    test, train = loans(800, 1), loans(1_200, 2)
    result = quick(test, train=train.assign(kind=train.kind.str.upper()), groups="region", save_scores="a.csv")
    assert (sum(confusion(result.operating_point)), result.validation.train_rows) == (800, 1_200)
    assert result.ranking.roc_auc.value > 0.75
    other = quick(test.assign(y=test.y.to_numpy()[::-1]), train=train, groups="region", save_scores="b.csv")
    assert other.operating_point.threshold == result.operating_point.threshold
    assert pd.read_csv("a.csv").score.equals(pd.read_csv("b.csv").score)
    with pytest.raises(auditor.InputError, match="lacks “debt”"):
        quick(test, train=train.drop(columns="debt"))


def test_each_id_is_judged_once():
    random = np.random.default_rng(0)
    stay = random.integers(0, 600, 5_000)
    y = (stay % 5 == 0) & (random.random(5_000) < 0.4)
    table = pd.DataFrame({"stay": stay, "y": y * 1, "s": (random.random(5_000) + 0.3 * y).round(4), "g": stay % 2})
    table = table.assign(flag=random.random(5_000) < 0.05 + 0.3 * y, loss=y * random.integers(1, 9, 5_000))
    stays = table.groupby("stay").max()
    for options in (
        {"score": "s", "threshold": 1},
        {"score": "s", "prediction": "flag", "cost_fn": "loss", "cost_fp": 1},
    ):
        result, by_hand = (
            auditor.audit(table, "y", id="stay", per_id=True, groups="g", **options),
            auditor.audit(stays, "y", groups="g", **options),
        )
        ours, theirs = (
            (confusion(r.operating_point), r.operating_point.cost, r.ranking.roc_auc.value) for r in (result, by_hand)
        )
        assert ours == theirs
        assert (result.data.rows, result.data.rows_audited) == (5_000, len(stays))
        assert not raised(result, "rows-left-out")
    assert "count people, not rows" in result.save("r.html").read_text()
    assert "count rows, not people" in auditor.audit(table, "y", score="s", id="stay").save("r.html").read_text()


def test_each_rival_has_its_own_highest_score_for_an_id():
    table = STABLE.assign(stay=STABLE.index // 4, points=-STABLE.x0, flag=STABLE.x1 > 1)
    stays = table.groupby("stay").agg({"y": "max", "points": "min", "flag": "max"})
    points, flag = auditor.audit(table, "y", score="s", id="stay", per_id=True, versus=["points", "flag"]).versus
    assert (points.roc_auc.value, flag.selection) == pytest.approx(
        (roc_auc_score(stays.y, -stays.points), stays.flag.mean())
    )


def open_codes(result):
    return [finding.code for finding in result.open_findings]


def test_the_same_points_come_to_mean_twice_the_risk():
    random, late = np.random.default_rng(2), STABLE.quarter == "2024Q4"
    train, table = (each.assign(s=(600 - 40 * logit(each.s)).round()) for each in (EARLIER, STABLE))
    table["y"] = table.y.mask(late, random.random(len(table)) < 2 * STABLE.s).astype(int)
    true_ratio = table.y[late].mean() / STABLE.s[late].mean()
    for options in ({}, {"train": train}):
        result = monitor(table, lower_is_positive=True, threshold=670, **options)
        assert open_codes(result) == ["calibration-drift"]
        assert (
            result.periods[-1].observed_over_expected.low < true_ratio < result.periods[-1].observed_over_expected.high
        )
    old, new = (
        monitor(table[table.quarter == name], lower_is_positive=True, threshold=670) for name in ("2024Q3", "2024Q4")
    )
    assert "data" in [change.section for change in auditor.compare(old, new).regressions]


def test_a_model_that_ranks_worse_than_in_training_or_than_last_quarter():
    noisy = STABLE.s.where(STABLE.index % 2 == 0, STABLE.s.to_numpy()[::-1])
    assert "training-drop" in open_codes(auditor.audit(STABLE.assign(s=noisy), "y", score="s", train=EARLIER))
    result = monitor(STABLE.assign(s=STABLE.s.mask(STABLE.quarter == "2024Q4", STABLE.s.to_numpy()[::-1])))
    assert f"2024Q4. ROC AUC is {result.periods[-1].roc_auc.value:.2f}" in raised(result, "skill-decay")[0].message


def test_a_feed_that_broke_in_a_quarter_without_outcomes():
    late = STABLE.quarter == "2024Q4"
    result = monitor(STABLE.assign(y=STABLE.y.mask(late), x2=STABLE.x2.mask(late)))
    assert [(finding.code, finding.columns) for finding in result.open_findings] == [("feature-drift", ["x2"])]


def test_a_shift_in_decisions_alone_or_in_tiny_periods():
    table = quarters(np.random.default_rng(3), 4_000, shift=1.5).drop(columns="y")
    assert open_codes(auditor.audit(table.assign(d=table.s > 0.15), prediction="d", time="quarter")) == ["score-drift"]
    tiny = table[::10].assign(month=np.repeat(pd.period_range("2023-01", periods=25, freq="M").astype(str), 16))
    assert open_codes(auditor.audit(tiny, score="s", time="month", period="month")) == ["score-drift"]


def test_copies_in_a_file_that_pandas_rewrote_and_people_who_cannot_be_compared():
    test = loans(600, 1).assign(kind=lambda t: t.kind.replace("car", "?"), patient=np.arange(600) // 2)
    rewritten = test.replace("?", None).drop(columns="patient")
    assert auditor.check(test, "y", train=rewritten).training_data.overlap.copies == 600
    assert (
        raised(auditor.check(test, "y", id="patient", train=loans(600, 2)), "train-overlap")[0].status == "inconclusive"
    )


def test_a_model_that_memorises_its_rows_has_not_drifted():
    from sklearn.ensemble import RandomForestClassifier

    train, test = (loans(2_000, seed)[["income", "debt", "years", "y"]] for seed in (0, 1))
    forest = RandomForestClassifier(30, random_state=0).fit(train.drop(columns="y"), train.y)
    result = auditor.audit(test, "y", model=forest, train=train)
    assert (result.training_data.score_psi > 0.25, raised(result, "score-drift")[0].status) == (True, "note")
