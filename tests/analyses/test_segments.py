"""The audit within each job, product or site."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import StratifiedTable

import auditor
from auditor.reading import limits
from tests.tables import applicants, raised, scored

CELLS = [
    ("Engineering", "M", 1_500, 450),
    ("Engineering", "F", 500, 78),
    ("Support", "M", 500, 350),
    ("Support", "F", 1_500, 1_050),
]
JOBS = applicants(["job", "sex"], *CELLS)
BY_JOB = {"groups": "sex", "by": "job", "favourable": "positive"}


def test_a_gap_in_one_job_that_the_totals_reverse():
    for result in (auditor.check(JOBS, "hired", **BY_JOB), auditor.audit(JOBS, prediction="hired", **BY_JOB)):
        first = result.open_findings[0]
        assert (first.code, first.status) == ("gap-within", "review")
        assert first.title.startswith("In “Engineering”, “F” is hired 0.52 times as often as “M”")
        table = result.table("impacts").set_index(["segment", "group"])
        assert table.ratio["Engineering", "F"] == pytest.approx(78 / 500 / 0.3)


def test_the_estimate_across_segments_is_that_of_statsmodels():
    (found,) = auditor.audit(JOBS, prediction="hired", **BY_JOB).segments.across
    expected = StratifiedTable([[[78, 422], [450, 1_050]], [[1_050, 450], [350, 150]]])
    assert (found.group, found.reference_group) == ("F", "M")
    assert (found.ratio.value, found.odds_ratio, found.p_value) == pytest.approx(
        (expected.riskratio_pooled, expected.oddsratio_pooled, expected.test_null_odds().pvalue)
    )


def test_a_gap_from_who_applies_where_is_explained():
    cells = [("Law", "M", 500, 100), ("Law", "F", 1_500, 300), ("Sales", "M", 1_500, 900), ("Sales", "F", 500, 300)]
    result = auditor.audit(applicants(["job", "sex"], *cells), prediction="hired", **BY_JOB)
    (finding,) = result.open_findings
    assert finding.code == "four-fifths"
    assert "“Law”, where the favourable rate is 20%, holds 75% of the rows of “F” and 25%" in finding.message


@pytest.fixture(scope="module")
def sites():
    """At one site in four, the scores of one group are halved."""
    table = scored(40_000).assign(site=lambda t: np.resize(["n", "s", "e", "w"], len(t)))
    return table.assign(p=table.p * np.where((table.site == "w") & (table.g == "a"), 0.5, 1))


def by_site(table, **options):
    return auditor.audit(table, "y", score="p", threshold=0.2, groups="g", by="site", **options)


def test_each_site_has_its_own_figures(sites):
    result = by_site(sites)
    for segment in result.segments.segments:
        rows = sites[sites.site == segment.name]
        assert (segment.rows, segment.outcome_rate.value, segment.expected_rate) == pytest.approx(
            (len(rows), rows.y.mean(), rows.p.mean())
        )
        assert segment.roc_auc.value == pytest.approx(roc_auc_score(rows.y, rows.p))
        recalls = {group.name: group.recall.value for group in segment.fairness[0].groups}
        assert recalls == pytest.approx((rows.p >= 0.2)[rows.y == 1].groupby(rows.g).mean().to_dict())
    assert not raised(result, "recall-gap")
    assert raised(result, "gap-within")[0].title.startswith("In “w”, recall is lower for “a”")


def test_weights_and_rows_without_outcomes(sites):
    table = sites.assign(w=np.resize([1, 2, 5], len(sites)), y=sites.y.mask(sites.index % 7 == 0))
    for segment in by_site(table, weight="w").segments.segments:
        rows = table[table.site == segment.name]
        known = rows.dropna()
        assert segment.selection.value == pytest.approx(np.average(rows.p >= 0.2, weights=rows.w))
        assert segment.outcome_rate.value == pytest.approx(np.average(known.y, weights=known.w))


def test_a_large_table_gives_the_same_segments(sites, monkeypatch):
    def counts(result):
        return [(s.name, [(g.name, g.tp, g.fp, g.n) for g in s.fairness[0].groups]) for s in result.segments.segments]

    small = by_site(sites)
    monkeypatch.setattr(limits, "MOST_ROWS", 10_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 8_000)
    large = by_site(sites)
    assert large.data.sample_rows
    assert counts(large) == counts(small)


def test_a_few_people_in_a_segment_are_not_shown():
    cells = [*CELLS, ("Board", "M", 40, 20), ("Board", "F", 3, 1), ("Clown", "F", 4, 2)]
    result = auditor.audit(applicants(["job", "sex"], *cells), prediction="hired", **BY_JOB)
    assert "Clown" not in result.save("r.json").read_text()
    shown = {s.name: {g.name: g.decided or g.n for a in s.fairness for g in a.groups} for s in result.segments.segments}
    totals = {s.name: s.rows for s in result.segments.segments}
    for name, groups in shown.items():
        assert not 0 < totals[name] - sum(groups.values()) < 11
    for group in result.fairness[0].groups:
        assert not 0 < (group.decided or group.n) - sum(each.get(group.name, 0) for each in shown.values()) < 11


def test_a_few_people_do_not_hide_a_segment():
    cells = [("Law", "F", 200, 40), ("Law", "M", 400, 200), ("Law", "X", 3, 1)]
    cells += [("Sales", "F", 4_000, 2_000), ("Sales", "M", 4_000, 2_000), ("Sales", "X", 40, 20)]
    result = auditor.audit(applicants(["job", "sex"], *cells), prediction="hired", **BY_JOB)
    assert [f.title for f in result.open_findings] == ["In “Law”, “F” is hired about 0.40 times as often as “M” (sex)."]
    assert "F" not in [group.name for each in result.segments.segments[0].fairness for group in each.groups]
    assert "No table shows it" in result.save("r.html").read_text()


def test_a_gap_that_the_whole_only_dilutes_is_stated(sites):
    result = by_site(sites.assign(p=sites.p * np.where((sites.site == "w") & (sites.g == "a"), 0.4, 1)))
    assert raised(result, "recall-gap")
    assert "less clearly" in next(f for f in raised(result, "gap-within") if f.metric == "recall").message


def test_a_group_that_is_behind_overall_is_no_news_in_a_segment():
    """The overall finding names "b", whose gap is the surest. In "y", where "c" is the worst off, it is as overall."""
    caught = {"x": {"a": (1_000, 0.8), "b": (3_000, 0.5)}, "y": {"a": (1_000, 0.8), "c": (300, 0.4)}}
    rows = [
        (site, group, y, int(at < size * (recall if y else 0.1)))
        for site, groups in caught.items()
        for group, (size, recall) in groups.items()
        for y in (0, 1)
        for at in range(size)
    ]
    table = pd.DataFrame(rows, columns=["site", "g", "y", "d"]).assign(row=range(len(rows)))
    result = auditor.audit(table, "y", prediction="d", groups="g", by="site")
    assert raised(result, "recall-gap")
    assert not [finding for finding in raised(result, "gap-within") if finding.metric == "recall"]


def test_a_ratio_that_is_low_overall_by_chance_is_not_said_to_be_absent():
    cells = [("Law", "M", 300, 240), ("Law", "F", 40, 12), ("Sales", "M", 600, 60), ("Sales", "F", 20, 3)]
    result = auditor.audit(applicants(["job", "sex"], *cells), prediction="hired", **BY_JOB)
    assert result.fairness[0].allocations[0].lowest_ratio == pytest.approx((15 / 60) / (300 / 900))
    assert "less clearly" in raised(result, "gap-within")[0].message


def test_scores_that_say_nothing_at_one_site_but_not_within_a_grade():
    table = scored(20_000).assign(site=lambda t: np.resize(["n", "s", "e", "w"], len(t)))
    graded = table.assign(site=pd.qcut(table.p, 12, labels=list("ABCDEFGHIJKL")))
    assert not raised(by_site(graded), "segment-no-skill")
    table.loc[table.site == "e", "p"] = table.p[table.site == "e"].to_numpy()[::-1]
    assert raised(by_site(table), "segment-no-skill")[0].title == "The scores say nothing within “e” (site)."
