"""What nobody asked about: tails, the latest period, skill and calibration within groups."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import auditor
from auditor.report import lead, page_one
from benchmarks import false_alarms, hidden_gaps
from tests.tables import raised, scored

ALWAYS_FOUND = [name for name, (_, _, most) in hidden_gaps.SITUATIONS.items() if most == 0.05]


def audit(situation, **more):
    table, options = situation(np.random.default_rng(0))
    return table, auditor.audit(table, "y", **options | more)


@pytest.mark.parametrize("name", ALWAYS_FOUND)
def test_a_situation_gives_its_finding_and_few_others(name):
    result = hidden_gaps.audited(np.random.default_rng(0), name)
    codes = [finding.code for finding in result.open_findings]
    assert (hidden_gaps.SITUATIONS[name][1] in codes, len(codes) <= 2) == (True, True), codes
    assert result.open_findings[0].title in result.save("report.html").read_text()


@pytest.mark.parametrize("extras", ["", "weight id time"])
def test_a_sound_model_on_few_rows_is_inconclusive(extras):
    setting = false_alarms.Setting(1_000, 0.01, (4, 8), extras)
    assert false_alarms.sound_audit(np.random.default_rng(0), setting) == ("inconclusive", set())


def test_a_tail_is_stored_beside_its_bands_and_charted():
    table, result = audit(hidden_gaps.the_oldest)
    bands, tails = result.fairness
    oldest = tails.groups[-1]
    edge = int(oldest.name.removesuffix(" and over"))
    assert (bands.gap("recall").is_detected, tails.part, (table.g >= edge).mean()) == (
        False,
        "tails",
        pytest.approx(0.05, abs=0.01),
    )
    assert oldest.recall.value == pytest.approx(table.query(f"g >= {edge} and y == 1").flag.mean())
    assert (lead.exhibit(result).attribute, oldest.name in page_one.headline(result)[0]) == (tails, True)


def test_the_latest_period_is_stored_only_where_it_shows_more():
    table, result = audit(hidden_gaps.of_late)
    late = table[table.day >= table.day.quantile(0.8, interpolation="higher")].query("g == 'g1' and y == 1")
    assert result.fairness[1].group("g1").recall.value == pytest.approx(late.flag.mean())
    always = table.assign(flag=table.flag * ((table.g == "g0") | (table.index % 2 == 0)))
    always = always.assign(day=table.day.to_numpy()[::-1])
    assert [each.part for each in auditor.audit(always, "y", prediction="flag", groups="g", time="day").fairness] == [
        None
    ]


def test_a_group_with_few_earlier_people_is_not_named_in_the_latest_period():
    table, options = hidden_gaps.of_late(np.random.default_rng(0))
    table.loc[[*table.day.nlargest(200).index, *table.day.nsmallest(3).index], "g"] = "new"
    whole, latest = auditor.audit(table, "y", **options).fairness
    assert ["new" in [group.name for group in each.groups] for each in (whole, latest)] == [True, False]


def test_skill_within_groups_matches_scikit_learn():
    table, result = audit(hidden_gaps.blind_spot)
    attribute = result.fairness[0]
    assert {group.name: group.roc_auc.value for group in attribute.groups} == pytest.approx(
        {name: roc_auc_score(rows.y, rows.s) for name, rows in table.groupby("g")}
    )
    assert (attribute.unskilled, raised(result, "group-calibration")) == (["g1"], [])


def test_calibration_is_against_all_rows_with_the_same_score():
    table, options = hidden_gaps.other_risk(np.random.default_rng(0))
    table["s"] = pd.qcut(table.s, 5, labels=False)
    totals = table.assign(expected=table.groupby("s").y.transform("mean")).groupby("g")[["y", "expected"]].sum()
    groups = auditor.audit(table, "y", **options | {"threshold": 3}).fairness[0].groups
    assert [group.calibration_ratio.value for group in groups] == pytest.approx((totals.y / totals.expected).tolist())


@pytest.mark.parametrize(("times", "found"), [(1.15, False), (1.6, True)])
def test_a_calibration_gap_must_matter(times, found):
    table = scored(100_000).assign(p=lambda t: t.p / 2)
    risk = table.p * np.where(table.g == "a", times, 1)
    result = auditor.audit(
        table.assign(y=np.random.default_rng(1).random(len(table)) < risk), "y", score="p", groups="g"
    )
    assert (result.fairness[0].group("a").calibration_ratio.low > 1, bool(raised(result, "group-calibration"))) == (
        True,
        found,
    )


def test_repeating_each_person_does_not_narrow_a_calibration_interval():
    table = scored(2_000).assign(who=lambda t: t.index)
    once, tenfold = (
        auditor.audit(pd.concat([table] * times), "y", score="p", groups="g", id="who")
        .fairness[0]
        .groups[0]
        .calibration_ratio
        for times in (1, 10)
    )
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high), abs=0.01)


def test_a_dozen_drifting_dates_are_one_finding():
    table = scored(6_000).assign(y=lambda t: t.y * ((t.index < 3_000) | (t.index % 2 == 0)))
    dates = {f"day_{n}": pd.date_range(f"20{n + 10}-01-01", periods=6_000, freq="h") for n in range(12)}
    (finding,) = raised(auditor.check(table.assign(**dates), "y"), "outcome-drift")
    assert sorted(finding.columns) == sorted(dates)
