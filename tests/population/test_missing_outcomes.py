"""Rows with a decision and no outcome."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import auditor
from tests.tables import confusion, raised, scored


def hires(outcome_if_not_hired=0.05):
    random = np.random.default_rng(0)
    sex = random.choice(["F", "M"], 6_000)
    hired = random.random(6_000) < np.where(sex == "F", 0.3, 0.6)
    stayed = pd.Series((random.random(6_000) < 0.6) * 1).where(hired | (random.random(6_000) < outcome_if_not_hired))
    return pd.DataFrame({"sex": sex, "hired": hired * 1, "stayed": stayed})


def selection(result):
    return {group.name: group.selection.value for group in result.fairness[0].groups}


@pytest.mark.parametrize("outcome_if_not_hired", [0.05, 0])
def test_outcomes_only_for_those_who_were_hired(outcome_if_not_hired):
    table = hires(outcome_if_not_hired)
    result = auditor.audit(table, "stayed", prediction="hired", groups="sex", policy={"min_recall": 0.5})
    assert selection(result) == pytest.approx(table.groupby("sex").hired.mean().to_dict())
    assert [(g.decided, g.n) for g in result.fairness[0].groups] == list(
        table.groupby("sex").stayed.agg(["size", "count"]).itertuples(index=False, name=None)
    )
    statuses = {finding.code: finding.status for finding in result.findings}
    assert [statuses[code] for code in ("selective-labels", "min-recall", "missing-labels")] == [
        "review",
        "note",
        "note",
    ]
    assert {statuses["recall-gap"], statuses["fpr-gap"]} <= {"note", "review"}
    accept = [{"code": code, "reason": "Known.", "by": "Owner"} for code in ("selective-labels", "missing-labels")]
    accepted = auditor.audit(table, "stayed", prediction="hired", groups="sex", policy={"accept": accept})
    assert accepted.verdict != "pass"
    assert (statuses["no-skill"], statuses["no-benefit"], result.verdict) == ("skipped", "skipped", "review")


def test_outcomes_that_are_missing_at_random_are_not_selective():
    table = scored(8_000).assign(y=lambda t: t.y.mask(t.index % 5 == 0))
    result = auditor.audit(table, "y", score="p", threshold=0.2, groups="g")
    assert raised(result, "selective-labels") == []
    assert result.operating_point.selection == pytest.approx((table.p >= 0.2).mean())
    labelled = auditor.audit(table.dropna(), "y", score="p", threshold=0.2)
    assert confusion(result.operating_point) == confusion(labelled.operating_point)
    assert dict(result.operating_point.auc_pr) == pytest.approx(
        dict(labelled.operating_point.auc_pr), rel=1e-12
    )  # sums' order


def test_a_capacity_counts_every_row():
    table = scored().assign(y=lambda t: t.y.mask(t.p > t.p.quantile(0.95)))
    point = auditor.audit(table, "y", score="p", capacity=0.1).operating_point
    assert (table.p >= point.threshold).sum() == 300


def test_a_decision_counts_though_the_row_has_no_score():
    table = scored().assign(flag=lambda t: (t.p > 0.3) * 1, p=lambda t: t.p.mask(t.p > 0.7))
    result = auditor.audit(table, "y", score="p", prediction="flag")
    assert (result.selection.rows, result.selection.flagged) == (3_000, table.flag.sum())
    assert result.data.rows_left_out == {"no score": table.p.isna().sum()}


def test_no_target():
    table = hires().drop(columns="stayed")
    result = auditor.audit(table, prediction="hired", groups="sex", save_scores="scores.csv")
    women = result.fairness[0].group("F")
    assert (result.operating_point, women.recall, women.n) == (None, None, (table.sex == "F").sum())
    assert (women.selection.low, women.selection.high) == pytest.approx(
        proportion_confint(table.hired[table.sex == "F"].sum(), women.n, method="wilson")
    )
    assert raised(result, "four-fifths")[0].status == "note"
    assert pd.read_csv("scores.csv").flagged.tolist() == table.hired.tolist()
    assert auditor.audit(table, prediction="hired", groups="sex", favourable="positive").verdict == "review"
    assert auditor.audit(table, prediction="hired", groups="sex", metric="selection").verdict == "fail"


def test_a_target_that_is_still_empty():
    result = auditor.audit(hires().assign(stayed=None), "stayed", prediction="hired", groups="sex")
    assert selection(result) == pytest.approx(hires().groupby("sex").hired.mean().to_dict())
    assert (raised(result, "missing-labels")[0].status, result.data.rows_audited) == ("review", 6_000)


def test_positive_names_the_decision_that_counts_as_flagged():
    table = hires().assign(hired=np.resize(["offer", "reject", "reject", "hold"], 6_000)).drop(columns="stayed")
    with pytest.raises(auditor.InputError, match="counts as flagged with --positive"):
        auditor.audit(table, prediction="hired")
    assert auditor.audit(table, prediction="hired", positive=["offer", "hold"]).selection.rate.value == 0.5


@pytest.mark.parametrize("lower", [False, True])
def test_scores_alone_are_cut_at_the_median(lower):
    table = scored(3_001).drop(columns="y").assign(p=lambda t: t.p.round(2))
    result = auditor.audit(table, score="p", groups="g", lower_is_positive=lower)
    beyond = table.p < table.p.median() if lower else table.p > table.p.median()
    assert selection(result) == pytest.approx(beyond.groupby(table.g).mean().to_dict())
    assert {ratios.basis for ratios in result.fairness[0].four_fifths} == {"above_median"}


@pytest.mark.parametrize(
    ("options", "message"), [({}, "--score or --prediction"), ({"score": "p", "best_f1": True}, "needs outcomes")]
)
def test_what_needs_outcomes_is_refused_without_them(options, message):
    with pytest.raises(auditor.InputError, match=message):
        auditor.audit(scored(), **options)


def decided(*cells):
    return pd.DataFrame(
        [(sex, at < hired) for sex, rows, hired in cells for at in range(rows)], columns=["sex", "hired"]
    )


def test_people_of_an_unknown_group_are_never_the_reference():
    table = decided(("F", 2_000, 1_000), ("M", 2_000, 1_000), (None, 300, 270), ("Prefer not to say", 100, 10))
    result = auditor.audit(table, prediction="hired", groups="sex", favourable="positive")
    (ratios,) = result.fairness[0].four_fifths
    assert (ratios.lowest_ratio, ratios.unknown, result.verdict) == (1, 400, "pass")


def test_exactly_four_fifths_is_not_under_it():
    result = auditor.audit(
        decided(("F", 1_000, 408), ("M", 1_000, 510)), prediction="hired", groups="sex", favourable="positive"
    )
    assert raised(result, "four-fifths") == []


@pytest.mark.parametrize("cells", [[("F", 500, 0), ("M", 500, 0)], [("F", 500, 200), ("M", 5, 1)]])
def test_selection_that_cannot_be_compared_does_not_pass(cells):
    result = auditor.audit(decided(*cells), prediction="hired", groups="sex")
    assert (result.verdict, result.open_findings[0].code) == ("inconclusive", "selection-gap")


def decisions(**selected_and_not):
    cells = [(name, flag, n) for name, sizes in selected_and_not.items() for flag, n in zip((1, 0), sizes, strict=True)]
    return pd.DataFrame(cells, columns=["g", "d", "n"])


@pytest.mark.parametrize(("small", "ratio", "verdict"), [((0, 150), 0, "review"), ((7, 13), 1, "pass")])
def test_a_small_group_has_the_lowest_ratio_only_beyond_noise(small, ratio, verdict):
    table = decisions(a=(2_500, 2_500), b=(2_500, 2_500), c=small)
    result = auditor.audit(table, prediction="d", groups="g", count="n", favourable="positive")
    assert (result.fairness[0].four_fifths[0].lowest_ratio, result.verdict) == (ratio, verdict)


def test_the_favourable_decision_is_not_guessed():
    table = decisions(a=(900, 100), b=(700, 300)).replace({"d": {1: "approved", 0: "denied"}})
    options = {"prediction": "d", "groups": "g", "count": "n", "favourable": "positive"}
    with pytest.raises(auditor.InputError, match="--positive"):
        auditor.audit(table, **options)
    result = auditor.audit(table, positive="approved", **options)
    assert result.fairness[0].four_fifths[0].lowest_ratio == pytest.approx(7 / 9)


def test_a_median_that_is_the_top_score_needs_a_threshold():
    with pytest.raises(auditor.InputError, match="--threshold"):
        auditor.audit(decisions(a=(900, 100), b=(400, 600)), score="d", groups="g", count="n")


@pytest.mark.parametrize("options", [{"cost_fn": 5, "cost_fp": 1}, {"metric": "recall"}])
def test_options_that_show_a_forgotten_target(options):
    with pytest.raises(auditor.InputError, match="--target"):
        auditor.audit(hires(), prediction="hired", groups="sex", **options)


def test_an_error_rate_that_cannot_be_relied_on_is_no_regression():
    before, after = (hires(share) for share in (0.05, 1))
    before["stayed"] = before.stayed.mask(before.hired == 0, before.stayed * 0)
    old, new = (auditor.audit(table, "stayed", prediction="hired", groups="sex") for table in (before, after))
    readings = {change.reading for change in auditor.compare(old, new).changes if change.name.startswith("Recall")}
    assert "changed" in readings and "worse" not in readings
