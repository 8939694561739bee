import operator

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import auditor
from benchmarks import hidden_gaps, subgroups
from benchmarks.simulation import share
from tests.tables import raised


def members(table, subgroup):
    """The rule, applied as a reader would."""
    relations = {"<": operator.lt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
    held = pd.Series(True, table.index)
    for each in subgroup.conditions:
        column = table[each.column]
        if each.relation == "missing":
            held &= column.isna()
        else:
            held &= relations[each.relation](column, float(each.value) if each.relation in ("<", ">=") else each.value)
    return held


def risky(rows, extra):
    """`extra` gives the log-odds that the scores do not know of."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 4)).round(2)).add_prefix("x")
    table = table.assign(
        site=random.choice(list("abcde"), rows), lab=np.where(random.random(rows) < 0.1, np.nan, 1 + table.x3**2)
    )
    return table.assign(s=expit(table.x0 - 2), y=(random.random(rows) < expit(table.x0 - 2 + extra(table))) * 1)


def found(table, **options):
    return auditor.audit(table, "y", score="s", **options).subgroups.of_kind("mispredicted")


def test_a_rule_gives_its_own_figures():
    table, _ = hidden_gaps.one_site(np.random.default_rng(0))
    result = auditor.audit(table, "y", score="s", threshold=0.2)
    (subgroup,) = result.subgroups.of_kind("mispredicted")
    rows, misses = table[members(table, subgroup)], table.y * (table.s < 0.2)
    assert sorted(raised(result, "weak-subgroup")[0].columns) == ["site", "x4"]
    assert (subgroup.rows, subgroup.positives) == (len(rows), rows.y.sum())
    assert subgroup.recall.value == pytest.approx((rows.s[rows.y == 1] >= 0.2).mean())
    assert subgroup.share_of_misses == pytest.approx(misses[rows.index].sum() / misses.sum())
    assert subgroup.expected_rate == pytest.approx(rows.s.mean(), abs=0.02)
    assert "site is “s2”" in result.table("subgroups").rule[0]


def test_one_cause_is_one_rule_and_two_are_two():
    one = found(risky(30_000, lambda t: 1.0 * (t.site == "a")))
    assert [[(c.column, c.value) for c in each.conditions] for each in one] == [[("site", "a")]]
    two = found(risky(30_000, lambda t: 1.0 * (t.site == "a") - 1.5 * t.lab.isna()))
    assert [each.conditions[0].column for each in two] == ["site", "lab"]


def test_a_miscalibrated_group_is_not_found_again():
    table = risky(30_000, lambda t: 1.0 * (t.site == "a")).assign(town=lambda t: t.site.mask(t.index % 9 == 0, "b"))
    result = auditor.audit(table, "y", score="s", groups="site")
    assert (len(raised(result, "group-calibration")), raised(result, "weak-subgroup")) == (1, [])


def test_a_trifle_is_not_found_in_a_large_table():
    assert found(risky(200_000, lambda t: 0.15 * (t.site == "a"))) == []


def test_low_risk_rows_that_hold_the_misses_get_a_sentence_and_no_review():
    table = risky(20_000, lambda t: 0).assign(flag=lambda t: (t.s > 0.15) * 1)
    for options in ({"score": "s", "threshold": 0.15, "ignore": "flag"}, {"prediction": "flag", "ignore": "s"}):
        result = auditor.audit(table, "y", **options)
        (missed,) = result.subgroups.found
        assert (result.verdict, missed.kind, missed.conditions[0].column) == ("pass", "missed", "x0")
        assert "this calls for no review" in result.save("report.html").read_text()


def test_a_rule_names_no_value_of_a_few_people():
    table = risky(6_000, lambda t: 3.0 * (t.index < 300))
    table = table.assign(
        site=table.site.mask(table.index < 300, "secret"), who=np.where(table.index < 300, table.index % 5, table.index)
    )
    assert "secret" not in auditor.audit(table, "y", score="s", id="who").to_json().decode()


def test_the_search_finds_what_is_planted_and_little_else():
    assert share(lambda random: subgroups.is_found(random, "one tail", odds=3, rows=5_000), 10) >= 0.9
    assert share(lambda random: subgroups.any_found(random, rows=2_000, rows_each=5), 10) == 0


def test_a_condition_that_only_leaves_out_a_few_people_is_dropped():
    table = risky(20_000, lambda t: 1.2 * (t.site == "a"))
    table["grade"] = np.where(table.site == "a", "u", np.resize(["u", "v"], len(table)))
    table.loc[table.index[(table.site == "a") & (table.y == 0)][:3], "grade"] = "v"
    assert [(each.column, each.value) for each in found(table)[0].conditions] == [("site", "a")]


def test_a_few_grades_are_expected_to_hold_a_range_of_risks():
    table = risky(40_000, lambda t: t.x0 / 2)
    result = auditor.audit(table.assign(s=pd.qcut(table.s, 4, labels=False)), "y", score="s")
    assert [finding.status for finding in raised(result, "weak-subgroup")] == ["note"]
