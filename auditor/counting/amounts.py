"""The sums that each cell holds. Without weights or costs several are equal, and those share one array."""

from collections.abc import Callable
from typing import Any

import numpy as np

from auditor.arrays import Array

AMOUNTS = ("rows", "weight", "squared_weight", "fourth_weight", "cost", "squared_cost")


def shared_amounts(holder: object) -> dict[str, Array]:
    """Those of a population, with one array for those that are equal."""
    found: dict[str, Array] = {}
    for name in AMOUNTS:
        own = getattr(holder, name)
        found[name] = next((other for other in found.values() if other is own or np.array_equal(other, own)), own)
    return found


def each_amount(amounts: dict[str, Array], change: Callable[[Array], Array]) -> dict[str, Any]:
    """Each amount by name, changed. A shared array is changed once, and stays shared."""
    changed = {key: change(amount) for key, amount in {id(amount): amount for amount in amounts.values()}.items()}
    return {name: changed[id(amount)] for name, amount in amounts.items()}
