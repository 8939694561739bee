"""Tables to time on, made from a seed. Each has the target `y` and the group column `g`."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification


def _groups(random, rows):
    return random.choice(list("abcd"), rows, p=[0.55, 0.22, 0.18, 0.05])


def numeric(seed, rows, features, rate):
    informative = min(features * 3 // 5, 30)
    x, y = make_classification(
        rows,
        features,
        n_informative=informative,
        n_redundant=features // 5,
        n_clusters_per_class=3,
        weights=[1 - rate],
        flip_y=0,
        random_state=seed,
    )
    return pd.DataFrame(x.round(5)).add_prefix("x").assign(g=_groups(np.random.default_rng(seed), rows), y=y)


def mixed(seed, rows, features, rate):
    """Mostly categories, as in customer or hospital records."""
    table = numeric(seed, rows, features, rate)
    for at, name in enumerate(table.columns[: features * 3 // 4]):
        table[name] = "v" + pd.qcut(table[name], 2 + at % 4 if at % 12 < 11 else 200, labels=False).astype(str)
    return table


def scored(seed, rows):
    random = np.random.default_rng(seed)
    score = 1 / (1 + np.exp(2 - 1.5 * random.normal(size=rows)))
    groups = pd.Categorical.from_codes(random.choice(4, rows, p=[0.55, 0.22, 0.18, 0.05]), list("abcd"))
    return pd.DataFrame(
        {
            "y": (random.random(rows) < score).astype("int8"),
            "score": score,
            "flag": (score >= 0.2).astype("int8"),
            "g": groups,
        }
    )


def grouped(seed, rows, columns, values):
    random = np.random.default_rng([seed, 1])
    names = ["g", *(f"g{at}" for at in range(1, columns))]
    kinds = [f"k{at}" for at in range(values)]
    groups = {name: pd.Categorical.from_codes(random.integers(values, size=rows), kinds) for name in names}
    return scored(seed, rows).drop(columns="flag").assign(**groups)


def priced(seed, rows):
    return (
        scored(seed, rows)
        .drop(columns="flag")
        .assign(loss=np.random.default_rng([seed, 1]).lognormal(6, 1, rows).round(2))
    )


def explained(seed, rows, features):
    """Scores beside the features that they come from."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features)).round(4)
    score = 1 / (1 + np.exp(2 - x[:, :6].sum(axis=1) / 2))
    table = pd.DataFrame(x).add_prefix("x").assign(score=score.round(6), y=1 * (random.random(rows) < score))
    return table.assign(g=_groups(random, rows))


def reviewed(seed, rows):
    """With a column for each option of a review."""
    table, random = explained(seed, rows, 20), np.random.default_rng([seed, 1])
    return table.assign(
        score=(table.score * np.where(table.g == "b", 0.6, 1)).round(6),
        old=(table.x0 + table.x1 + random.normal(size=rows)).round(2),
        size=random.integers(1, 5, rows),
        site=np.char.add("site ", random.integers(8, size=rows).astype(str)),
        day=(pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(730, size=rows), "D")).astype(str),
        person=seed * 10**7 + random.integers(rows * 2 // 3, size=rows),
    )
