"""How often weighted intervals hold the true figure, under several ways to sample."""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

import auditor

THRESHOLD, MISS, ALARM = 0.15, 8, 1


def people(random, rows, intercept, visits=1):
    """With `visits`, a person's rows share their group, their weight and most of their risk."""
    person = np.arange(rows) // visits
    risk, group, luck, chance = (
        draw[person] for draw in (random.normal(size=rows), random.random(rows), *random.random((2, rows)))
    )
    score = expit(intercept + 1.3 * (0.9 * risk + 0.44 * random.normal(size=rows)))
    y = np.where(random.random(rows) < 0.7, luck, random.random(rows)) < score
    return pd.DataFrame(
        {"who": person, "g": np.where(group < 0.25, "b", "a"), "score": score, "y": y * 1, "chance": chance}
    )


def drawn(table, share):
    return table.assign(w=1 / share)[table.chance < share].drop(columns="chance")


def _uneven(table, random):
    return np.minimum(1, 0.15 * random.lognormal(0, 1, len(table)))[table.who]


# Each: the intercept, the rows of the population, a person's visits, and each row's chance of being drawn.
DESIGNS = {
    "Negatives 1 in 10, 5% positive": (-3.6, 20_000, 1, lambda t, r: np.where(t.y, 1, 0.1)),
    "Negatives 1 in 10, 1% positive": (-5.4, 30_000, 1, lambda t, r: np.where(t.y, 1, 0.1)),
    "Log-normal weights": (-2.2, 15_000, 1, _uneven),
    "High scores oversampled": (-2.2, 15_000, 1, lambda t, r: np.clip(2 * t.score, 0.05, 1)),
    "Log-normal weights, five rows a person": (-2.2, 25_000, 5, _uneven),
}


@cache
def truth(intercept):
    table = people(np.random.default_rng(0), 3_000_000, intercept)
    y, flagged = table.y == 1, table.score >= THRESHOLD
    rates = {
        "Outcome rate": y.mean(),
        "Recall": flagged[y].mean(),
        "False-positive rate": flagged[~y].mean(),
        "Precision": y[flagged].mean(),
        "Selection": flagged.mean(),
    }
    areas = {"ROC AUC": roc_auc_score(y, table.score), "AUC-PR": average_precision_score(y, table.score)}
    return rates | areas | {"Cost": (MISS * (y & ~flagged) + ALARM * (~y & flagged)).mean()}


def covered(random, design):
    """For each figure; the rates are those of the smaller group."""
    intercept, rows, visits, chance = DESIGNS[design]
    table = people(random, rows, intercept, visits)
    table = drawn(table, np.asarray(chance(table, random)))
    options = {"score": "score", "threshold": THRESHOLD, "cost_fn": MISS, "cost_fp": ALARM, "groups": "g"}
    result = auditor.audit(table, "y", weight="w", id="who", jobs=1, **options)
    group, scale = result.fairness[0].group("b"), dict.fromkeys(truth(intercept), 1) | {"Cost": table.w.sum()}
    estimates = [group.outcome_rate, group.recall, group.fpr, group.precision, group.selection]
    estimates += [result.ranking.roc_auc, result.operating_point.auc_pr, result.economics.expected_cost]
    return {
        name: estimate is None or estimate.low <= value * scale[name] <= estimate.high
        for (name, value), estimate in zip(truth(intercept).items(), estimates, strict=True)
    }


def measure(trial):
    shares = {design: pd.DataFrame(trial.results(partial(covered, design=design))).mean() for design in DESIGNS}
    table = pd.DataFrame(shares).T.map("{:.1%}".format)
    trial.write(["Sample", *table.columns], table.itertuples())
