import shlex

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.analyses.data_quality import CHECKS
from benchmarks.faults import FAULTS, plant
from tests.tables import loans, raised


def clean(rate=0.2):
    return loans(3_000, rate=rate).rename(columns={"region": "g"})


def check(table, **options):
    return auditor.check(table, "y", groups="g", **options)


def test_every_check_has_a_planted_fault():
    assert {code for code, _ in FAULTS.values()} == {check.code for check in CHECKS}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_check_fires(fault):
    table, options = plant(fault, clean(), np.random.default_rng(0))
    finding = raised(check(table, **options), FAULTS[fault][0])[0]
    assert finding.action


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.9])
def test_every_check_stays_quiet_on_a_clean_table(rate):
    table = (
        loans(8_000, seed=1, rate=rate)
        .rename(columns={"region": "g"})
        .assign(day=pd.date_range("2000-01-01", periods=8_000))
    )
    result = check(table, time="day", expect={"years": {"min": 0}})
    assert {(f.code, f.status) for f in result.findings} == {(check.code, "pass") for check in CHECKS}


@pytest.mark.parametrize("rate", [0.03, 0.48, 0.52, 0.9])
@pytest.mark.parametrize("fault", [name for name, (code, _) in FAULTS.items() if code == "target-leak"])
def test_leaks_are_found_at_any_balance(fault, rate):
    table, _ = plant(fault, loans(6_000, rate=rate).rename(columns={"region": "g"}), np.random.default_rng(1))
    assert check(table).data.left_out[table.columns[-1]] == "leak"


@pytest.mark.parametrize("rate", [0.2, 0.5])
def test_the_pure_top_of_an_honest_scale_is_no_leak(rate):
    table = clean(rate)
    grade = pd.cut(2.6 * table.y + np.random.default_rng(0).normal(size=len(table)), 10, labels=False)
    assert table.y[grade == 8].mean() >= 0.99
    assert "grade" in check(table.assign(grade=grade)).data.features


@pytest.mark.parametrize("rates", [[0.05, 0.07, 0.1, 0.35, 0.97, 1], [0.02, 0.1, 0.2, 0.3, 0.5, 1]])
@pytest.mark.parametrize(
    "grades",
    [
        ["<20%", "20%-<30%", "30%-<40%", "40%-<50%", "50%-60%", ">60%"],
        ["Stage 0", "Stage I", "Stage IIa", "Stage IIb", "Stage III", "Stage IV"],
        ["Aaa", "Aa2", "A1", "Baa3", "B2", "Caa1"],
        ["none", "1-6 days", "1-4 weeks", "1-3 months", "4-12 months", "over a year"],
        ["F", "E", "D", "C", "B", "A"],
        ["none", "mild", "moderate", "high", "severe", "critical"],
        ["1 home", "2 rehab", "3 transfer", "4 ward", "5 hospice", "died"],
    ],
)
def test_a_graded_scale_is_no_leak_as_text_but_a_status_is(grades, rates):
    random = np.random.default_rng(0)
    band = random.choice(6, 3_000, p=[0.2, 0.3, 0.2, 0.1, 0.1, 0.1])
    table = clean().assign(burden=np.array(grades)[band], y=1 * (random.random(3_000) < np.array(rates)[band]))
    assert ("burden" in check(table).data.features) == ("died" not in grades)


def test_the_rule_in_a_finding_can_be_pasted(run):
    table = clean().assign(state=lambda t: np.where((t.y == 0) & (t.index % 5 == 0), "died, at home", "well"))
    table.to_csv("a.csv", index=False)
    pasted = shlex.split(raised(check(table), "outcome-ruled-out")[0].action.partition(" with ")[2])
    assert run("check", "a.csv", "--target", "y", "--format", "json", *pasted).returncode == 0
    assert auditor.load("a-check.json").data.rows_audited == (table.state == "well").sum()


def test_the_safe_end_of_a_scale_rules_nothing_out():
    table = clean().assign(age=lambda t: 18 + t.index % 12 + 12 * t.y + 10 * (t.index % 7 == 0))
    assert raised(check(table), "outcome-ruled-out") == []


@pytest.mark.parametrize("values", [range(-3, 4), range(90, 100), [-2, -1, *range(4)], [0] * 50 + [*range(30, 200)]])
def test_an_honest_scale_has_no_stand_in(values):
    assert raised(check(clean().assign(x=np.resize(values, 3_000))), "hidden-missing") == []


def test_signs_that_grade_are_no_stray_marks():
    grades = ["AAA", "AAA+", "AAA-", "<low", "low", "C", "C++", "C#"]
    assert raised(check(clean().assign(grade=np.resize(grades, 3_000))), "category-spellings") == []


def answers(rows, random):
    """Independent people, of forty kinds."""
    kinds = random.integers(0, 6, (40, 10))[random.integers(0, 40, rows)]
    table = pd.DataFrame(np.where(random.random(kinds.shape) < 0.08, random.integers(0, 6, kinds.shape), kinds))
    return table.add_prefix("q").assign(y=1 * (random.random(rows) < 0.25))


