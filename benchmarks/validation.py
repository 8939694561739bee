"""How often are rivals told apart, and how often is a stable model said to drift?"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

import auditor


def two_models(random, rows, rate=0.1, gain=0.0, correlation=0.9, rows_each=1):
    """Normal scores, so that each true ROC AUC is known: 0.75 for ours, and that plus `gain` for theirs."""
    person = np.arange(rows) // rows_each

    def noise():
        return (random.normal(size=rows) + random.normal(size=rows)[person]) / 2**0.5

    y, shared = (random.random(rows) < rate)[person], noise()
    grid = np.linspace(0, 3, 30_001)
    ours, theirs = (
        y * grid[np.searchsorted(ndtr(grid / 2**0.5), area)]
        + correlation**0.5 * shared
        + (1 - correlation) ** 0.5 * noise()
        for area in (0.75, 0.75 + gain)
    )
    return pd.DataFrame({"y": y * 1, "ours": ours.round(5), "theirs": theirs.round(5), "who": person})


def _audit(random, weights=False, **setting):
    table, options = two_models(random, **setting), {"id": "who"} if "rows_each" in setting else {"ignore": "who"}
    if weights:
        table["w"], options["weight"] = random.lognormal(0, 0.7, len(table)).round(3), "w"
    return auditor.audit(table, "y", score="ours", versus="theirs", jobs=1, **options)


def told_apart(random, **setting):
    return _audit(random, **setting).versus[0].standing != "level"


def seen(random, **setting):
    return _audit(random, **setting).versus[0].standing == "better"


def beaten(random, **setting):
    return any(finding.code == "beaten" for finding in _audit(random, **setting).open_findings)


def quarters(random, rows, shift=0.0, first="2023Q1", count=8):
    """The scores are the true risks. From the sixth quarter on, `x0` is higher by `shift`."""
    quarter = np.arange(rows) * count // rows
    x = random.normal(size=(rows, 4))
    x[:, 0] += shift * (quarter >= 5)
    risk = expit(x[:, :2] @ [1.0, 0.5] - 2.5)
    names = np.array(pd.period_range(first, periods=count, freq="Q").astype(str))
    table = pd.DataFrame(x.round(3)).add_prefix("x").assign(quarter=names[quarter], g=random.choice(list("abc"), rows))
    return table.assign(s=risk.round(6), y=(random.random(rows) < risk) * 1)


def _monitor(random, rows, shift=0.0, with_train=False):
    table, options = quarters(random, rows, shift), {}
    if with_train:
        train = quarters(random, 2 * rows, first="2020Q1")
        train = train[(train.y == 1) | (random.random(len(train)) < 0.2)]
        options = {"train": train.assign(w=5 - 4 * train.y), "weight": "w"}
        table["y"] = table.y.mask(table.quarter == table.quarter.max())
    return auditor.audit(table, "y", score="s", time="quarter", groups="g", jobs=1, **options)


def marked(random, **setting):
    return _monitor(random, **setting).verdict in ("review", "fail")


def breach_is_named(random, **setting):
    result = _monitor(random, **setting)
    is_open = any(finding.code == "score-drift" for finding in result.open_findings)
    return is_open and result.timeline.first_breach == "2024Q2" and list(result.timeline.moved) == ["x0"]


SIMULATIONS = {
    "Equally good models are told apart: 500 rows": (partial(told_apart, rows=500), 0, 0.05),
    "The same, 5,000 rows": (partial(told_apart, rows=5_000), 0, 0.05),
    "The same, 30,000 rows": (partial(told_apart, rows=30_000), 0, 0.05),
    "The same, 5,000 rows, five a person, with weights": (
        partial(told_apart, rows=5_000, rows_each=5, weights=True),
        0,
        0.05,
    ),
    "A gain of 0.01 is seen: 30,000 rows, 10% positive, correlation 0.9": (
        partial(seen, rows=30_000, gain=0.01),
        0.9,
        1,
    ),
    "It is a review": (partial(beaten, rows=30_000, gain=0.01), 0.9, 1),
    "It is seen at a correlation of 0.8": (partial(seen, rows=30_000, gain=0.01, correlation=0.8), 0, 1),
    "A stable model gets a review or a fail: eight quarters, 800 rows": (partial(marked, rows=800), 0, 0.05),
    "The same, 8,000 rows": (partial(marked, rows=8_000), 0, 0.05),
    "The same, 40,000 rows": (partial(marked, rows=40_000), 0, 0.05),
    "The same, 8,000 rows, a weighted training file, and no outcomes in the last quarter": (
        partial(marked, rows=8_000, with_train=True),
        0,
        0.05,
    ),
    "A shift with a PSI near 0.5 is a review that names its quarter and its feature: 8,000 rows": (
        partial(breach_is_named, rows=8_000, shift=0.8),
        0.9,
        1,
    ),
}


def measure(trial):
    trial.write_shares(SIMULATIONS)
