"""How often does `compare` see a regression that is not there, and how often one that is?"""

from functools import partial

import numpy as np
import pandas as pd
from auditor.scenarios import readmission

import auditor

SHARES = {"a": 0.55, "b": 0.22, "c": 0.18, "d": 0.05}
SETUPS = {
    "Decisions": {"prediction": "flag"},
    "Scores, fixed threshold": {"score": "p", "threshold": 0.2},
    "Scores, cheapest threshold": {"score": "p", "cost_fn": 4, "cost_fp": 1},
    "Scores, assumed costs": {"score": "p"},
    "Scores, capacity": {"score": "p", "capacity": 0.3},
}


def sample(random, rows, drop=0.0):
    """`drop` is the recall that the largest group loses at a threshold of 0.2, where it is about 0.8."""
    p = 1 / (1 + np.exp(1.9 - 1.9 * random.normal(size=rows)))
    table = pd.DataFrame(
        {"p": p, "y": random.random(rows) < p, "g": random.choice(list(SHARES), rows, p=list(SHARES.values()))}
    )
    lost = (table.g == "a") & table.y & (table.p >= 0.2) & (random.random(rows) < drop / 0.8)
    table.loc[lost, "p"] = random.choice(p[p < 0.15], lost.sum())
    return table.assign(flag=table.p >= 0.2)


def regresses(random, setup, drop, rows=4_200):
    old, new = (
        auditor.audit(sample(random, rows, lost), "y", groups="g", jobs=1, **SETUPS[setup]) for lost in (0, drop)
    )
    return bool(auditor.compare(old, new).regressions)


def reference_regresses(random):
    old, new = (
        auditor.audit(readmission.build(seed), "readmitted", groups="insurance", strategy="plain", jobs=1)
        for seed in random.integers(2**32, size=2)
    )
    return bool(auditor.compare(old, new).regressions)


def measure(trial):
    def share(simulate, **bounds):
        return trial.bounded(np.mean(trial.results(simulate)), **bounds)

    rows = [
        [
            setup,
            share(partial(regresses, setup=setup, drop=0), most=0.05),
            share(partial(regresses, setup=setup, drop=0.15)),
        ]
        for setup in SETUPS
    ]
    rows.append(["A reference model", share(reference_regresses, most=0.05), ""])
    trial.write(["Audit of", "A regression where there is none", "A drop of 15 points is caught"], rows)
