"""Paired differences between models, against DeLong's formulas and a bootstrap."""

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

import auditor
from auditor.report import comparisons
from benchmarks.validation import two_models
from tests.tables import loans, quick, raised


def models(rows=4_000, **setting):
    table = two_models(np.random.default_rng(1), rows, rate=0.2, **setting)
    return table.assign(g=np.resize(["a", "b", "b"], rows))


def against(table, rivals="theirs", **options):
    table = table if "id" in options else table.drop(columns="who")
    return auditor.audit(table, "y", versus=rivals, **{"score": "ours", "threshold": 1} | options)


def error(estimate):
    return (estimate.high - estimate.low) / 2 / 1.959964


def test_delong():
    table = models(gain=0.03).round(1)  # with ties
    y = table.y.to_numpy() == 1

    def placements(scores):
        ranks = rankdata(scores)
        return (ranks[y] - rankdata(scores[y])) / (~y).sum(), 1 - (ranks[~y] - rankdata(scores[~y])) / y.sum()

    pairs = zip(placements(table.ours.to_numpy()), placements(table.theirs.to_numpy()), strict=True)
    variance = sum((ours - theirs).var(ddof=1) / len(ours) for ours, theirs in pairs)
    result = against(table)
    (rival,) = result.versus
    assert rival.roc_auc.value == pytest.approx(roc_auc_score(y, table.theirs))
    assert rival.roc_auc_difference.value == pytest.approx(roc_auc_score(y, table.ours) - rival.roc_auc.value)
    assert error(rival.roc_auc_difference) == pytest.approx(variance**0.5, rel=0.002)
    assert [(f.status, f.columns) for f in raised(result, "beaten")] == [("review", ["theirs"])]


def test_a_cluster_bootstrap():
    random = np.random.default_rng(0)
    table = models(2_000, rows_each=5).assign(w=random.choice([1.0, 3.0], 2_000))

    def differences(weights):
        scores = (roc_auc_score, average_precision_score)
        return [np.subtract(*(f(table.y, table[m], sample_weight=weights) for m in ("ours", "theirs"))) for f in scores]

    drawn = [differences(table.w * random.multinomial(400, np.full(400, 1 / 400))[table.who]) for _ in range(200)]
    (rival,) = against(table, id="who", weight="w").versus
    found = rival.roc_auc_difference, rival.auc_pr_difference
    assert [each.value for each in found] == pytest.approx(differences(table.w))
    assert list(map(error, found)) == pytest.approx(np.std(drawn, axis=0), rel=0.15)  # three times 200 draws' error


def test_the_cases_that_only_one_catches():
    table = models()
    ours, y = table.ours >= 1, table.y == 1
    theirs = table.theirs.rank(ascending=False) <= ours.sum()
    result = against(table, groups="g", cost_fn=5, cost_fp=1)
    (rival,) = result.versus
    assert (rival.audited.only_caught, rival.only_caught) == ((ours & ~theirs & y).sum(), (theirs & ~ours & y).sum())
    assert (rival.recall, rival.cost) == pytest.approx(
        (theirs[y].mean(), 5 * (y & ~theirs).sum() + (theirs & ~y).sum())
    )
    assert rival.audited.cost == pytest.approx(result.operating_point.cost)
    assert rival.cost_difference.value == pytest.approx(rival.audited.cost - rival.cost)
    for gap in rival.gaps:
        among = y if gap.metric == "recall" else ~y
        expected = [np.ptp(flags[among].groupby(table.g).mean()) for flags in (ours, theirs)]
        assert (gap.audited, gap.rival, gap.difference.value) == pytest.approx((*expected, expected[0] - expected[1]))
    assert {gap.metric for gap in rival.gaps} == {"recall", "fpr"}
    catches = result.table("catches").set_index("group")
    assert catches.only_rival.to_dict() == (theirs & ~ours & y).groupby(table.g).sum().to_dict()


def test_direction_decisions_and_gaps_in_a_rival():
    table = models()
    table = table.assign(
        points=(600 - 40 * table.theirs).mask(table.index < 500), rule=np.where(table.theirs > 2, "yes", "no")
    )
    result = against(table, ["points", "rule"])
    points, rule = result.versus
    known = table[500:]
    assert (points.lower_is_positive, points.rows) == (True, 3_500)
    assert points.roc_auc.value == pytest.approx(roc_auc_score(known.y, known.theirs))
    assert (rule.selection, rule.audited.selection) == pytest.approx([(table.theirs > 2).mean()] * 2)
    assert rule.by_ranking == "level"  # an area says nothing of decisions
    assert "a low score goes with the outcome" in result.save("r.html").read_text()


def test_a_rival_with_few_rows_earns_no_pass():
    table = models()
    assert raised(against(table.assign(theirs=table.theirs[:300])), "beaten")[0].status == "inconclusive"


def test_a_trifle_is_no_review_and_a_copy_no_difference():
    table = models(30_000, gain=0.002, correlation=0.9999)
    assert raised(against(table), "beaten")[0].status == "note"
    assert against(table.assign(theirs=2 * table.ours)).versus[0].standing == "level"


def test_beside_a_reference_model():
    table, earlier = loans(), loans(seed=1)
    old = LogisticRegression().fit(earlier[["income"]], earlier.y)
    result = quick(table.assign(points=table.debt), versus=["points", old])
    assert result.data.features == quick(table).data.features
    assert [each.name for each in result.versus] == ["points", "LogisticRegression"]
    assert result.versus[0].standing == "worse"
    assert result.versus[1].roc_auc.value == pytest.approx(roc_auc_score(table.y, -table.income))
    assert result.versus[0].audited.roc_auc.value == pytest.approx(result.ranking.roc_auc.value)


def test_compare_points_here_for_the_same_rows():
    table, other = models(), models(4_001)
    old, new, later = (
        auditor.audit(t.assign(s=t[name])[["y", "g", "s"]], "y", score="s")
        for t, name in [(table, "ours"), (table, "theirs"), (other, "ours")]
    )
    assert "--versus" in comparisons.comparison(auditor.compare(old, new))
    assert "--versus" not in comparisons.comparison(auditor.compare(old, later))
