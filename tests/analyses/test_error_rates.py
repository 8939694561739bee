"""The benchmarks' simulations, on counts, held to the same bounds."""

from functools import partial

import numpy as np
import pytest

from benchmarks import verdicts
from benchmarks.simulation import share


@pytest.mark.parametrize("name", verdicts.SIMULATIONS)
def test_a_simulation_keeps_its_bound(name):
    simulate, least, most = verdicts.SIMULATIONS[name]
    assert least <= share(partial(simulate, judge=verdicts.by_counts), runs=1_000) <= most


def test_the_simulations_can_fail(monkeypatch):
    monkeypatch.setattr(verdicts.budget, "NAMED_GAPS", 0.3)
    assert share(partial(verdicts.false_alarm, judge=verdicts.by_counts, groups=8), runs=300) > 0.05


@pytest.mark.parametrize("seed", range(4))
def test_counts_are_judged_as_an_audit_judges_their_rows(seed):
    random, setting = np.random.default_rng(seed), (verdicts.SHARES, verdicts.OUTCOME_RATES, [0.95, 0.85, 0.95, 0.9])
    people = verdicts.pareto(random, 1_000)
    cells = verdicts.repeated(random, people, *setting) if seed % 2 else verdicts.decisions(random, 4_200, *setting)
    ours, audited = (judge(cells).gaps["recall"] for judge in (verdicts.by_counts, verdicts.by_audit))
    assert ours.verdict == audited.verdict
    assert (ours.tolerance, ours.low, ours.high) == pytest.approx((audited.tolerance, audited.low, audited.high))
