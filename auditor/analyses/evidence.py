"""What every analysis is given, what it needs of that, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypedDict

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts, count
from auditor.counting.timeline import by_period
from auditor.models.model import Model
from auditor.models.trained import Plan
from auditor.population.calendar import awaiting_outcomes
from auditor.population.dataset import Dataset
from auditor.population.population import UNKNOWN
from auditor.results.alternatives import Alternatives
from auditor.results.data import Imbalance
from auditor.results.facts import Need, RawFinding
from auditor.results.groups import Attribute
from auditor.results.model import (
    Costs,
    Economics,
    Explorer,
    OperatingPoint,
    Ranking,
    Recommendation,
    Selection,
    StrategyResult,
    Validation,
)
from auditor.results.posting import Posting
from auditor.results.rivals import Versus
from auditor.results.segments import Segments
from auditor.results.stability import Period, Timeline, TrainingData
from auditor.results.subgroups import SubgroupSearch


class Sections(TypedDict, total=False):
    """The parts of a result that analyses fill in."""

    imbalance: Imbalance
    validation: Validation
    selection: Selection
    operating_point: OperatingPoint
    ranking: Ranking
    costs: Costs
    economics: Economics
    explorer: Explorer
    strategies: list[StrategyResult]
    recommendation: Recommendation
    fairness: list[Attribute]
    segments: Segments
    posting: Posting
    subgroups: SubgroupSearch
    versus: list[Versus]
    training_data: TrainingData
    timeline: Timeline
    periods: list[Period]
    alternatives: Alternatives


@dataclass(frozen=True)
class Evidence:
    data: Dataset
    model: Model | None
    wants_model: bool
    sections: Sections = field(default_factory=lambda: Sections())  # from the analyses that came before
    findings: list[RawFinding] = field(default_factory=list)  # and so are these

    def lacks(self, needs: tuple[Need, ...]) -> Need | None:
        """The one rule by which an analysis or a check is left out."""
        spec, model = self.data.spec, self.model
        has: dict[Need, object] = {
            "target": spec.target,
            "outcomes": self.data.target,
            "groups": spec.groups,
            "segments": spec.by,
            "time": spec.time,
            "past": spec.time or self.data.train,
            "search": spec.alternatives,
            "rivals": self.data.rivals,
            "expectations": self.data.expectations,
            "model": model,
            "scores": model and spec.has_scores,
            "training": model and model.training,
        }
        missing = next((need for need in needs if not has[need]), None)
        return "target" if missing == "outcomes" and not spec.target else missing

    @property
    def audited(self) -> Model:
        assert self.model, "only an analysis that needs a model asks for it"
        return self.model

    @cached_property
    def rows(self) -> Counts:
        """All audited rows, without what any model says of them."""
        population, audited = replace(self.data.population, outputs={}, time=None), self.data.population.audited
        return count(population if len(audited) == len(population) else population.take(audited))

    @cached_property
    def by_period(self) -> Counts | None:
        """The rows that have a time and the model's output, with the calendar's periods as their segments."""
        model, rows = self.model, self.data.population
        if not (model and self.data.calendar):
            return None
        rows = model.sample.take(np.flatnonzero(model.sample_flags != UNKNOWN)) if model.training else rows
        counts = by_period(rows, self.data.calendar)
        return counts and replace(counts, expansion=model.scored.counts.expansion)

    @cached_property
    def awaiting(self) -> Array:
        """The cells of `by_period` in the latest periods, which have few or no outcomes yet."""
        counts = self.by_period
        return (
            awaiting_outcomes(counts.segments[0].codes, counts.rows, counts.labelled) if counts else np.zeros(0, bool)
        )

    @property
    def named_columns(self) -> list[Attribute]:
        return [each for each in self.sections["fairness"] if each.is_column and not each.screened]

    @property
    def selective_labels(self) -> bool:
        return "selection" in self.sections and self.sections["selection"].selective_labels

    @property
    def has_skilled_scores(self) -> bool:
        """And outcomes that are a fair test of them."""
        if self.lacks(("scores", "outcomes")) or self.selective_labels:
            return False
        return self.sections["ranking"].skill and self.sections["ranking"].unskilled != "scores"

    @property
    def screens_a_sample(self) -> bool:
        rows = self.data.screened
        return bool(rows and rows.rows.sum() < self.data.population.rows[self.data.population.audited].sum())


class Answer(NamedTuple):
    sections: Sections
    findings: list[RawFinding]
    alternative: Plan | None = None  # a confirmed one


@dataclass(frozen=True)
class Analysis:
    answer: Callable[[Evidence], Answer]
    needs: tuple[Need, ...] = ()
