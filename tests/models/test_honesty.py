"""Nothing may let a model see the rows that judge it."""

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.tables import loans, quick, raised


def noise(rows):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(rows, 4))).add_prefix("x")
    return table.assign(
        code=random.choice([f"c{n}" for n in range(60)], rows), y=(random.random(rows) < 0.2).astype(int)
    )


def people(name):
    table = noise(500).assign(**{name: [f"k{n}" for n in range(500)]}).loc[lambda t: t.index.repeat(10)]
    return table.assign(x0=table.x0 + np.random.default_rng(2).normal(0, 0.01, len(table)))


@pytest.mark.parametrize(
    "table", [noise(1_500), pd.concat([noise(700)] * 3), people("patient_id")], ids=["noise", "copies", "people"]
)
def test_no_strategy_finds_skill_in_noise(table):
    result = auditor.audit(table, "y", strategy="all")
    assert len(result.strategies) == 10
    assert [s.name for s in result.strategies if s.auc_pr and s.auc_pr.low > table.y.mean()] == []
    assert (result.verdict, result.operating_point.strategy) == ("fail", "plain")


def test_copies_with_few_distinct_values_stay_together():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(800, 12))).assign(y=(random.random(800) < 0.3).astype(int))
    quick(pd.concat([table] * 3), save_scores="scores.csv")
    folds = pd.read_csv("scores.csv").fold.to_numpy().reshape(3, 800)
    assert (folds == folds[0]).all()


@pytest.mark.parametrize(
    ("name", "options"), [("who", {"id": "who"}), ("who", {}), ("member_no", {"ignore": "member_no"})]
)
def test_one_persons_rows_share_a_fold(name, options):
    table = people(name)
    quick(table, save_scores="scores.csv", **options)
    assert pd.read_csv("scores.csv").fold.groupby(table[name].to_numpy()).nunique().max() == 1


@pytest.fixture
def dated():
    return (
        loans(1_800)
        .assign(day=pd.date_range("2020-01-01", periods=600).repeat(3))
        .sample(frac=1, random_state=0, ignore_index=True)
    )


def test_folds_run_forward_in_time(dated):
    result = quick(dated, time="day", save_scores="scores.csv")
    scores = pd.read_csv("scores.csv")
    spans = dated.day[scores.row - 1].groupby(scores.fold.to_numpy()).agg(["min", "max"])
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()
    assert (len(scores), result.validation.rows_judged, spans["min"].min()) == (
        1_500,
        1_500,
        pd.Timestamp("2020-04-10"),
    )


def test_later_labels_choose_nothing(dated):
    options = {"time": "day", "test_from": "2021-01-01", "strategy": ["plain", "balanced"]}
    result = auditor.audit(dated, "y", **options, save_scores="a.csv")
    flipped = dated.assign(y=dated.y.where(dated.day < "2021", 1 - dated.y))
    other = auditor.audit(flipped, "y", **options, save_scores="b.csv")
    assert (result.validation.train_rows, result.validation.rows_judged) == (366 * 3, 234 * 3)
    assert result.operating_point.threshold == other.operating_point.threshold
    assert pd.read_csv("a.csv").score.equals(pd.read_csv("b.csv").score)


def test_a_split_outside_the_data_is_refused(dated):
    with pytest.raises(auditor.InputError, match="Choose an earlier point in “day”"):
        quick(dated, time="day", test_from="2030-01-01")


def test_a_leak_is_left_out_unless_kept():
    table = loans().assign(written_off=lambda t: t.y)
    assert quick(table).operating_point.auc_pr.value < 0.8
    kept = quick(table, keep="written_off")
    assert (kept.operating_point.auc_pr.value, raised(kept, "target-leak")[0].status) == (1, "review")


@pytest.mark.parametrize("marked", [True, False])
def test_repeated_people_are_found_without_a_telling_name(marked):
    table = noise(300).round(2).assign(q=np.arange(300)).loc[lambda t: t.index.repeat(10)]
    table = table.assign(reading=np.random.default_rng(0).normal(size=3_000))
    result = quick(table if marked else table.drop(columns="q"))
    assert (result.ranking.skill, len(raised(result, "repeated-subjects"))) == (False, 1)


def test_a_leak_through_two_columns_is_too_good():
    table = loans(4_000).assign(billed=lambda t: t.index % 10 * 50).assign(paid=lambda t: t.billed - 20 * t.y)
    assert raised(quick(table), "too-good")[0].status == "review"


def test_a_capacity_that_later_rows_overrun(dated):
    table = dated.assign(s=(100 - dated.income) * np.where(dated.day < "2021", 1, 1.5))
    result = auditor.audit(table, "y", score="s", time="day", test_from="2021-01-01", capacity=0.1)
    assert "beyond the capacity of 10%" in raised(result, "missed-aim")[0].title


def test_with_two_periods_the_threshold_is_still_judged_on_other_rows():
    table = loans(1_200).assign(year=[2023, 2024] * 600)
    quick(table, time="year", save_scores="a.csv")
    quick(table.assign(y=table.y.where(table.year == 2023, 1 - table.y)), time="year", save_scores="b.csv")
    scores = pd.read_csv("a.csv")
    assert (len(scores), scores.fold.nunique()) == (600, 5)
    assert scores.score.equals(pd.read_csv("b.csv").score)
