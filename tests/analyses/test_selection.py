"""Impact ratios, where there is a decision and often no outcome."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.proportion import confint_proportions_2indep

import auditor
from auditor.population.groups import is_unknown
from auditor.stats.tests import fisher
from tests.tables import applicants, from_confusions, raised, scored

EXAM = applicants(["team"], ("p", 70, 43), ("q", 30, 10), ("r", 25, 7))
CROSSED = applicants(
    ["sex", "race"],
    ("M", "White", 3_000, 1_500),
    ("F", "White", 3_000, 1_500),
    ("M", "Black", 900, 495),
    ("F", "Black", 400, 100),
)


@pytest.fixture(params=["check", "audit"])
def select(request):
    """The same decisions as a table's outcome, and as a tool's output."""

    def run(table, groups, **options):
        options = {"groups": groups, "favourable": "positive"} | options
        if request.param == "check":
            return auditor.check(table, "hired", **options)
        return auditor.audit(table, prediction="hired", **options)

    return run


def impacts(result, at=0):
    return {each.group: each for each in result.fairness[at].allocations[0].impacts}


def test_small_groups_far_behind_need_review(select):
    result = select(EXAM, "team")
    found = impacts(result)
    assert result.verdict == "review"
    for name, (rows, hired) in {"q": (30, 10), "r": (25, 7)}.items():
        assert found[name].ratio.value == pytest.approx(hired / rows / (43 / 70))
        assert found[name].p_value == pytest.approx(stats.fisher_exact([[hired, rows - hired], [43, 27]]).pvalue)
        assert found[name].shortfall == round(rows * 43 / 70 - hired)
        expected = confint_proportions_2indep(hired, rows, 43, 70, compare="ratio", method="score", correction=False)
        assert (found[name].ratio.low, found[name].ratio.high) == pytest.approx(expected, abs=0.02)


def test_one_intersection_needs_review(select):
    result = select(CROSSED, ["sex", "race"])
    assert (result.verdict, result.open_findings[0].columns) == ("review", ["sex", "race"])
    ratios = {name: each.ratio and each.ratio.value for name, each in impacts(result, 2).items()}
    expected = {"F × Black": 25 / 55, "F × White": 50 / 55, "M × White": 50 / 55, "M × Black": None}
    assert ratios == pytest.approx(expected)


@pytest.mark.parametrize("word", ["", "Unknown", "Declined to state", "Prefer not to say"])
def test_people_of_unknown_group_are_only_counted(select, word):
    result = select(applicants(["sex"], ("F", 2_000, 1_000), ("M", 2_000, 1_000), (word, 400, 320)), "sex")
    table = result.fairness[0].allocations[0]
    assert (result.verdict, table.lowest_ratio, table.unknown) == ("pass", 1, 400)


def test_exactly_four_fifths_is_not_under_it(select):
    result = select(applicants(["sex"], ("F", 1_000, 408), ("M", 1_000, 510)), "sex")
    assert (result.verdict, impacts(result)["F"].ratio.value) == ("pass", pytest.approx(0.8))
    assert "is 0.80, not under four-fifths" in result.save("r.md").read_text()


def test_a_low_ratio_within_chance_is_no_pass(select):
    assert select(applicants(["sex"], ("F", 40, 10), ("M", 40, 16)), "sex").verdict == "inconclusive"


def test_the_policy_sets_another_limit(select):
    table = applicants(["sex"], ("F", 4_000, 1_700), ("M", 4_000, 2_000))  # 0.85
    assert [select(table, "sex", policy=p).verdict for p in ({}, {"min_ratio": 0.9})] == ["pass", "review"]
    assert select(table, "sex", policy={"min_ratio": 0.7}).looser_policy


def test_a_named_reference(select):
    table = applicants(["race"], ("Asian", 2_000, 1_100), ("White", 2_000, 1_000), ("Black", 2_000, 840))
    assert select(table, "race").verdict == "review"
    result = select(table, "race", reference="race=white")
    assert (result.verdict, impacts(result)["Black"].ratio.value) == ("pass", pytest.approx(0.84))
    assert impacts(result)["Asian"].ratio.value == pytest.approx(1.1)
    with pytest.raises(auditor.InputError, match=r"“Green” is no known group.*“Asian”"):
        select(table, "race", reference="race=Green")


def test_the_worst_off_as_reference_is_a_looser_policy(select):
    assert select(applicants(["sex"], ("F", 2_000, 500), ("M", 2_000, 1_000)), "sex", reference="sex=F").looser_policy


def test_a_flag_that_declines():
    table = applicants(["sex"], ("F", 1_000, 700), ("M", 1_000, 500)).rename(columns={"hired": "declined"})
    result = auditor.audit(table, prediction="declined", groups="sex", favourable="negative")
    assert (result.verdict, impacts(result)["F"].ratio.value) == ("review", pytest.approx(0.3 / 0.5))
    assert "counts as approved unless “declined” is “1”" in result.save("r.md").read_text()


def test_without_a_side_it_is_a_note():
    result = auditor.audit(CROSSED, prediction="hired", groups=["sex", "race"])
    assert (result.verdict, {f.status for f in raised(result, "four-fifths")}) == ("pass", {"note"})


def test_scores_give_the_scoring_rate_and_the_standardised_difference():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"sex": ["F"] * 900 + ["M"] * 1_100, "s": random.normal(60, 10, 2_000).round()})
    table.loc[table.sex == "F", "s"] -= 4
    result = auditor.audit(table, score="s", threshold=70, groups="sex", favourable="positive")
    (scoring,) = (each for each in result.fairness[0].four_fifths if each.basis == "above_median")
    above = (table.s > table.s.median()).groupby(table.sex).mean()
    women, men = (table.s[table.sex == sex] for sex in "FM")
    hedges, _ = effectsize_smd(women.mean(), women.std(), len(women), men.mean(), men.std(), len(men))
    found = scoring.impact("F")
    assert (found.rate.value, found.ratio.value) == pytest.approx((above.F, above.F / above.M))
    assert found.smd == pytest.approx(hedges / (1 - 3 / (4 * len(table) - 9)))


def test_fishers_test_is_that_of_scipy():
    random = np.random.default_rng(0)
    for rows in random.integers(1, [30, 300, 30_000], (2, 60, 3)).transpose(1, 2, 0).reshape(-1, 2):
        hits = random.binomial(rows, random.random())
        expected = stats.fisher_exact(np.column_stack([hits, rows - hits])).pvalue
        assert fisher(hits[0] / rows[0], rows[0], hits[1] / rows[1], rows[1]) == pytest.approx(expected, rel=1e-5)


def test_a_falling_ratio_is_a_regression(select):
    old, new = (select(applicants(["sex"], ("F", 4_000, f), ("M", 4_000, m)), "sex") for f, m in RATIOS)
    (change,) = (c for c in auditor.compare(old, new).changes if "ratio" in c.name.lower() and c.section == "groups")
    assert (auditor.compare(old, new).verdict, change.reading) == ("fail", "worse")
    assert auditor.compare(new, old).verdict == "pass"


RATIOS = [(1_232, 1_600), (1_488, 2_400)]  # 0.77 and then 0.62, though both rates rise


def test_thresholds_by_group_are_stated_or_left_out():
    table = scored(12_000)
    table["p"] *= np.where(table.g == "a", 0.5, 1)
    options = {"score": "p", "threshold": 0.2, "groups": "g", "metric": "recall"}
    shown, hidden = (auditor.audit(table, "y", **options, no_group_thresholds=off) for off in (False, True))
    thresholds = next(each.thresholds for each in shown.fairness[0].what_ifs if each.thresholds)
    recalls = (table.p >= table.g.map(thresholds))[table.y == 1].groupby(table.g).mean()
    assert np.ptp(recalls) < 0.03
    assert not any(each.thresholds for each in hidden.fairness[0].what_ifs)
    assert "threshold for each" not in hidden.save("r.html").read_text().replace("no-group-thresholds", "")


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        (True, "I don't wish to answer;I do not want to disclose;Decline To Self Identify;I’d rather not say"),
        (True, "Choose not to disclose;Did not self-identify;Race Not Available;Unknown/Not Reported;Patient Refused"),
        (True, "Information not provided by applicant in mail, Internet, or telephone application;N/A;Opted out"),
        (False, "Not Hispanic or Latino;No, I do not have a disability;I am not a protected veteran;None;Other"),
        (False, "Other/Unknown;Non-binary;Prefer to self-describe;Uninsured;I do not identify as male or female"),
    ],
)
def test_wordings_for_a_group_that_is_not_known(expected, names):
    assert [name for name in names.split(";") if is_unknown(name) != expected] == []


def test_a_pool_is_not_the_reference(select):
    few = [(f"tiny {at}", 10, 9) for at in range(12)]
    result = select(applicants(["g"], ("a", 1_000, 500), ("b", 1_000, 490), *few), "g")
    assert (result.fairness[0].allocations[0].reference_group, result.verdict) == ("a", "pass")


def test_a_few_people_do_not_hide_an_intersection(select):
    few = applicants(["sex", "race"], ("X", "White", 9, 4), ("X", "Black", 3, 1))
    result = select(pd.concat([CROSSED, few]), ["sex", "race"])
    (finding,) = result.open_findings
    assert (finding.code, finding.status, finding.size) == ("withheld-gap", "review", 0.55)
    assert finding.title == "“F × Black” is hired about 0.45 times as often as “M × Black” (sex × race)."
    assert "F × Black" not in result.model_dump_json(exclude={"findings"})
    assert "No table shows it" in result.save("r.html").read_text().partition('id="groups"')[2]


def test_nor_a_gap_in_its_recall():
    even, low = (800, 200, 800, 3_200), (150, 150, 240, 960)
    table = from_confusions(Ma=even, Fa=even, Mb=even, Fb=low, Xa=(2, 1, 1, 5), Xb=(1, 0, 0, 2))
    table = table.assign(sex=table.g.str[0], race=table.g.str[1]).drop(columns="g")
    result = auditor.audit(table, "y", prediction="flag", groups=["sex", "race"])
    assert raised(result, "withheld-gap")[0].title.startswith("Recall is about 30 points lower for “F × b”")
