"""How often is a planted weak subgroup found, and one found where there is none?"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

import auditor

# Each holds 5% of the rows.
PLANTED = {
    "a category and a tail": ({"c0", "x5"}, lambda t: (t.c0 == "v1") & (t.x5 > ndtri(0.75))),
    "two tails": ({"x4", "x5"}, lambda t: (t.x4 < ndtri(0.05**0.5)) & (t.x5 > -ndtri(0.05**0.5))),
    "one tail": ({"x5"}, lambda t: t.x5 > ndtri(0.95)),
}


def mispredicted(random, rows, odds=1, planted="one tail", intercept=-2, numbers=18, rows_each=1, weighted=False):
    """In 24 columns. Outside the planted subgroup, the scores are the true risks."""
    person = np.arange(rows) // rows_each
    table = pd.DataFrame(random.normal(size=(rows, numbers))[person].round(3)).add_prefix("x")
    for at in range(24 - numbers):
        table[f"c{at}"] = np.char.add("v", random.integers(0, 5 - at % 4, rows).astype(str))[person]
    log_odds = intercept + table.iloc[:, :3].to_numpy() @ [0.9, 0.6, 0.4] + random.normal(0, 0.1, rows)
    inside = PLANTED[planted][1](table) if odds != 1 else False
    luck = np.where(random.random(rows) < 0.6, random.random(rows)[person], random.random(rows))
    table = table.assign(s=expit(log_odds), y=(luck < expit(log_odds + np.log(odds) * inside)) * 1)
    options = {}
    if rows_each > 1:
        table["who"], options["id"] = person, "who"
    if weighted:
        table["w"], options["weight"] = random.lognormal(0, 1, rows), "w"
    search = auditor.audit(table, "y", score="s", jobs=1, **options).subgroups
    return search.of_kind("mispredicted") if search else []


def is_found(random, planted, **table):
    found = mispredicted(random, planted=planted, **table)
    return any(PLANTED[planted][0] <= {condition.column for condition in each.conditions} for each in found)


def any_found(random, **table):
    return bool(mispredicted(random, **table))


SIMULATIONS = {
    **{
        f"Found: three times the odds in {name}, 5,000 rows": (
            partial(is_found, planted=name, odds=3, rows=5_000),
            0.9,
            1,
        )
        for name in PLANTED
    },
    "Found: twice the odds, 20,000 rows": (partial(is_found, planted="two tails", odds=2, rows=20_000), 0.9, 1),
    **{
        f"Found where there is none: {name}": (partial(any_found, rows=5_000, **table), 0, 0.03)
        for name, table in {
            "17% positive": {},
            "1% positive": {"intercept": -5.2},
            "mostly categories": {"numbers": 3},
            "five rows a person": {"rows_each": 5},
            "log-normal weights": {"weighted": True},
        }.items()
    },
}


def measure(trial):
    trial.write_shares(SIMULATIONS)
