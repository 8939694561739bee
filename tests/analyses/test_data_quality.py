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
    result = check(table, time="day")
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
