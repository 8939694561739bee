"""How good is the chosen threshold, and how true are the promised cost and recall, on a large fresh sample?

For each seed: audit a scenario, save the model, and judge its decisions on new rows.
"""

import importlib
import tempfile
import tomllib
from functools import cache, partial
from pathlib import Path

import numpy as np

import auditor

_FRESH_SEED = 10_000
FRESH_ROWS = {"readmission": 200_000, "churn": 600_000, "manufacturing": 2_000_000}
# A scenario, its options, and whether its files are written as people save them.
SETUPS = {
    **{name: (name, {}, False) for name in FRESH_ROWS},
    **{
        f"readmission, {name}": ("readmission", {"learner": name, "strategy": "plain"}, False)
        for name in ("forest", "boosting", "logistic")
    },
    "readmission, SMOTE": ("readmission", {"strategy": "smote"}, False),
    "readmission, with `--missing`, decimal commas and mixed spellings": (
        "readmission",
        {"strategy": "plain", "missing": "-999"},
        True,
    ),
}


@cache
def _fresh(name):
    return importlib.import_module(f"auditor.scenarios.{name}").build(_FRESH_SEED, FRESH_ROWS[name])


def _as_people_save(table, path):
    diagnosis = np.where(table.index % 3, table.diagnosis, " " + table.diagnosis.str.upper())
    table.assign(hba1c=table.hba1c.fillna(-999), diagnosis=diagnosis).to_csv(path, index=False, sep=";", decimal=",")
    return path


def one_audit(random, name, options, is_raw):
    seed = int(random.integers(_FRESH_SEED))
    scenario = importlib.import_module(f"auditor.scenarios.{name}")
    table, fresh, config = scenario.build(seed), _fresh(name), tomllib.loads(scenario.CONFIG)
    with tempfile.TemporaryDirectory() as folder:
        old, new = (_as_people_save(t, Path(folder, f"{len(t)}.csv")) if is_raw else t for t in (table, fresh))
        result = auditor.audit(old, **config | options, seed=seed, jobs=1, save_model=Path(folder, "model"))
        model = auditor.load_model(Path(folder, "model"))
        scores = model.predict_proba(new)[:, 1]
    labels = fresh[config["target"]].astype(str).isin(result.data.positive_values).to_numpy()
    miss, alarm, flagged = result.costs.fn, result.costs.fp, scores >= model.threshold
    cost = miss * (labels & ~flagged).sum() + alarm * (flagged & ~labels).sum()
    best = miss * labels.sum() + min(0, np.cumsum(np.where(labels[np.argsort(-scores)], -miss, alarm)).min())
    total, recall = cost * len(table) / len(fresh), flagged[labels].mean()
    promise, promised = result.economics.expected_cost, result.operating_point.intervals["recall"]
    covered = promise.low <= total <= promise.high, promised.low <= recall <= promised.high
    return cost / best - 1, promise.value / total - 1, 100 * (promised.value - recall), *covered


def measure(trial):
    rows = []
    for title, (name, options, is_raw) in SETUPS.items():
        found = trial.results(partial(one_audit, name=name, options=options, is_raw=is_raw))
        excess, cost, recall, has_cost, has_recall = np.mean(found, axis=0)
        rows.append([title, f"{excess:.1%}", f"{cost:+.1%}", f"{has_cost:.0%}", f"{recall:+.1f}", f"{has_recall:.0%}"])
    of_cost = ["Excess over the best threshold", "Error of the promised cost", "Its interval covers"]
    trial.write(["Scenario", *of_cost, "Error of the promised recall, in points", "Its interval covers"], rows)
