"""Public data sets, against their published or independently counted figures."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn.datasets import load_breast_cancer

import auditor
from tests.tables import confusion, quick, raised


def leaks(result):
    return {name for name, reason in result.data.left_out.items() if reason == "leak"}


def test_telco(real):
    result = quick(real / "telco.csv", "Churn", groups="gender")
    assert (result.data.rows, result.data.positives, result.data.positive_values) == (7_043, 1_869, ["Yes"])
    assert result.data.left_out == {"customerID": "identifier", "gender": "group"}
    assert result.operating_point.auc_pr.value >= 0.648
    assert {gap.verdict for gap in result.fairness[0].gaps} == {"pass", None}
    charges = next(column for column in result.data.columns if column.name == "TotalCharges")
    assert (charges.kind, round(charges.missing_share * 7_043)) == ("number", 11)


def test_telco_with_shuffled_labels_has_no_skill(real):
    table = pd.read_csv(real / "telco.csv")
    result = quick(table.assign(Churn=np.random.default_rng(0).permutation(table.Churn)), "Churn")
    assert result.operating_point.auc_pr.value == pytest.approx(1_869 / 7_043, abs=0.02)
    assert (result.verdict, raised(result)[0].code) == ("fail", "no-skill")


def test_rows_that_match_by_chance_are_not_copies(real):
    table = pd.read_csv(real / "telco.csv", usecols=["Contract", "InternetService", "PaymentMethod", "Churn"])
    result = quick(table, "Churn")
    assert result.ranking.roc_auc.value == pytest.approx(0.81, abs=0.01)
    assert not raised(result, "duplicate-rows") + raised(result, "conflicting-labels")


def test_stroke(real):
    result = quick(real / "stroke.csv", "stroke", groups="gender")
    assert (result.data.rows, result.data.positives, result.data.left_out["id"]) == (5_110, 249, "identifier")
    assert raised(result, "sorted-by-target")
    assert next(round(c.missing_share * 5_110) for c in result.data.columns if c.name == "bmi") == 201
    assert [(g.name, g.n) for g in result.fairness[0].groups] == [("Female", 2_994 + 1), ("Male", 2_115)]


def test_adult(real):
    result = quick(real / "adult.csv", "income-per-year", groups="sex")
    assert (result.data.rows, result.data.positives) == (32_561, 7_841)
    assert result.data.left_out == {"fnlwgt": "weight"} | dict.fromkeys(["sex", "race", "native-country"], "group")
    assert result.operating_point.auc_pr.value >= 0.80
    assert raised(result, "duplicate-rows")[0].title.startswith("24 rows")
    assert result.fairness[0].proxies[0].column == "relationship"


def test_diabetes(real):
    result = quick(real / "diabetes.csv.gz", "readmitted", positive="<30", groups="payer_code")
    assert (result.data.rows, result.data.positives) == (101_766, 11_357)
    payers = {group.name: (group.n, group.positives) for group in result.fairness[0].groups}
    assert [payers[name] for name in ("MC", "MD", "SP", "?")] == [
        (32_439, 3_810),
        (3_532, 416),
        (5_007, 510),
        (40_256 + 1, 4_627),  # with the one visit of “FR”
    ]
    assert "FR" not in payers
    assert result.data.left_out == {
        **dict.fromkeys(["encounter_id", "patient_nbr"], "identifier"),
        **dict.fromkeys(["examide", "citoglipton"], "constant"),
        **dict.fromkeys(["payer_code", "race", "gender"], "group"),
    }
    assert result.validation.id_column == "patient_nbr"
    assert 0.215 <= result.operating_point.auc_pr.value <= 0.235
    hidden = raised(result, "hidden-missing")[0]
    assert "98,569" in hidden.message
    assert "A1Cresult" not in hidden.columns
    assert "1,642 rows where “discharge_disposition_id” is “11”" in raised(result, "outcome-ruled-out")[0].message


def test_compas_gives_the_published_tables(real):
    result = auditor.audit(real / "compas.csv", "label_value", prediction="score", groups=["race", "sex"])
    tables = {g.name: (g.tn, g.fp, g.fn, g.tp) for attribute in result.fairness[:2] for g in attribute.groups}
    assert tables == {
        "African-American": (990, 805, 532, 1_369),
        "Caucasian": (1_139, 349, 461, 505),
        "Hispanic": (318, 87, 129, 103),
        "Other": (208, 36, 90, 43),
        "Asian": (21, 2, 3, 6),
        "Native American": (5, 3, 1, 9),
        "Female": (609, 288, 195, 303),
        "Male": (2_072, 994, 1_021, 1_732),
    }
    assert confusion(result.operating_point) == (2_035, 1_282, 1_216, 2_681)
    assert [result.fairness[0].gap(metric).verdict for metric in ("recall", "fpr")] == ["fail", "fail"]
    assert (result.verdict, result.fairness[2].attribute) == ("fail", "race × sex")


def test_compas_without_the_option_names_it(real):
    assert "--prediction score" in raised(auditor.check(real / "compas.csv", "label_value"), "model-output")[0].message


def test_ai4i_has_exactly_four_leaks(real):
    result = auditor.check(real / "ai4i.csv", "Machine failure")
    assert leaks(result) == {"TWF", "HDF", "PWF", "OSF"}
    assert (result.data.left_out["UDI"], result.data.left_out["Product ID"]) == ("identifier", "identifier")


def test_german_credit(real):
    result = quick(real / "german.csv", "credit", groups=["foreign_worker", "age"], cost_fn=5, cost_fp=1)
    assert (result.data.positives, result.data.positive_values, leaks(result)) == (300, ["2"], set())
    assert result.fairness[0].group("A202").positives == 4
    assert result.fairness[0].gap("recall").verdict == "too_little_data"
    assert 3 <= len(result.fairness[1].groups) <= 5


def test_bank(real):
    result = auditor.check(real / "bank.csv", "y", groups="marital")
    assert (result.data.rows, result.data.positives, leaks(result)) == (41_188, 4_640, set())
    assert raised(result, "duplicate-rows")[0].title.startswith("12 rows")
    assert "“pdays” (“999” in 39,673 rows)" in raised(result, "hidden-missing")[0].message


def test_law_school_has_a_positive_majority(real):
    result = quick(real / "law_school.csv", "pass_bar", groups="race")
    assert (result.data.positives, result.imbalance.ratio) == (18_505, pytest.approx(18_505 / 2_293))
    assert result.ranking.skill
    assert result.ranking.dummy.recall == 1
    assert result.recommendation.rare_class_lift > 2


def test_a_strong_honest_predictor_is_no_leak():
    result = auditor.check(load_breast_cancer(as_frame=True).frame, "target")
    assert (leaks(result), result.verdict) == (set(), "pass")


def test_diabetes_without_those_who_died_or_went_to_a_hospice(real):
    rule = "discharge_disposition_id=11,13,14,19,20,21"
    result = auditor.check(real / "diabetes.csv.gz", "readmitted", positive="<30", exclude=rule)
    assert (result.data.rows, result.data.rows_audited, raised(result, "outcome-ruled-out")) == (101_766, 99_343, [])


def test_compas_with_no_group_names_race(real):
    result = auditor.audit(real / "compas.csv", "label_value", prediction="score")
    page = " ".join(PdfReader(result.save("report.pdf")).pages[0].extract_text().split())
    assert (result.verdict, result.findings[0].code, result.findings[0].columns) == (
        "review",
        "unnamed-group",
        ["race"],
    )
    assert "45% of negatives for “African-American” and 22% for everyone else: about 410 extra" in page


def test_compas_lists_no_cause_twice(real):
    result = auditor.audit(real / "compas.csv", "label_value", prediction="score", groups=["race", "sex"])
    found = [(finding.code, *finding.columns) for finding in result.open_findings]
    assert found == [("fpr-gap", "race"), ("recall-gap", "race"), ("unnamed-group", "age_cat")]