@pytest.mark.parametrize("target", ["y", None])
def test_like_people_are_no_copies(target):
    result = auditor.check(answers(8_000, np.random.default_rng(0)), target)
    assert (result.verdict, raised(result, "duplicate-rows"), raised(result, "repeated-subjects")) == ("pass", [], [])


@pytest.mark.parametrize("alike", [0, 0.6])
def test_copies_in_a_short_survey_are_found_by_their_pairs(alike):
    random = np.random.default_rng(0)
    latent = alike**0.5 * random.normal(size=(3_000, 1)) + (1 - alike) ** 0.5 * random.normal(size=(3_000, 7))
    table = pd.DataFrame(np.digitize(latent, [-0.84, -0.25, 0.25, 0.84])).add_prefix("q")
    assert auditor.check(table).verdict == "pass"
    (found,) = raised(auditor.check(pd.concat([table, table[:1_500]])), "duplicate-rows")
    assert (found.status, 1_100 < int(found.title.split()[0].replace(",", "")) < 1_600) == ("review", True)


@pytest.mark.parametrize("rate", [0.03, 0.3])
@pytest.mark.parametrize("usual", ["none", -1, pd.Timestamp("9999-12-31")])
def test_a_leak_may_write_does_not_apply_in_any_way(usual, rate):
    table = clean(rate)
    own = {"none": "agent " + (table.index % 12).astype(str), -1: 1 + table.index % 30}
    values = pd.Series(own.get(usual, pd.date_range("2020", periods=3_000))).astype(object)
    marked = (table.y == 1) ^ (table.index % 100 == 0)
    assert check(table.assign(after=values.where(marked, usual).astype(str))).data.left_out["after"] == "leak"


@pytest.mark.parametrize(
    ("values", "found"),
    [([1, 2, 3, 4, 5, 9], "“9”"), ([0, 0, *range(16, 50)], "“0”"), ([-9, -8, -7, -1, *range(40)], "“-7” or “-1”")],
)
def test_stand_ins_of_surveys_and_clinics(values, found):
    assert found in raised(check(clean().assign(x=np.resize(values, 3_000))), "hidden-missing")[0].message


def test_copies_among_accounts_by_month_are_found():
    accounts = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (300, 12))).add_prefix("q")
    table = accounts.merge(pd.DataFrame({"month": range(12)}), how="cross")
    assert raised(auditor.check(pd.concat([table, table[:400]])), "duplicate-rows")[0].title.startswith("400 rows")


def test_names_that_only_sound_like_an_identifier_or_a_score():
    table = loans(9_000).assign(
        clinic_name=lambda t: "St " + (t.index % 88).astype(str),
        credit_score_type=lambda t: 1 + t.index % 4 + t.y * (t.index % 4 < 3),
        loan_amount=10**7 + np.random.default_rng(0).choice(8 * 10**7, 9_000, replace=False),
        product_name=lambda t: "Item " + (t.index % 300).astype(str),
        created=1_700_000_000 + np.random.default_rng(0).choice(10**7, 9_000, replace=False),
    )
    result = auditor.check(table, "y")
    assert (result.data.left_out, raised(result, "model-output")) == ({}, [])


def test_amounts_and_counts_are_not_identifiers():
    random = np.random.default_rng(0)
    table = clean().assign(
        salary=random.choice(10**6, 3_000, replace=False),
        visit_number=random.geometric(0.1, 3_000),
        ward_id=random.integers(12, size=3_000),
    )
    assert check(table).data.left_out == {"g": "group"}


def test_missing_labels_are_counted_by_group():
    table = clean()
    gone = (table.g == "west") & (table.index < 400)
    finding = raised(check(table.assign(y=table.y.mask(gone))), "missing-labels")[0]
    assert finding.status == "review"
    assert f"“west” ({gone.sum()} of {(table.g == 'west').sum()})" in finding.message


def test_without_a_target_the_checks_that_need_one_are_skipped():
    result = auditor.check(clean())
    assert (result.subject, result.data.positives, result.operating_point) == ("data_only", None, None)
    assert next(f.status for f in result.findings if f.code == "target-leak") == "skipped"


def test_a_group_without_scores_is_named():
    table = clean().assign(s=lambda t: -t.income.mask(t.index < 20), g=lambda t: t.g.mask(t.index < 20, "isles"))
    finding = raised(auditor.audit(table, "y", score="s", groups="g"), "rows-left-out")[0]
    assert (finding.status, "“isles” (20 of 20)" in finding.message) == ("review", True)


def test_a_code_for_no_score_needs_review():
    table = clean().assign(s=lambda t: t.income.mask(t.index < 100, 9_999))
    assert raised(auditor.audit(table, "y", score="s", lower_is_positive=True), "hidden-missing")[0].status == "review"


def test_another_models_output_is_no_feature_of_the_audited_one():
    random, table = np.random.default_rng(0), loans(1_000)
    table = table.assign(**{name: random.random(1_000) for name in ("p", "score_v2", "old_pred", "pain_score")})
    result = auditor.check(table, "y", score="p", keep="old_pred")
    assert result.data.left_out == {"p": "score", "score_v2": "rival"}
    assert "model-output" not in {finding.code for finding in result.findings}
