from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.population import in_engine
from auditor.reading import limits
from auditor.report import page_one, screening
from benchmarks import hidden_gaps
from tests.tables import from_confusions, loans, quick, raised, scored

AGES, TWO = range(18, 90), ["a", "b"]


@pytest.fixture(scope="module")
def unnamed():
    return hidden_gaps.unnamed_race(np.random.default_rng(0))[0]


def audit(table, **options):
    return auditor.audit(table, "y", prediction="flag", **options)


PROTECTED = {
    "Gender": ("sex", TWO),
    "patient_sex_cd": ("sex", [1, 2, 9]),
    "is_female": ("sex", [0, 1]),
    "Geschlecht": ("sex", ["Male", "Female"]),
    "derived_race": ("race", TWO),
    "race/ethnicity": ("race", TWO),
    "race_Black": ("race", [0, 1]),
    "background": ("race", ["Caucasian", "Hispanic", "Other"]),
    "EthnicGroup": ("ethnicity", TWO),
    "age_at_admission": ("age", AGES),
    "AgeBand": ("age", ["[0-50)", "[50-100)"]),
    "year_of_birth": ("age", range(1940, 2005)),
    "disability_status": ("disability", ["yes", "no"]),
    "religion": ("religion", TWO),
    "country_of_birth": ("national origin", TWO),
    "native-country": ("national origin", TWO),
    "preferred_language": ("language", TWO),
}
OTHERS = {
    "account_age": AGES,
    "vehicle_age": AGES,
    "age": range(200, 5_000),
    "average": AGES,
    "sex_offender": [0, 1],
    "race_time": AGES,
    "race": np.linspace(0, 1, 50),
    "account_disabled": [0, 1],
    "programming_language": TWO,
    "country": TWO,
    "birth_weight": AGES,
    "colour": ["white", "black", "red"],
}


def test_which_columns_are_protected():
    random = np.random.default_rng(0)
    columns = {name: values for name, (_, values) in PROTECTED.items()} | OTHERS
    table = pd.DataFrame({name: random.choice(values, 600) for name, values in columns.items()})
    found = {each.attribute: each.protected for each in auditor.check(table).screened_columns}
    assert found == {name: kind for name, (kind, _) in PROTECTED.items()}


@pytest.mark.parametrize("options", [{}, {"groups": "g"}, {"ignore": "race"}])
def test_a_gap_in_an_unnamed_column_is_for_review(unnamed, options):
    result = audit(unnamed, **options)
    (finding,) = result.open_findings
    assert (result.verdict, finding.code, finding.columns) == ("review", "unnamed-group", ["race"])
    recalls = {group.name: group.recall.value for group in result.screened_columns[0].groups}
    assert recalls == pytest.approx(unnamed.query("y == 1").groupby("race").flag.mean().to_dict())


def test_columns_that_hold_one_thing_are_one_finding(unnamed):
    table = unnamed.assign(race_Black=(unnamed.race == "Black") * 1)
    assert [f.columns for f in audit(table).open_findings] == [["race", "race_Black"]]
    assert [f.code for f in audit(table, groups="race").open_findings] == ["recall-gap"]


def test_no_screen_is_a_looser_policy_and_a_regression(unnamed):
    result = audit(unnamed, groups="g", no_screen=True)
    assert (result.verdict, result.screened_columns, len(result.looser_policy)) == ("pass", [], 1)
    assert auditor.compare(audit(unnamed, groups="g"), result).regressions


def test_too_little_data_there_blocks_nothing():
    table = scored(1_000).assign(race=np.resize(list("abcdefgh"), 1_000))
    result = auditor.audit(table, "y", score="p")
    assert (result.verdict, page_one.scope(result)) == ("pass", "with no groups named")
    assert "“race” (no gap found, but not ruled out)" in screening.summary(result)


