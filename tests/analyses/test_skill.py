import re

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.tables import from_confusions, quick, raised, scored


def both(table):
    return auditor.audit(table, "y", score="p", prediction="flag")


def test_good_scores_do_not_vouch_for_the_decisions():
    table = scored().assign(flag=lambda t: t.index % 10 == 0)
    result = both(table)
    assert (raised(result, "no-skill")[0].status, result.ranking.unskilled) == ("review", "decisions")
    assert f"Accuracy {(table.flag == table.y).mean():.0%}" in result.checklist[1].figure
    assert both(table.assign(flag=table.p < 0.3)).verdict == "fail"
    assert not raised(both(table.assign(flag=table.p > 0.3)), "no-skill")


def test_useless_scores_do_not_condemn_good_decisions():
    result = both(scored().assign(flag=lambda t: t.p > 0.3, p=scored(seed=1).p))
    assert (raised(result, "no-skill")[0].status, result.ranking.unskilled) == ("review", "scores")


def test_a_rule_that_flags_few_and_is_mostly_right_has_skill():
    # Balanced accuracy is 0.54, but half of its flags are right where 1% of rows are positive.
    assert auditor.audit(from_confusions(a=(80, 920, 80, 98_920)), "y", prediction="flag").ranking.skill


@pytest.mark.parametrize(("broken_from", "found"), [(4_500, 1), (6_000, 0)])
def test_a_model_that_stopped_working_is_not_hidden_by_its_past(broken_from, found):
    table = scored(6_000).assign(day=pd.date_range("2024-01-01", periods=6_000, freq="h"))
    table["p"] = np.where(table.index < broken_from, table.p, scored(6_000, seed=1).p)
    assert len(raised(auditor.audit(table, "y", score="p", time="day", threshold=0.2), "skill-decay")) == found


def test_a_steady_reference_model_shows_no_decay():
    assert not raised(quick(scored().assign(day=lambda t: t.index), time="day", keep="p"), "skill-decay")


def test_precise_decisions_have_skill():
    # Balanced accuracy is 0.545, but 95% of the flags are right where chance is 10%.
    assert auditor.audit(from_confusions(a=(180, 1_820, 9, 17_991)), "y", prediction="flag").verdict == "pass"


@pytest.mark.parametrize(("times", "status"), [(1, "inconclusive"), (50, "fail")])
def test_no_skill_fails_only_where_the_rows_could_have_shown_it(times, status):
    table = from_confusions(a=np.array([5, 5, 15, 15]) * times).assign(p=lambda t: t.flag)
    assert raised(auditor.audit(table, "y", score="p"), "no-skill")[0].status == status


def test_an_inconclusive_finding_says_how_many_rows_would_settle_it():
    table = from_confusions(a=(35, 25, 100, 140))
    (finding,) = auditor.audit(table, "y", prediction="flag").open_findings
    times = float(re.search(r"about ([\d.]+) times as many rows", finding.message)[1])
    grown = [auditor.audit(pd.concat([table] * round(n)), "y", prediction="flag").verdict for n in (times / 4, times)]
    assert (finding.status, grown) == ("inconclusive", ["inconclusive", "pass"])


def test_a_threshold_from_few_earlier_rows_seldom_misses_its_aim():
    def misses(seed):
        table = scored(4_000, seed).assign(day=lambda t: t.index)
        return bool(
            raised(auditor.audit(table, "y", score="p", time="day", test_from=400, target_recall=0.7), "missed-aim")
        )

    assert sum(map(misses, range(30))) <= 1  # a test of the later rows alone fires on about a third
