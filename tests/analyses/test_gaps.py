import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_positive_rate, true_positive_rate
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import auditor
from tests.tables import from_confusions, raised, scored

LARGE = (800, 200, 800, 3_200)


def audit(groups, **options):
    return auditor.audit(from_confusions(**groups), "y", prediction="flag", groups="g", **options)


def gap(groups, rate="recall", **options):
    return audit(groups, **options).fairness[0].gap(rate)


@pytest.mark.parametrize(
    ("other", "verdict", "status"),
    [
        ((790, 210, 800, 3_200), "pass", "pass"),
        ((3, 1, 80, 320), "too_little_data", "inconclusive"),
        ((715, 285, 800, 3_200), "too_little_data", "inconclusive"),
        ((680, 320, 800, 3_200), "gap_detected", "review"),
        ((600, 400, 800, 3_200), "fail", "fail"),
    ],
)
def test_the_four_verdicts(other, verdict, status):
    result = audit({"a": LARGE, "b": other})
    assert result.fairness[0].gap("recall").verdict == verdict
    assert next(f.status for f in result.findings if f.code == "recall-gap") == status


def test_the_interval_is_newcombes_corrected_for_pairs_and_metrics():
    found = gap({"a": LARGE, "b": (600, 400, 800, 3_200), "c": (750, 250, 800, 3_200)})
    assert (found.lower_group, found.higher_group, found.value) == ("b", "a", pytest.approx(0.2))
    assert (found.low, found.high) == pytest.approx(
        confint_proportions_2indep(800, 1_000, 600, 1_000, method="newcomb", alpha=0.03 / 6)
    )


@given(st.lists(st.tuples(*[st.integers(3, 60)] * 4), min_size=2, max_size=4))
def test_rates_and_intervals_agree_with_fairlearn_and_statsmodels(confusions):
    groups = {f"g{at}": counts for at, counts in enumerate(confusions)}
    rows, rates = from_confusions(**groups), {"recall": true_positive_rate, "fpr": false_positive_rate}
    expected = MetricFrame(metrics=rates, y_true=rows.y, y_pred=rows.flag, sensitive_features=rows.g).by_group
    for group in audit(groups).fairness[0].groups:
        assert [group.recall.value, group.fpr.value] == pytest.approx(expected.loc[group.name].tolist())
        assert (group.recall.low, group.recall.high) == pytest.approx(
            proportion_confint(group.tp, group.positives, method="wilson")
        )


def test_a_group_without_positives_has_no_recall_and_makes_no_gap():
    attribute = audit({"a": LARGE, "b": LARGE, "none": (0, 0, 20, 80)}).fairness[0]
    assert attribute.group("none").recall is None
    assert (attribute.gap("recall").value, attribute.equalized_odds_difference) == (0, 0)


def test_a_tiny_group_does_not_block_a_pass_but_can_show_a_gap():
    passed = gap({"a": LARGE, "b": LARGE, "tiny": (3, 2, 4, 20)})
    assert (passed.verdict, passed.not_assessed) == ("pass", ["tiny"])
    assert gap({"a": LARGE, "b": LARGE, "tiny": (2, 38, 4, 20)}).lower_group == "tiny"


def test_tiny_groups_that_hold_a_tenth_of_the_rows_do_block_it():
    tiny = {f"t{at}": (8, 2, 8, 32) for at in range(30)}
    assert gap({"a": LARGE, "b": LARGE} | tiny).verdict == "too_little_data"


def test_the_positives_still_needed_are_enough():
    short = gap({"a": LARGE, "b": LARGE, "c": (16, 4, 80, 320)})
    assert short.within_tolerance == ["a", "b"]
    total = 20 + short.still_needed["c"]
    assert gap({"a": LARGE, "b": LARGE, "c": (round(0.8 * total), round(0.2 * total), 80, 320)}).verdict == "pass"


@pytest.mark.parametrize(
    ("counts", "tolerances"),
    [
        ((700, 300, 1_000, 3_000), [0.10, 0.10]),
        ((960, 40, 120, 3_880), [0.04, 0.03]),  # the share of misses, and of false alarms
        ((150, 850, 8, 3_992), [0.03, 0.01]),  # a fifth of recall; and never under a point
    ],
)
def test_the_tolerance_tightens_at_extreme_rates(counts, tolerances):
    groups = {"a": counts, "b": counts}
    assert [gap(groups, rate).tolerance for rate in ("recall", "fpr")] == pytest.approx(tolerances)
    own = audit(groups, tolerance=0.08)
    assert (own.fairness[0].gap("fpr").tolerance, bool(own.looser_policy)) == (0.08, min(tolerances) < 0.08)


