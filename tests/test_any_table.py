"""Any table ends in a report or an InputError, and a report's figures add up."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import event, given, settings
from hypothesis import strategies as st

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
OPTIONS = [
    {"strategy": "plain"},
    {"strategy": "plain,balanced,smote-tomek,adasyn", "learner": "logistic", "best_f1": True},
    {"strategy": "undersample", "time": "c", "cost_fn": 1e6, "cost_fp": 1e-3},
    {"strategy": "plain", "id": "c", "keep": "a"},
    {"score": "a"},
    {"score": "signal", "capacity": 0.01, "metric": "recall,precision,selection"},
    {"score": "signal", "capacity": 0.2, "cost_fn": 50, "cost_fp": 1},
    {"score": "signal", "id": "c", "cost_fn": "b", "cost_fp": 2},
    {"score": "signal", "time": "order", "test_from": 30, "target_recall": 1},
    {"prediction": "decision", "score": "signal", "favourable": "negative"},
    {"prediction": "a"},
    None,
]


@st.composite
def tables(draw):
    rows, random = draw(st.sampled_from([300, 60, 14, 2, 0])), np.random.default_rng(draw(st.integers(0, 999)))
    table = pd.DataFrame({name: pd.Series(KINDS[draw(st.sampled_from(list(KINDS)))](random, rows)) for name in "abcg"})
    y = random.random(rows) < draw(st.sampled_from([0.3, 0.9, 0.03]))
    signal = y * draw(st.sampled_from([1, 9, 0])) + random.normal(size=rows)
    return table.assign(y=y, signal=signal, decision=signal > 1, order=np.arange(rows))


@settings(max_examples=EXAMPLES)
@given(tables(), st.sampled_from(OPTIONS), st.sampled_from([["g"], ["g", "b"], []]), st.booleans())
def test_a_report_or_an_input_error(table, options, groups, from_file):
    data = table
    if from_file:
        table.to_csv(data := Path("table.csv"), index=False)
    try:
        result = (
            auditor.audit(data, "y", groups=groups, jobs=1, **options)
            if options
            else auditor.check(data, "y", groups=groups)
        )
    except auditor.InputError as refusal:
        event("refused")
        assert str(refusal)
        return

    assert result.data.rows == len(table) == result.data.rows_audited + sum(result.data.rows_left_out.values())
    assert result.verdict == worst(["pass", *(finding.status for finding in result.open_findings)])
    judged = result.validation.rows_judged if result.validation else result.data.rows_audited
    wholes = [attribute for attribute in result.fairness if attribute.part != "latest"]
    assert {sum(group.n for group in attribute.groups) for attribute in wholes} <= {judged}
    if point := result.operating_point:
        assert (point.tp + point.fn, point.tp + point.fn + point.fp + point.tn) == (
            result.validation.positives_judged,
            judged,
        )
        assert result.costs.fn_column or np.isclose(point.cost, point.fn * result.costs.fn + point.fp * result.costs.fp)
        for attribute in result.fairness:
            assert all(g.n < 11 if g.tp is None else g.n == g.tp + g.fp + g.fn + g.tn >= 11 for g in attribute.groups)
            assert all(
                gap.value is None or (gap.value >= 0 and gap.low <= gap.value <= gap.high) for gap in attribute.gaps
            )
    pages = b" ".join(render(result, ["html", "md"]).values()).decode()
    assert not re.search(r"[ >“](nan|inf|None)\b", re.sub(r"<(style|script|pre).*?</\1>", "", pages, flags=re.DOTALL))
