"""How good is the chosen threshold, and how true the promised cost, on a large fresh sample?

For each seed: audit a scenario, rebuild the model from the report's own code, and judge it on new rows.
"""

import argparse
import importlib
import tomllib

import numpy as np

import auditor

FRESH_ROWS = {"readmission": 400_000, "churn": 600_000, "manufacturing": 2_000_000}


def fresh_cost(result, table, fresh):
    """Cost a row at the report's threshold, and at the best threshold in hindsight."""
    recipe = result.recommendation.recipe
    trained = {"data": table}
    exec(recipe, trained)
    prepared = {"data": fresh}
    exec(recipe[: recipe.index("model.fit")], prepared)
    scores, labels = trained["model"].predict_proba(prepared["X"])[:, 1], prepared["y"].to_numpy()

    miss, alarm = result.costs.fn, result.costs.fp
    flagged = scores >= trained["threshold"]
    chosen = miss * (labels & ~flagged).sum() + alarm * (flagged & (labels == 0)).sum()
    steps = np.where(labels[np.argsort(-scores)] == 1, -miss, alarm)
    best = miss * labels.sum() + min(0, np.cumsum(steps).min())
    return chosen / len(fresh), best / len(fresh)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("scenarios", nargs="*", default=list(FRESH_ROWS))
    arguments = parser.parse_args()
    print(
        "| Scenario | Excess over the best threshold | Error of the promised cost | Interval covers | Plain "
        "recommended |"
    )
    print("|---|---|---|---|---|")
    for name in arguments.scenarios:
        scenario = importlib.import_module(f"auditor.scenarios.{name}")
        fresh, rows = scenario.build(10_000, FRESH_ROWS[name]), []
        for seed in range(arguments.seeds):
            table = scenario.build(seed)
            result = auditor.audit(table, **tomllib.loads(scenario.CONFIG), seed=seed)
            real, best = fresh_cost(result, table, fresh)
            promise, total = result.economics.expected_cost, real * len(table)
            is_plain = result.operating_point.strategy == "plain"
            rows.append((real / best - 1, promise.value / total - 1, promise.low <= total <= promise.high, is_plain))
        excess, error, covered, plain = np.mean(rows, axis=0)
        print(f"| {name} | {excess:.1%} | {error:+.1%} | {covered:.0%} | {plain:.0%} |", flush=True)


if __name__ == "__main__":
    main()