@pytest.mark.parametrize("found", [8, 9, 10, 15])
def test_a_small_group_blocks_a_pass_where_fishers_test_hints_at_a_gap(found):
    hints = fisher_exact([[found, 15 - found], [1_600, 400]], alternative="less").pvalue < 0.05
    judged = gap({"a": LARGE, "b": LARGE, "small": (found, 15 - found, 12, 48)})
    assert (judged.verdict, judged.suspect) == (("too_little_data", ["small"]) if hints else ("pass", []))
    assert hints == (found == 8)


def test_the_harm_to_most_people_leads():
    """The tiny group has the widest gap, and recall comes first among the metrics."""
    groups = {"a": LARGE, "b": (800, 200, 1_600, 2_400), "c": LARGE, "tiny": (20, 80, 80, 320)}
    first, second = audit(groups).open_findings
    harm = gap(groups, "fpr").harm
    assert (first.code, second.code, harm.group, harm.against) == ("fpr-gap", "recall-gap", "b", None)
    assert (harm.rate, harm.other_rate, harm.rows) == (0.4, pytest.approx(0.2), 800)
    assert "40% for “b” and 20% for everyone else: about 800 extra false alarms" in first.message


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ((800, 800, 600, 600), [["g"]]),
        ((850, 700, 700, 490), [["g"], ["h"]]),  # the two add up, in log-odds
        ((800, 800, 800, 450), [["g"], ["g", "h"], ["h"]]),
        ((800, 600, 600, 800), [["g", "h"]]),
    ],
)
def test_an_intersection_is_a_finding_only_where_it_shows_more(found, expected):
    table = from_confusions(
        **{cell: (tp, 1_000 - tp, 200, 800) for cell, tp in zip(("ax", "ay", "bx", "by"), found, strict=True)}
    )
    result = auditor.audit(table.assign(g=table.g.str[0], h=table.g.str[1]), "y", prediction="flag", groups=["g", "h"])
    assert sorted(finding.columns for finding in result.open_findings) == expected


@pytest.mark.parametrize("counts", [(10, 990, 5, 3_995), (999, 1, 3_950, 50)])
def test_flagging_nobody_or_everybody_never_passes(counts):
    assert {g.verdict for g in audit({"a": counts, "b": counts}).fairness[0].gaps} == {"too_little_data", None}


def test_four_fifths_is_about_the_favourable_side():
    groups = {"a": (300, 100, 100, 9_500), "b": (600, 200, 200, 9_000)}  # flagged: 4% and 8%
    assert gap(groups, "selection").verdict is None
    assert gap(groups, "selection", metric="selection", favourable="positive").verdict == "fail"
    assert gap(groups, "selection", metric="selection", favourable="negative").verdict == "pass"
    ratios = {t.favourable: t.lowest_ratio for t in audit(groups).fairness[0].four_fifths if t.basis == "decisions"}
    assert ratios == pytest.approx({"positive": 0.5, "negative": 92 / 96})


def test_the_local_law_144_example():
    table = from_confusions(men=(667, 0, 0, 723), women=(555, 0, 0, 626)).drop(columns="flag")
    (ratios,) = auditor.check(table, "y", groups="g", favourable="positive").fairness[0].four_fifths
    assert ratios.ratios == pytest.approx({"men": 1, "women": 0.979}, abs=0.0005)


def test_intersections_cost_the_single_columns_no_power():
    table = from_confusions(a=LARGE, b=(600, 400, 800, 3_200)).assign(h=lambda t: t.index % 2)
    result = auditor.audit(table, "y", prediction="flag", groups=["g", "h"])
    assert [a.attribute for a in result.fairness] == ["g", "h", "g × h"]
    assert [group.name for group in result.fairness[2].groups] == ["a × 0", "a × 1", "b × 0", "b × 1"]
    expected = confint_proportions_2indep(800, 1_000, 600, 1_000, method="newcomb", alpha=0.03 / 4)
    assert result.fairness[0].gap("recall").low == pytest.approx(expected[0])


@pytest.fixture(scope="module")
def underscored():
    """Group b's scores are too low, and its `extra` is often missing."""
    table = scored(9_000)
    hidden = table.g == "b"
    extra = np.where(hidden & (table.index % 2 == 0), np.nan, table.index % 7)
    return table.assign(p=table.p.where(~hidden, table.p / 3), extra=extra)


def test_a_gap_fails_only_at_an_operating_point_that_the_user_set(underscored):
    def status(**options):
        result = auditor.audit(underscored, "y", score="p", groups="g", **options)
        assert result.fairness[0].gap("recall").verdict == "fail"
        return raised(result, "recall-gap")[0].status

    assert (status(), status(threshold=0.2), status(cost_fn=4, cost_fp=1)) == ("review", "fail", "fail")


