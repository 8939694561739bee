"""Any table ends in a report whose figures add up, or is refused for a cause that is true of it."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import auditor
from auditor.report import render
from auditor.results.basics import worst

EXAMPLES = int(os.environ.get("AUDITOR_EXAMPLES", "60"))
KINDS = {
    "normal": lambda r, n: r.normal(size=n),
    "shares": lambda r, n: r.random(n).round(2),
    "counts": lambda r, n: r.poisson(3, n),
    "many": lambda r, n: r.integers(60, size=n),
    "flags": lambda r, n: r.random(n) < 0.3,
    "constant": lambda r, n: np.ones(n),
    "nothing": lambda r, n: np.full(n, None),
    "gaps": lambda r, n: np.where(r.random(n) < 0.9, np.nan, r.normal(size=n)),
    "huge": lambda r, n: r.uniform(-1, 1, n) * 1.7e308,
    "tiny": lambda r, n: r.random(n) * 1e-310,
    "wild": lambda r, n: r.choice([np.inf, -np.inf, 1e300, 0, -1, 999, 2.5], n),
    "long integers": lambda r, n: r.integers(2**62, size=n),
    "words": lambda r, n: r.choice(["a", "B ", "?", "", "<i>", "(missing)", "(small groups)"], n),
    "unique": lambda r, n: [f"k{at}" for at in range(n)],
    "mixed": lambda r, n: r.choice(np.array([1, "1", 2.5, None, "x", True, b"\xff", "12%", "2020-13-45"], object), n),
    "dates": lambda r, n: pd.Timestamp("2020-01-01", tz="CET") + pd.to_timedelta(r.integers(500, size=n), unit="D"),
    "durations": lambda r, n: pd.to_timedelta(r.integers(500, size=n), unit="s"),
    "categories": lambda r, n: pd.Categorical(r.choice(["x", "y", None], n), ["x", "y", "unused"]),
    "lists": lambda r, n: [[at % 3] for at in range(n)],
}
# The kinds of column that each option must accept. The column "role" has one of them, or now and then any kind.
SUITS = {
    "score": ["normal", "shares", "counts", "many", "constant", "tiny", "huge"],
    "versus": ["normal", "shares", "counts", "flags", "tiny"],
    "prediction": ["flags"],
    "time": ["dates", "normal", "many"],
    "cost_fn": ["shares", "counts", "many", "constant"],
    "weight": ["shares", "counts", "many", "constant"],
    "count": ["counts", "many", "constant"],
    "id": list(KINDS),
    "by": list(KINDS),
}
OPTIONS = [
    {"strategy": "plain"},
    {"strategy": "plain,balanced,smote-tomek,adasyn", "learner": "logistic", "best_f1": True},
    {"strategy": "undersample", "time": "role", "cost_fn": 1e6, "cost_fp": 1e-3},
    {"strategy": "plain", "id": "role", "keep": "a"},
    {"score": "role"},
    {"score": "signal", "capacity": 0.01, "metric": "recall,precision,selection"},
    {"score": "signal", "capacity": 0.2, "cost_fn": 50, "cost_fp": 1},
    {"score": "signal", "id": "b", "cost_fn": "role", "cost_fp": 2},
    {"score": "signal", "time": "order", "test_from": 30, "target_recall": 1},
    {"score": "signal", "time": "role"},
    {"score": "signal", "weight": "role"},
    {"score": "signal", "versus": "role"},
    {"prediction": "decision", "count": "role"},
    {"prediction": "decision", "by": "role", "favourable": "positive"},
    {"prediction": "decision", "score": "signal", "favourable": "negative"},
    {"prediction": "role"},
    {},  # `check`
]


class Case(NamedTuple):
    table: pd.DataFrame
    options: dict
    groups: list[str]
    from_file: bool
    is_unsuited: bool  # the column "role", to its option


@st.composite
def cases(draw):
    options, random = draw(st.sampled_from(OPTIONS)), np.random.default_rng(draw(st.integers(0, 999_999)))
    # Drawn by numpy, as Hypothesis favours the extremes.
    rows = random.choice([300, 60, 14, 2, 0], p=[0.66, 0.22, 0.08, 0.02, 0.02])
    suited = next((SUITS[option] for option, value in options.items() if value == "role"), list(KINDS))
    kinds = {name: random.choice(list(KINDS)) for name in ("a", "b", "g")}
    kinds["role"] = random.choice(suited if random.random() < 0.8 else list(KINDS))
    note(f"{rows} rows of {kinds}")
    table = pd.DataFrame({name: pd.Series(KINDS[kind](random, rows)) for name, kind in kinds.items()})
    y = random.random(rows) < random.choice([0.3, 0.9, 0.03], p=[0.6, 0.25, 0.15])
    signal = y * random.choice([1, 9, 0]) + random.normal(size=rows)
    table = table.assign(y=y, signal=signal, decision=signal > 1, order=np.arange(rows))
    groups = [["g"], ["g", "b"], []][random.integers(3)]
    return Case(table, options, groups, random.random() < 0.5, kinds["role"] not in suited)


def rarer(y):
    return min(y.sum(), (~y).sum())


def too_few_to_train(case):
    """Five folds need five people of each class; with a time, the earlier rows do, and later ones need some."""
    table = case.table
    if "time" in case.options:
        return rarer(table.y) < 12 or case.is_unsuited
    return rarer(table.y) < 5 or ("id" in case.options and table.role.map(repr).groupby(table.y).nunique().min() < 10)


# Each cause of a refusal: its words, and what must then be true of the case.
CAUSES = {
    "“role”": lambda case: case.is_unsuited,
    "no rows": lambda case: case.table.empty or case.is_unsuited,
    "needs rows of two classes": lambda case: rarer(case.table.y) == 0,
    "Only one class is left": lambda case: case.is_unsuited or rarer(case.table.y) < 3,
    "Too few .* to train": too_few_to_train,
    "before --test-from": lambda case: rarer(case.table.y[:30]) == 0,
    "from --test-from": lambda case: rarer(case.table.y[30:]) == 0,
    "ranks backwards": lambda case: roc_auc_score(case.table.y, case.table[case.options["score"]].rank()) < 0.5,
}


def test_most_tables_reach_a_report_and_the_others_have_a_cause():
    reached = []

    @settings(max_examples=EXAMPLES)
    @given(cases())
    def one_table(case):
        try:
            result = audited(case)
        except auditor.InputError as refusal:
            reached.append(False)
            assert any(re.search(words, str(refusal)) and holds(case) for words, holds in CAUSES.items()), refusal
        else:
            reached.append(True)
            assert_adds_up(result, case)

    one_table()
    assert np.mean(reached) > 2 / 3


def test_scores_near_the_largest_number():
    table = pd.DataFrame({"s": np.linspace(1, 1.7, 300) * 1e308, "y": [0, 0, 1] * 100})
    bands = auditor.audit(table, "y", score="s").ranking.performance.bands
    assert bands[0].mean_score == pytest.approx((table.s[-30:] / 30).sum())


def audited(case):
    data = case.table
    if case.from_file:
        case.table.to_csv(data := Path("table.csv"), index=False)
    return (auditor.audit if case.options else auditor.check)(data, "y", groups=case.groups, jobs=1, **case.options)


def assert_adds_up(result, case):
    # With counts, a line stands for its cases.
    rows = case.table.role.astype(float).sum() if "count" in case.options else len(case.table)
    assert result.data.rows == rows == result.data.rows_audited + sum(result.data.rows_left_out.values())
    assert result.verdict == worst(["pass", *(finding.status for finding in result.open_findings)])
    judged = result.validation.rows_judged if result.validation else result.data.rows_audited
    wholes = [attribute for attribute in result.fairness if attribute.part != "latest"]
    assert {sum(group.n for group in attribute.groups) for attribute in wholes} <= {judged}
    if point := result.operating_point:
        assert (point.tp + point.fn, point.tp + point.fn + point.fp + point.tn) == (
            result.validation.positives_judged,
            judged,
        )
        if not (result.costs.fn_column or "weight" in case.options):
            assert np.isclose(point.cost, point.fn * result.costs.fn + point.fp * result.costs.fp)
        for attribute in result.fairness:
            for g in attribute.groups:
                # Many rows can be of a few people, and outcomes are withheld where few rows have one.
                is_few = g.n < 11 or result.validation.unit or g.n < g.decided
                assert is_few if g.tp is None else g.n == g.tp + g.fp + g.fn + g.tn >= 11
            assert all(
                gap.value is None or (gap.value >= 0 and gap.low <= gap.value <= gap.high) for gap in attribute.gaps
            )
    pages = b" ".join(render(result, ["html", "md"]).values()).decode()
    shown = re.sub(r"<(style|script|pre).*?</\1>", "", pages, flags=re.DOTALL)
    assert not re.search(r"[ >“](nan|inf|None(?! is | shows ))\b", shown)
