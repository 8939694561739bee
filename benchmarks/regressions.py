"""How often does `compare` see a regression that is not there, and how often one that is?"""

import argparse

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


def reference_regresses(seed):
    old, new = (
        auditor.audit(readmission.build(2 * seed + n), "readmitted", groups="insurance", strategy="plain")
        for n in (0, 1)
    )
    return bool(auditor.compare(old, new).regressions)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    print("| Audit of | No regression, same population | A drop of 15 points is caught |\n|---|---|---|")
    for setup in SETUPS:
        false, caught = (
            np.mean([regresses(random, setup, drop) for _ in range(runs)])
            for drop, runs in ((0, arguments.runs), (0.15, arguments.runs // 4))
        )
        print(f"| {setup} | {1 - false:.1%} | {caught:.0%} |", flush=True)
    false = np.mean([reference_regresses(arguments.seed + run) for run in range(arguments.runs // 4)])
    print(f"| A reference model | {1 - false:.1%} | |")


if __name__ == "__main__":
    main()