def test_causes_and_what_ifs(underscored):
    attribute = auditor.audit(underscored, "y", score="p", groups="g", metric="recall").fairness[0]
    causes = " ".join(attribute.gap("recall").causes)
    assert ["mean different things" in causes, "missing for “b”" in causes, "Outcome rates differ" in causes] == [
        True,
        True,
        False,
    ]
    audited, *_, by_group = attribute.what_ifs
    assert (by_group.kind, audited.recall_gap > 0.25, by_group.recall_gap < 0.06) == ("group_thresholds", True, True)
    assert by_group.cost < audited.cost  # the true probabilities are the cheapest, and these thresholds restore them


@pytest.mark.parametrize("rule", [{"capacity": 0.1}, {"threshold": 0.4}, {"target_recall": 0.6}])
def test_thresholds_by_group_stay_near_a_point_that_the_user_fixed(underscored, rule):
    result = auditor.audit(underscored, "y", score="p", groups="g", metric="recall", cost_fn=40, cost_fp=1, **rule)
    audited, *_, by_group = result.fairness[0].what_ifs
    kept = "recall" if "target_recall" in rule else "selection"
    assert getattr(by_group, kept) == pytest.approx(getattr(audited, kept), rel=0.2)
    assert by_group.recall_gap < audited.recall_gap / 2


def test_names_order_and_scale_change_no_count_and_no_verdict(underscored):
    def essentials(table, **options):
        result = auditor.audit(table, "y", score="p", groups="g", cost_fn=4, cost_fp=1, **options)
        counts = sorted((g.tp, g.fp, g.fn, g.tn) for g in result.fairness[0].groups)
        return (
            counts,
            [g.verdict for g in result.fairness[0].gaps],
            result.verdict,
            result.economics.expected_cost.value,
        )

    expected = essentials(underscored)
    assert essentials(underscored.sample(frac=1, random_state=0)) == expected
    assert essentials(underscored.replace({"g": {"a": "z"}})) == expected
    assert essentials(underscored.assign(p=np.log(underscored.p)))[:3] == expected[:3]
    assert essentials(underscored.assign(p=850 - 500 * underscored.p), lower_is_positive=True)[:3] == expected[:3]


def test_repeated_people_widen_the_intervals():
    table = from_confusions(a=(80, 20, 80, 320), b=(80, 20, 80, 320)).assign(who=lambda t: t.index)
    once = auditor.audit(table, "y", prediction="flag", groups="g").fairness[0].groups[0].recall
    tenfold = (
        auditor.audit(pd.concat([table] * 10), "y", prediction="flag", groups="g", id="who")
        .fairness[0]
        .groups[0]
        .recall
    )
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high), abs=0.002)


def test_a_ratio_under_four_fifths_on_the_favourable_side_needs_review():
    table = from_confusions(women=(400, 600, 340, 8_660), men=(440, 560, 630, 8_370))
    result = auditor.audit(table, "y", prediction="flag", groups="g", favourable="positive")
    assert (result.verdict, "0.69 times" in raised(result, "four-fifths")[0].title) == ("review", True)  # 740 / 1,070
    judged = auditor.audit(table, "y", prediction="flag", groups="g", favourable="positive", metric="selection")
    assert (judged.verdict, raised(judged, "four-fifths")) == ("fail", [])
    assert judged.checklist[6].figure == "Selection rate gap 3.3 points"


@pytest.mark.parametrize("metric", ["recall", ["recall", "fpr"]])
def test_the_stated_thresholds_by_group_give_the_stated_figures(underscored, metric):
    by_group = auditor.audit(underscored, "y", score="p", groups="g", metric=metric).fairness[0].what_ifs[-1]
    flagged = underscored.p >= underscored.g.map(by_group.thresholds)
    assert (by_group.selection, by_group.recall) == pytest.approx(
        (flagged.mean(), flagged[underscored.y == 1].mean()), abs=0.01
    )


def test_a_harm_leads_and_not_the_benefit_that_comes_with_it():
    table = from_confusions(a=(750, 250, 1400, 3600), b=(300, 100, 560, 1440), c=(82, 118, 50, 750))
    first, second = auditor.audit(table, "y", prediction="flag", groups="g").open_findings
    assert ("Recall is lower for “c”" in first.title, "rate is lower for “c”" in second.title) == (True, True)


def test_where_a_flag_is_unwelcome_a_gap_is_told_in_approvals():
    table = from_confusions(a=(500, 0, 100, 400), b=(300, 0, 0, 700))
    result = auditor.audit(table, prediction="flag", groups="g", metric="selection", favourable="negative")
    finding = next(finding for finding in result.findings if finding.code == "selection-gap")
    assert finding.message.startswith("Approval rate by g is 40% for “a” and 70% for “b”: about 300 fewer approvals.")
    assert "election rate" not in result.save("a.md").read_text()
