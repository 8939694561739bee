"""--exclude and [expect], against pandas, in memory and in the engines."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.reading import limits
from tests.figures import differences
from tests.tables import confusion, loans, quick, raised, scored

ROWS = 6_000


def visits():
    random = np.random.default_rng(0)
    came = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(90 * 24, size=ROWS), "h")
    return scored(ROWS).assign(
        age=pd.Series(random.integers(5, 95, ROWS)).mask(random.random(ROWS) < 0.05),
        state=random.choice(["home", "Died", "hospice, day", "<30", None], ROWS),
        code=np.char.add("d", random.integers(300, size=ROWS).astype(str)),
        came=came.as_unit("ns"),  # as pandas 2 writes it
        left_home=random.random(ROWS) < 0.3,
        left=came.normalize() + pd.to_timedelta(random.integers(-1, 9, ROWS), "D"),
        ticket=np.arange(ROWS).clip(7),
    )


@pytest.fixture(params=["memory", "csv", "parquet"])
def source(request, monkeypatch):
    if request.param == "memory":
        return lambda table: table
    for name, value in {"MOST_ROWS": 2_000, "CHECKED_ROWS": 1_000, "TRAINING_ROWS": 1_500}.items():
        monkeypatch.setattr(limits, name, value)

    def saved(table):
        getattr(table, f"to_{request.param}")("a.data", index=False)
        return "a.data"

    return saved


RULES = {
    'state=died,"hospice, day"': lambda t: t.state.isin(["Died", "hospice, day"]),
    "state=<30": lambda t: t.state == "<30",
    "STATE != home": lambda t: t.state != "home",
    "age<18": lambda t: t.age < 18,
    "age<=18": lambda t: t.age <= 18,
    "age=40,41.0,": lambda t: t.age.isin([40, 41]) | t.age.isna(),
    "code=D7,d8": lambda t: t.code.isin(["d7", "d8"]),
    "came>2024-02-29": lambda t: t.came >= "2024-03-01",
    "came=2024-02-01": lambda t: t.came.dt.normalize() == "2024-02-01",
    "left_home=1": lambda t: t.left_home,
    "age>=9": lambda t: t.age >= 9,
}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_leaves_the_rows_that_pandas_does(source, rule):
    table = visits()
    gone, options = RULES[rule](table), {"score": "p", "threshold": 0.2, "groups": "g"}
    result, kept = auditor.audit(source(table), "y", exclude=rule, **options), table[~gone]
    flags = kept.p >= 0.2
    assert confusion(result.operating_point) == tuple(
        ((flags == f) & (kept.y == y)).sum() for f, y in [(1, 1), (1, 0), (0, 1), (0, 0)]
    )
    assert (result.data.rows, result.data.rows_left_out, result.selection.rows) == (
        ROWS,
        {"excluded": gone.sum()},
        len(kept),
    )
    assert {f.name: f.left_out["excluded"] for f in result.data.flow} == gone.groupby(table.g).sum().to_dict()
    assert (result.data.sample_rows or len(kept)) > min(200, 0.99 * len(kept))
    assert raised(result, "rows-left-out") == []


def test_excluded_rows_teach_nothing_and_stop_nothing():
    table = loans().assign(
        y=lambda t: t.y.astype(str).mask(t.index < 90, "pending"), w=lambda t: np.where(t.index < 90, -1, 2)
    )
    first, second = (
        quick(table, exclude="y=pending", weight="w", groups="region"),
        quick(table[90:], weight="w", groups="region"),
    )
    counted = ("data.rows", "data.exclusions", "data.flow")
    assert differences(first, second, counted) == {}


def test_page_one_and_the_command_state_the_rules(run):
    visits().to_csv("a.csv", index=False)
    done = run("check", "a.csv", "--exclude", "state=died,dide", "--exclude", "age<18", "--format", "json,html,md")
    died = (visits().state == "Died").sum()
    for text in (done.stdout, Path("a-check.html").read_text().partition('id="data"')[0]):
        assert f"state=died,dide ({died:,})" in text
        assert "No row has “dide”." in text
    assert "--exclude state=died,dide --exclude 'age<18'" in auditor.load("a-check.json").provenance.command
    assert auditor.verify("a-check.json", "a.csv", rerun=True).ok


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": "died"}, "is no rule"),
        ({"exclude": "agee<3"}, "Did you mean “age”"),
        ({"exclude": "age<young"}, "needs a plain number"),
        ({"exclude": "came<01/02/2024"}, "needs a date"),
        ({"exclude": "state<3"}, "no number or date"),
        ({"exclude": "age=>60"}, "write >="),
        ({"exclude": "y>=0"}, "leaves no row"),
        ({"expect": {"agee": {"min": 1}}}, "Did you mean “age”"),
        ({"expect": {"age": {"minimum": 1}}}, "expect.age.minimum"),
        ({"expect": {"age": {"max_missing": 5}}}, "expect.age.max_missing cannot be"),
        ({"expect": {"came": {"min": 5}}}, "needs a date"),
        ({"expect": {"left": {"not_before": "age"}}}, "only one of the two holds dates"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(auditor.InputError, match=message):
        auditor.check(visits(), "y", **options)


CONFIG = """
exclude = ["state=died", "code=d1"]
[expect.age]
min = 18
max = 90
max_missing = "1%"
[expect.state]
values = ["HOME", "<30"]
max_missing = 0.5
[expect.ticket]
unique = true
[expect.left]
not_before = "came"
[expect.came]
max = 2024-03-15
"""


def assert_counted(data):
    Path("audit.toml").write_text(CONFIG)
    result, t = auditor.check(data, "y", config="audit.toml"), visits().query("state != 'Died' and code != 'd1'")
    assert {(rule.column, rule.rule): (rule.breaking, rule.holds) for rule in result.data.expectations} == {
        ("age", "min"): ((t.age < 18).sum(), False),
        ("age", "max"): ((t.age > 90).sum(), False),
        ("age", "max_missing"): (t.age.isna().sum(), False),
        ("state", "values"): ((t.state == "hospice, day").sum(), False),
        ("state", "max_missing"): (t.state.isna().sum(), True),
        ("ticket", "unique"): (t.ticket.duplicated().sum(), False),
        ("left", "not_before"): ((t.left < t.came.dt.normalize()).sum(), False),
        ("came", "max"): ((t.came >= "2024-03-16").sum(), False),
    }
    found = raised(result, "broken-expectation")
    assert {(f.status, f.sampled) for f in found} == {("review", False)}
    assert (len(found), "hospice" in str(found)) == (5, False)


def test_expectations_are_counted_on_every_row(source):
    assert_counted(source(visits()))


def test_rules_on_spark(spark, monkeypatch):
    monkeypatch.setattr(limits, "CHECKED_ROWS", 1_000)
    visits().to_parquet("a.parquet", coerce_timestamps="us")
    assert_counted(spark.read.parquet(str(Path("a.parquet").absolute())))


def test_text_and_infinities_are_within_no_limit():
    table = loans().assign(debt=lambda t: t.debt.astype(object).mask(t.index < 2, "inf").mask(t.index == 5, "lots"))
    assert auditor.check(table, expect={"debt": {"max": 1e9}}).data.expectations[0].breaking == 3


def test_what_init_suggests_holds(run):
    visits().assign(left=lambda t: t.came + pd.Timedelta(days=2), ticket=range(ROWS)).to_csv("a.csv", index=False)
    run("init", "a.csv", "--target", "y")
    assert auditor.check("a.csv", config="audit.toml").data.expectations == []
    suggested = re.search(r"# \[expect.*?\n\n", Path("audit.toml").read_text(), re.DOTALL)[0]
    Path("audit.toml").write_text(re.sub("(?m)^# ", "", suggested))
    rules = auditor.check("a.csv", config="audit.toml").data.expectations
    assert {rule.rule for rule in rules if rule.holds} == {
        "min",
        "max",
        "values",
        "unique",
        "max_missing",
        "not_before",
    }
    assert all(rule.holds for rule in rules)


def test_a_cohort_that_the_first_sample_misses(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 30)
    visits().to_csv("a.csv", index=False)
    result = auditor.check("a.csv", "y", time="came", groups="g", exclude="ticket>=40")
    assert (result.data.rows_audited, result.data.positives) == (40, visits().y[:40].sum())
