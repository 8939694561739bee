"""Many cells: the search for a gap's pair, and what is stored of them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.analyses.groups.compared import GroupRates
from auditor.analyses.groups.gaps import Standard, describe_gap, judge_gap
from auditor.stats import intervals


def every_pair(each):
    first, second = np.array([*combinations(np.argsort(-each.value, kind="stable"), 2)]).T
    return intervals.difference(each.take(first), each.take(second))


@pytest.mark.parametrize("seed", range(12))
def test_the_pair_that_is_searched_for_is_the_best_of_all(seed):
    random, size = np.random.default_rng(seed), 150
    trials = np.ceil(random.lognormal(3 + seed % 4, seed % 3, size))
    values = random.binomial(trials.astype(int), random.normal(0.5, 0.1 * (seed % 2), size).clip(0, 1)) / trials
    shares = np.full(size, 1 / size)
    rates = GroupRates("recall", [*map(str, range(size))], shares, shares, values, trials, trials, trials)
    gaps = every_pair(intervals.wilson_with_exact_ends(values, trials, 1 - 0.05 / rates.pairs))
    assert describe_gap(rates).low == pytest.approx(gaps.low.max())

    judged = judge_gap(rates, Standard(0.01, 0.05 / rates.pairs))
    assert judged.is_detected == (gaps.low > 0).any()
    assert judged.widest == (pytest.approx(gaps.value[gaps.low > 0].max()) if judged.is_detected else None)
    plausible = every_pair(intervals.wilson(values, trials, 0.9))
    assert judged.largest_not_ruled_out == pytest.approx(np.maximum(plausible.high, -plausible.low).max())


@pytest.mark.parametrize("options", [{}, {"favourable": "positive"}])
def test_among_many_intersections_a_planted_cell_is_found_and_the_rest_still_add_up(options):
    random, rows = np.random.default_rng(0), 40_000
    table = pd.DataFrame({name: np.char.add(name, random.integers(27, size=rows).astype(str)) for name in "abc"})
    table["y"] = random.integers(2, size=rows)
    planted = (table.a == "a3") & (table.c == "c5")
    table["flag"] = 1 * ((random.random(rows) < 0.6 + 0.35 * table.y) & ~planted)
    result = auditor.audit(table, "y", prediction="flag", groups=[*"abc"], **options)
    crossings = {each.attribute: each for each in result.fairness if len(each.columns) == 2}
    assert crossings["a × c"].gap("recall").harm.group == "a3 × c5"
    for crossing in crossings.values():
        *cells, rest = crossing.groups
        assert len(cells) < 40 and rest.name == f"({27 * 27 - len(cells)} other groups)"
        cell = table[crossing.columns[0]] + " × " + table[crossing.columns[1]]
        cell = cell.where(cell.isin([group.name for group in cells]), rest.name)
        assert {group.name: group.n for group in crossing.groups} == cell.value_counts().to_dict()
        recalls = table.flag[table.y == 1].groupby(cell).mean().to_dict()
        assert {group.name: group.recall.value for group in crossing.groups} == pytest.approx(recalls)
