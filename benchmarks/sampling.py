"""Does the sample for neighbour searches change which strategy is recommended?"""

import argparse
from unittest import mock

import auditor
from auditor.training import crossval
from benchmarks import inputs

TABLES = {
    "60,000 × 20, 8% positive": lambda seed: inputs.numeric(seed, 60_000, 20, 0.08),
    "60,000 × 20, 0.5% positive": lambda seed: inputs.numeric(seed, 60_000, 20, 0.005),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    print("| Table | Seed | With the sample | On all rows | Extra cost of the sample's choice |\n|---|---|---|---|---|")
    for name, build in TABLES.items():
        for seed in range(parser.parse_args().seeds):
            sampled = auditor.audit(build(seed), "y", ignore="g").operating_point.strategy
            with mock.patch.object(crossval, "COMPARISON_ROWS", 10**9):
                whole = auditor.audit(build(seed), "y", ignore="g")
            costs = {strategy.name: strategy.expected_cost for strategy in whole.strategies}
            best = costs[whole.operating_point.strategy]
            extra = (
                f"{costs[sampled].value / best.value - 1:+.1%} (noise ±{(best.high - best.low) / 2 / best.value:.0%})"
            )
            print(f"| {name} | {seed} | {sampled} | {whole.operating_point.strategy} | {extra} |", flush=True)


if __name__ == "__main__":
    main()
