"""Which cases checks and training get, where there are too many for all."""

import numpy as np

from auditor.arrays import Array
from auditor.population.population import Population, rarer_class

_RARE_CASES = 1_000  # a sample holds about this many of the rarer class, if the table has them


def sampling_chances(population: Population, size: float) -> Array:
    """For a negative case and a positive one. The rarer class is topped up, and weights undo that."""
    chances = np.full(2, min(1.0, size / population.rows[population.audited].sum()))
    if population.has_outcomes:
        cases = population.by_class(population.rows)
        rare = rarer_class(cases[1] / cases.sum())
        if (wanted := min(1.0, min(_RARE_CASES, size / 10) / cases[rare])) > 2 * chances[rare]:
            chances[rare] = wanted
    return chances


def draw_cases(population: Population, chances: Array, seed: int) -> Array:
    """The audited entries, each as often as its cases are drawn."""
    audited = population.audited
    cases, chance = population.rows[audited].astype(np.int64), chances[population.outcome[audited]]
    return np.repeat(audited, cases if (chances >= 1).all() else np.random.default_rng(seed).binomial(cases, chance))
