"""Does the sample for neighbour searches change which strategy is recommended?"""

from functools import partial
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


def both_ways(random, case):
    """Whether the recommendations agree, what the sample's costs extra on all rows, and the noise in that cost."""
    build, options = CASES[case]
    audit = partial(auditor.audit, build(int(random.integers(10_000))), "y", ignore="g", jobs=1, **options)
    sampled = audit().operating_point.strategy
    with mock.patch.object(crossval, "COMPARISON_ROWS", 10**9):
        whole = audit()
    costs = {strategy.name: strategy.expected_cost for strategy in whole.strategies}
    chosen = whole.operating_point.strategy
    best = costs[chosen]
    return sampled == chosen, costs[sampled].value / best.value - 1, (best.high - best.low) / 2 / best.value


def measure(trial):
    rows = []
    for case in CASES:
        agree, extra, noise = np.array(trial.results(partial(both_ways, case=case))).T
        rows.append([case, f"{agree.sum():.0f} of {trial.runs}", f"{extra.max():.1%}", f"±{noise.mean():.0%}"])
    trial.write(
        ["Table", "Same recommendation", "Largest extra cost of the sample's choice", "Noise in the cost"], rows
    )
