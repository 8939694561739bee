"""Names and reasons that sections store as text, as the analyses give them."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from auditor.results.alternatives import CandidateKind
from auditor.results.basics import Metric, Status, Unworded
from auditor.results.groups import Group


@dataclass(frozen=True)
class PointName(Unworded):
    kind: Literal[
        "audited", "dummy", "threshold", "tuned", "lowest_cost", "best_f1", "recall", "default", "top", "miss_cost"
    ]
    value: float | None = None  # the threshold, recall, share of rows or factor that the kind speaks of


@dataclass(frozen=True)
class WhatIfName(Unworded):
    """Each kind of what-if sets its own field, and the audited rule none."""

    recall: float | None = None
    strategy: str | None = None
    equalised: tuple[Metric, ...] = ()


@dataclass(frozen=True)
class CandidateName(Unworded):
    kind: CandidateKind
    details: tuple[str, ...]  # the features left out, or the learner or the strategy
    strength: float = 0


class FirstMove(Unworded, Enum):
    """What the ratio of the costs calls for first."""

    PLAIN = auto()
    CLASS_WEIGHTS = auto()
    COST_WEIGHTS = auto()
    LOW_THRESHOLD = auto()
    HIGH_THRESHOLD = auto()


class Obstacle(Unworded, Enum):
    """Why no amount of data would let a gap pass."""

    ONE_GROUP = auto()
    FLAGS_NOBODY = auto()
    FLAGS_EVERYBODY = auto()
    SELECTIVE_LABELS = auto()


@dataclass(frozen=True)
class Cause(Unworded):
    """A likely cause of a gap. `group` is the one that stands out against `other`."""

    kind: Literal["outcome_rates", "ranking", "calibration", "missing"]
    group: Group
    other: Group


class Refusal(Unworded, Enum):
    """Why a strategy cannot run. The next two classes are refusals with details."""

    FREE_ERRORS = auto()
    CLASSES_APART = auto()
    CLASSES_EVEN = auto()
    ONE_CLASS_LEFT = auto()


@dataclass(frozen=True)
class TooFewRareRows(Unworded):
    needed: int
    found: int


@dataclass(frozen=True)
class TakesNoWeights(Unworded):
    learner: str


@dataclass(frozen=True)
class Choice(Unworded):
    """Why a strategy is recommended. `saving` is the share of the `simplest` one's cost that `rivals` save."""

    kind: Literal["no_skill", "only_one", "cheaper", "fixed_threshold", "sample_only", "none_cheaper", "within_noise"]
    simplest: str
    rivals: tuple[str, ...] = ()
    saving: float | None = None
    on_earlier_rows: bool = False


NotationKind = Literal["decimal_point", "decimal_comma", "day_first", "month_first", "percent"]


@dataclass(frozen=True)
class Notation(Unworded):
    """How the values of some columns were written, where that took a decision."""

    kind: NotationKind
    columns: tuple[str, ...]


@dataclass(frozen=True)
class SkippedEmpty(Unworded):
    rows: int
    columns: int


@dataclass(frozen=True)
class ReadAsMissing(Unworded):
    tokens: tuple[str, ...]


class ReadingNote(Unworded, Enum):
    COARSE_BINS = auto()


@dataclass(frozen=True)
class WiderTolerance(Unworded):
    metric: Metric
    tolerance: float
    default: float


@dataclass(frozen=True)
class UnjudgedMetric(Unworded):
    metric: Metric


@dataclass(frozen=True)
class LoweredStatus(Unworded):
    code: str
    status: Status
    default: Status


@dataclass(frozen=True)
class AcceptedFindings(Unworded):
    number: int


class NotScreened(Unworded):
    """Protected columns that the user did not name were not looked at."""


@dataclass(frozen=True)
class LowerRatio(Unworded):
    limit: float


@dataclass(frozen=True)
class WorseOffReference(Unworded):
    attribute: str
    group: str
