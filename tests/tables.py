"""Small tables with a known make-up."""

import numpy as np
import pandas as pd

import auditor


def loans(rows=1_500, seed=0, rate=0.2):
    """Clean, mixed columns. The outcome follows `income` and `kind`; `region` plays no part."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "income": random.normal(50, 12, rows).round(2),
            "debt": random.gamma(4, 400, rows).round(1),
            "years": random.integers(0, 30, rows),
            "kind": random.choice(["car", "home", "study"], rows),
            "region": random.choice(["north", "south", "west"], rows, p=[0.5, 0.3, 0.2]),
        }
    )
    risk = -(table.income - 50) / 8 + (table.kind == "study") + random.logistic(size=rows)
    return table.assign(y=(risk > risk.quantile(1 - rate)).astype(int))


def scored(rows=3_000, seed=0):
    """True probabilities in `p`, and outcomes drawn from them."""
    random = np.random.default_rng(seed)
    p = (1 / (1 + np.exp(1.8 - 1.5 * random.normal(size=rows)))).round(6)
    return pd.DataFrame({"p": p, "g": random.choice(["a", "b", "c"], rows), "y": (random.random(rows) < p).astype(int)})


def from_confusions(**groups):
    """Each group is given as (tp, fn, fp, tn)."""
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [
        (name, *cell)
        for name, counts in groups.items()
        for cell, n in zip(cells, counts, strict=True)
        for _ in range(n)
    ]
    return pd.DataFrame(rows, columns=["g", "y", "flag"])


def applicants(columns, *cells):
    """Each cell is its values in these columns, its rows, and how many of them are hired."""
    rows = [(*values, int(at < hired)) for *values, size, hired in cells for at in range(size)]
    return pd.DataFrame(rows, columns=[*columns, "hired"]).sample(frac=1, random_state=0)


def quick(table, target="y", **options):
    """An audit with the plain model only."""
    return auditor.audit(table, target, **{"strategy": "plain"} | options)


def raised(result, code=None):
    """The findings that did not pass."""
    return [f for f in result.findings if f.status not in ("pass", "skipped") and code in (None, f.code)]


def confusion(point):
    return point.tp, point.fp, point.fn, point.tn


def everything(rows=6_000):
    """An audit with every section, of a model that fails several groups."""
    random = np.random.default_rng(1)
    table = loans(rows).assign(
        sex=random.choice(["female", "male"], rows),
        age=random.integers(18, 80, rows),
        branch=random.choice([f"branch {at}" for at in range(14)], rows),
        site=random.choice(list("ABC"), rows),
        opened=pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(720, size=rows), "D"),
        w=random.choice([1, 2], rows),
        old=lambda t: (random.normal(size=rows) - t.income / 12).round(2),
    )
    table["income"] += 9 * (table.region == "south") + 6 * (table.sex == "female")
    return auditor.audit(
        table[rows // 3 :],
        "y",
        train=table[: rows // 3],
        groups=["region", "sex", "branch"],
        by="site",
        time="opened",
        weight="w",
        versus="old",
        exclude="years<1",
        cost_fn=400,
        cost_fp=100,
        favourable="negative",
        metric=["recall", "fpr", "precision"],
        strategy=["plain", "balanced"],
        alternatives=True,
        expect={"debt": {"max": 4_000}},
        framework="all",
    )
