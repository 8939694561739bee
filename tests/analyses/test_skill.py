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
