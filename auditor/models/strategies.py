"""Ways to train under class imbalance, in the order in which to try them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.models.blends import Blender
from auditor.models.encode import FeatureLayout
from auditor.models.neighbours import nearest, tomek_links
from auditor.models.trained import NotApplicable
from auditor.population.population import rarer_class
from auditor.results.facts.reasons import Refusal


@dataclass(frozen=True)
class TrainingSet:
    rows: Array  # positions in the dataset
    matrix: Array
    labels: Array
    error_costs: Array
    layout: FeatureLayout
    seed: int
    weights: Array  # sampling weights; in a sample that kept more of the rarer class, they undo that too

    @cached_property
    def rare(self) -> int:
        return rarer_class(self.labels.mean())

    @cached_property
    def as_it_is(self) -> "ResampledSet":
        return ResampledSet(self.everyone, self.weights)

    @cached_property
    def points(self) -> Array:
        """The rows as they are for distances."""
        return self.layout.one_hot(self.matrix)

    @cached_property
    def blender(self) -> Blender:
        return Blender.of(self.points, self.labels == self.rare, self.seed)

    @cached_property
    def with_smote(self) -> "ResampledSet":
        """Two strategies start from it."""
        return _synthesised(self.blender.smote(), self)

    @cached_property
    def class_weights(self) -> Array:
        """The mean weight of each class."""
        return np.array([self.weights[self.labels == label].mean() for label in (0, 1)])

    @cached_property
    def evened(self) -> Array:
        """Weights for a set in which both classes have as many rows: alike on average, and unchanged within each."""
        return np.asarray(self.weights / self.class_weights[self.labels] * self.class_weights[1 - self.rare])

    @property
    def everyone(self) -> Array:
        return np.arange(len(self.labels))

    def take(self, kept: Array, weights: Array) -> "TrainingSet":
        arrays = {name: getattr(self, name)[kept] for name in ("rows", "matrix", "labels", "error_costs")}
        return replace(self, **arrays, weights=weights)


@dataclass(frozen=True, eq=False)
class ResampledSet:
    """What a learner is shown: some training rows, perhaps repeated, and then synthetic rows of the rarer class."""

    kept: Array
    weights: Array  # for the kept rows, and then the synthetic ones
    synthetic: Array | None = None


@dataclass(frozen=True)
class Strategy:
    name: str
    prepare: Callable[[TrainingSet], ResampledSet]
    needs_weights: bool = False
    searches_neighbours: bool = False
    by_default: bool = True
    # For a candidate of the search: the features that it does without, and a factor for each row of the dataset.
    without: tuple[str, ...] = ()
    reweighing: Array | None = None


def _plain(train: TrainingSet) -> ResampledSet:
    return train.as_it_is


def _balanced(train: TrainingSet) -> ResampledSet:
    is_rare = train.labels == train.rare
    return ResampledSet(train.everyone, train.evened * np.where(is_rare, (~is_rare).sum() / is_rare.sum(), 1.0))


def _cost_weighted(train: TrainingSet) -> ResampledSet:
    common = train.labels != train.rare
    typical = np.average(train.error_costs[common], weights=train.weights[common])
    if not typical or not train.error_costs[train.labels == train.rare].any():
        raise NotApplicable(Refusal.FREE_ERRORS)
    return ResampledSet(train.everyone, train.weights * train.error_costs / typical)


def _oversample(train: TrainingSet) -> ResampledSet:
    rare = np.flatnonzero(train.labels == train.rare)
    copies = np.random.RandomState(train.seed).choice(rare, len(train.labels) - 2 * len(rare))
    kept = np.append(train.everyone, copies)
    return ResampledSet(kept, train.evened[kept])


def _undersample(train: TrainingSet) -> ResampledSet:
    classes = [np.flatnonzero(train.labels == label) for label in (0, 1)]
    common = int(len(classes[1]) >= len(classes[0]))
    classes[common] = np.random.RandomState(train.seed).choice(classes[common], len(classes[1 - common]), replace=False)
    kept = np.concatenate(classes)
    return ResampledSet(kept, (train.weights / train.class_weights[train.labels])[kept])


def _synthesised(blends: Array, train: TrainingSet) -> ResampledSet:
    """With only values that real rows can have, or a model would learn to tell the two apart."""
    rare, slots = np.flatnonzero(train.labels == train.rare), train.layout.slots
    rates = [at for at, slot in enumerate(slots) if slot.kind == "rate"]
    # A synthetic row takes its weight and its outcome rates from the nearest real one.
    like = rare[
        nearest(blends, train.blender.rare) if rates or np.ptp(train.weights[rare]) else np.zeros(len(blends), int)
    ]
    made = train.layout.from_one_hot(blends)
    made[:, rates] = train.matrix[like[:, None], np.array(rates, int)]
    for at in (at for at, slot in enumerate(slots) if slot.is_integer):
        seen = np.unique(train.matrix[:, at])
        made[:, at] = seen[np.searchsorted(seen[:-1] / 2 + seen[1:] / 2, made[:, at])]
    return ResampledSet(train.everyone, np.append(train.evened, train.evened[like]), made)


def _smote(train: TrainingSet) -> ResampledSet:
    return train.with_smote


def _borderline_smote(train: TrainingSet) -> ResampledSet:
    return _synthesised(train.blender.borderline(), train)


def _adasyn(train: TrainingSet) -> ResampledSet:
    return _synthesised(train.blender.adasyn(), train)


def _tomek(train: TrainingSet) -> ResampledSet:
    kept = ~tomek_links(train.points, train.labels, [1 - train.rare], train.seed)
    return train.as_it_is if kept.all() else ResampledSet(train.everyone[kept], train.weights[kept])


def _smote_tomek(train: TrainingSet) -> ResampledSet:
    synthetic = _smote(train).synthetic
    assert synthetic is not None
    points = np.vstack([train.points, train.layout.one_hot(synthetic)])
    labels = np.append(train.labels, np.full(len(synthetic), train.rare))
    kept = ~tomek_links(points, labels, [0, 1], train.seed, synthetic_rows=len(synthetic))
    if kept.all():
        return train.with_smote
    real = len(train.labels)
    return ResampledSet(train.everyone[kept[:real]], train.with_smote.weights[kept], synthetic[kept[real:]])


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("plain", _plain),
        Strategy("balanced", _balanced, needs_weights=True),
        Strategy("cost-weighted", _cost_weighted, needs_weights=True),
        Strategy("oversample", _oversample),
        Strategy("undersample", _undersample),
        Strategy("smote", _smote, searches_neighbours=True),
        Strategy("borderline-smote", _borderline_smote, searches_neighbours=True, by_default=False),
        Strategy("adasyn", _adasyn, searches_neighbours=True),
        Strategy("tomek", _tomek, searches_neighbours=True),
        Strategy("smote-tomek", _smote_tomek, searches_neighbours=True),
    )
}
PLAIN = STRATEGIES["plain"]


def choose_strategies(names: list[str]) -> list[Strategy]:
    for name in names:
        if name not in (*STRATEGIES, "all"):
            hint = words.nearest(name, STRATEGIES)
            raise InputError(
                f"--strategy {words.quoted(name)} is not known.{hint} Choose from {', '.join(STRATEGIES)}, or all."
            )
    return [s for s in STRATEGIES.values() if "all" in names or (s.name in names if names else s.by_default)]
