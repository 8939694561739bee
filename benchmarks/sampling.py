"""Does the sample for neighbour searches change which strategy is recommended?"""

import argparse
from unittest import mock

import numpy as np

import auditor
from auditor.models import crossval
from benchmarks import inputs

ROWS = 60_000


def with_amounts(seed):
    """A miss costs an amount that the features tell, so that cost weights should win."""
    table = inputs.numeric(seed, ROWS, 20, 0.05)
    return table.assign(amount=np.exp(2.5 + 1.5 * table.x0 / table.x0.std()).round(2))


CASES = {
    "8% positive": (lambda seed: inputs.numeric(seed, ROWS, 20, 0.08), {}),
    "0.5% positive": (lambda seed: inputs.numeric(seed, ROWS, 20, 0.005), {}),
    "Mostly categories": (lambda seed: inputs.mixed(seed, ROWS, 20, 0.1), {}),
    "Logistic learner, 2% positive": (lambda seed: inputs.numeric(seed, ROWS, 20, 0.02), {"learner": "logistic"}),
    "A cost for each row": (with_amounts, {"cost_fn": "amount", "cost_fp": 1}),
}


def both_ways(table, options):
    """The two recommendations, what the sample's costs extra on all rows, and the noise in that cost."""
    sampled = auditor.audit(table, "y", ignore="g", **options).operating_point.strategy
    with mock.patch.object(crossval, "COMPARISON_ROWS", 10**9):
        whole = auditor.audit(table, "y", ignore="g", **options)
    costs = {strategy.name: strategy.expected_cost for strategy in whole.strategies}
    chosen = whole.operating_point.strategy
    best = costs[chosen]
    return sampled, chosen, costs[sampled].value / best.value - 1, (best.high - best.low) / 2 / best.value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    print("| Table | With the sample | On all rows | Largest extra cost | Noise in the cost |\n|---|---|---|---|---|")
    for name, (build, options) in CASES.items():
        runs = [both_ways(build(seed), options) for seed in range(parser.parse_args().seeds)]
        sampled, whole, extra, noise = zip(*runs, strict=True)
        cells = [name, ", ".join(sampled), ", ".join(whole), f"{max(extra):.1%}", f"±{np.mean(noise):.0%}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
