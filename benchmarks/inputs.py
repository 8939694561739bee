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


def awkward(seed, shape):
    random = np.random.default_rng(seed)
    if shape == "wide":
        return numeric(seed, 5_000, 2_000, 0.1)
    table = numeric(seed, 300_000 if shape == "codes" else 100_000, 10, 0.1)
    if shape == "codes":
        return table.assign(product=np.char.add("p", random.integers(100_000, size=len(table)).astype(str)))
    return table.assign(g=np.char.add("g", random.integers(500, size=len(table)).astype(str)))
