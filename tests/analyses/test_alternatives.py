"""The search for a model that is as good and has a smaller gap."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import auditor
from benchmarks.alternatives import OPTIONS, gap_and_cost, population
from tests.tables import raised

QUICK = OPTIONS | {"learner": "logistic"}


def drawn(rows, cause="stand-in", seed=0):
    return population(np.random.default_rng(seed), rows, cause)


def test_a_stand_in_is_found_and_the_saved_alternative_closes_the_gap():
    table, fresh = drawn(20_000), drawn(60_000, seed=1)
    result = auditor.audit(table, "y", save_model="old.model", save_alternative="new.model", **QUICK)
    search = result.alternatives
    assert (search.aim.worse_group, search.aim.gap) == ("b", pytest.approx(result.fairness[0].gap("recall").value))
    assert search.candidates[0].name == "without “area”"
    assert search.confirmed.gap_change.high < 0
    (gap, cost), (left, dearer) = (gap_and_cost(auditor.load_model(name), fresh) for name in ("old.model", "new.model"))
    assert (left < gap / 2, dearer < 1.03 * cost) == (True, True)
    assert "g" not in auditor.load_model("new.model").feature_names_in_
    filed = auditor.audit(fresh, "y", model="new.model", versus="old.model", groups="g")
    (closed,) = (each for each in filed.versus[0].gaps if each.metric == "recall")
    assert (closed.audited, closed.differs) == (pytest.approx(left), True)
    assert "An alternative is confirmed" in result.save("r.html").read_text()


def test_an_impact_ratio_in_the_users_own_decisions():
    """A candidate's figures are those of its own scores, at the audited number of flags."""
    train, table = drawn(4_000, "none", 1), drawn(6_000, "none")
    table["d"] = expit(table[["x0", "x1", "x2"]] @ [1.2, 0.8, 0.5] - 1.6 - (table.area == "east")) > 0.25
    options = QUICK | {"metric": "precision", "favourable": "positive", "tolerance": 0.5, "train": train}
    search = auditor.audit(table, "y", prediction="d", save_alternative="new.model", **options).alternatives
    scores, y = auditor.load_model("new.model").predict_proba(table)[:, 1], table.y == 1
    flagged = table.assign(s=scores).s.rank(ascending=False) <= table.d.sum()
    before, after = (1 - flags[table.g == "b"].mean() / flags[table.g == "a"].mean() for flags in (table.d, flagged))
    old, new = (3 * (y & ~flags).sum() + (flags & ~y).sum() for flags in (table.d, flagged))
    chosen = next(each for each in search.candidates if each.name == search.confirmed.name)
    assert search.aim.favourable == "positive"
    assert (search.aim.gap, chosen.gap, chosen.cost_change.value) == pytest.approx(
        (before, after, new / old - 1), abs=1e-3
    )


@pytest.mark.parametrize("cause", ["none", "unrecorded"])
def test_with_none_no_file_is_written(cause, run):
    drawn(2_500, cause).to_csv("a.csv", index=False)
    done = run(
        "audit",
        "a.csv",
        "--target",
        "y",
        "--group",
        "g",
        "--strategy",
        "plain",
        "--save-alternative",
        "new.model",
        "--format",
        "json,html",
    )
    assert "new.model was not written" in done.stdout
    assert not Path("new.model").exists()
    assert auditor.load("a-audit.json").alternatives.confirmed is None


def test_a_gap_says_how_to_search():
    assert "--alternatives" in raised(auditor.audit(drawn(4_000, "dear"), "y", **QUICK), "recall-gap")[0].action
