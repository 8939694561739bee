"""Choosing the simplest strategy that is not beaten beyond noise."""

from collections.abc import Callable

from auditor.arrays import Array
from auditor.metrics import estimates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.stats.intervals import z_for
from auditor.stats.tests import mean_is_positive

LEVEL = 0.05
_WORTHWHILE = 0.01  # a smaller saving does not pay for a more complex model


def beats(challenger: ThresholdedScores, holder: ThresholdedScores, level: float = LEVEL) -> bool:
    """A paired test over the folds, which sees the noise of training as well as that of the rows."""
    savings = holder.fold_costs - challenger.fold_costs
    return bool(savings.sum() > _WORTHWHILE * holder.fold_costs.sum() and mean_is_positive(savings) < level)


def winners(
    strategies: dict[str, ThresholdedScores], beside_simplest: Callable[[str], tuple[ThresholdedScores, Array]]
) -> list[str]:
    """Those with skill that beat the simplest strategy, which is the first, allowing for how many were tried.

    Five folds can agree by luck, so the saving must also stand out row by row. `beside_simplest` gives a
    strategy's scores, and the simplest one's decisions on the same cells.
    """
    simplest, *others = strategies
    level = LEVEL / max(len(others), 1)

    def stands_out(name: str) -> bool:
        paired, its_decisions = beside_simplest(name)
        saving = estimates.cost_saved(paired.tuning, paired.cross_fitted, its_decisions)
        return saving.value > z_for(1 - 2 * level) * (saving.value - saving.low) / z_for(0.95)

    beating = (name for name in others if beats(strategies[name], strategies[simplest], level))
    return [name for name in beating if stands_out(name) and estimates.has_skill(strategies[name].tuning)]


def choose(strategies: dict[str, ThresholdedScores], better: list[str]) -> str:
    """The simplest of the winners that the cheapest does not beat."""
    if not better:
        return next(iter(strategies))
    cheapest = min(better, key=lambda name: strategies[name].fold_costs.sum())
    return next(name for name in better if not beats(strategies[cheapest], strategies[name]))
