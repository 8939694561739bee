"""What training gives, and what it takes to train the same again."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from auditor.arrays import Array
from auditor.population.dataset import Dataset
from auditor.results.basics import Unworded

if TYPE_CHECKING:  # these load the learners
    from auditor.models.learners import Learner
    from auditor.models.strategies import Strategy

Scorer = Callable[[Any], Array]


class NotApplicable(Exception):
    """A strategy cannot run on this data."""

    def __init__(self, reason: Unworded) -> None:
        super().__init__(reason)
        self.reason = reason


class Trained(NamedTuple):
    estimator: Any
    score: Scorer


class Plan(NamedTuple):
    data: Dataset
    error_costs: Array
    learner: "Learner"
    strategy: "Strategy"
    threshold: float