def test_a_verdict_without_groups_says_so(run):
    scored().to_csv("scored.csv", index=False)
    ran = run("audit", "scored.csv", "--target", "y", "--score", "p", "--format", "md,html")
    assert ran.stdout.startswith("PASS with no groups compared")
    assert Path("scored-audit.md").read_text().startswith("## Pass, with no groups compared")


def test_the_reference_model_reads_only_age_unless_told():
    table = loans().assign(sex=np.resize(["F", "M"], 1_500), age=np.resize(AGES, 1_500))
    result = quick(table)
    assert ({"sex", "age"} & set(result.data.features), result.data.left_out) == ({"age"}, {"sex": "group"})
    assert screening.summary(result).endswith("The model reads only “age”.")
    assert [column.read_by_model for column in quick(table, keep="sex").screened_columns] == [True, True]


def test_selection_counts_rows_without_an_outcome(unnamed):
    table = unnamed.assign(y=unnamed.y.mask(unnamed.flag == 0).mask(unnamed.index % 20 == 0, unnamed.y))
    found = {group.name: group.selection.value for group in audit(table).screened_columns[0].groups}
    assert found == pytest.approx(table.groupby("race").flag.mean().to_dict())


@pytest.mark.parametrize(("options", "sampled"), [({}, False), ({"ignore": "race"}, False), ({}, True)])
def test_a_large_table_is_screened_whole_or_says_that_it_was_sampled(unnamed, monkeypatch, options, sampled):
    table = unnamed.assign(age=np.resize(AGES, len(unnamed)))
    small = audit(table).screened_columns[0]
    monkeypatch.setattr(limits, "MOST_ROWS", 10_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 8_000)
    if sampled:
        monkeypatch.setattr(in_engine, "MOST_ENTRIES", 1)
    result = audit(table, **options)
    large = result.screened_columns[0]
    assert (raised(result, "unnamed-group")[0].sampled, bool(large.sample_rows)) == (sampled, sampled)
    assert ([group.tp for group in large.groups] == [group.tp for group in small.groups]) != sampled


@pytest.mark.parametrize("form", ["fractions", "capped", "dates"])
def test_an_ignored_age_is_screened_however_it_is_written(form):
    table = hidden_gaps.the_oldest(np.random.default_rng(0))[0]
    age = table.pop("g")
    name, values = {
        "fractions": ("age", age + np.linspace(0, 0.9, len(age)).round(4)),
        "capped": ("age", age.astype(str).mask(age >= 95, "95+")),
        "dates": ("dob", pd.Timestamp("2024") - pd.to_timedelta(365 * age + age.index % 365, "D")),
    }[form]
    assert raised(audit(table.assign(**{name: values}), ignore=name), "unnamed-group")


def test_without_outcomes_a_low_ratio_in_an_unnamed_column_is_noted(unnamed):
    table = unnamed.assign(flag=unnamed.flag * ((unnamed.race == "White") | (unnamed.index % 2)).astype(int))
    result = auditor.audit(table.drop(columns="y"), prediction="flag", groups="g")
    assert [(f.status, f.columns) for f in raised(result, "four-fifths")] == [("note", ["race"])]


def test_a_column_that_differs_from_another_in_a_few_people_is_not_shown(unnamed):
    table = unnamed.assign(sex=np.resize(["F", "M"], len(unnamed)))
    table["gender"] = table.sex.mask(table.index < 6, "M")
    assert [each.attribute for each in audit(table, groups="sex").screened_columns] == ["race"]


@pytest.mark.parametrize(
    ("name", "values"), [("Género", "HM"), ("q7", ["Mujer", "Hombre"]), ("Nationalité", ["FR", "MA"])]
)
def test_a_protected_column_in_another_language(name, values):
    table = from_confusions(a=(400, 100, 100, 900), b=(200, 300, 100, 900))
    table[name] = table.pop("g").map(dict(zip("ab", values, strict=True)))
    assert [(f.code, f.columns) for f in auditor.audit(table, "y", prediction="flag").open_findings] == [
        ("unnamed-group", [name])
    ]
