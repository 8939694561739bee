"""What training gives, and what it takes to train the same again."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from auditor.arrays import Array
from auditor.population.dataset import Dataset

if TYPE_CHECKING:  # these load the learners
    from auditor.models.learners import Learner
    from auditor.models.strategies import Strategy

Scorer = Callable[[Any], Array]


class Trained(NamedTuple):
    estimator: Any
    score: Scorer


class Plan(NamedTuple):
    data: Dataset
    error_costs: Array
    learner: "Learner"
    strategy: "Strategy"
    threshold: float
