"""The facts behind findings about a model: its ranking, its costs and its gaps."""

from typing import Literal, NamedTuple

from auditor.results.basics import Estimate, Metric
from auditor.results.groups import Attribute, FourFifths, Gap, Impact
from auditor.results.model import Economics, OperatingPoint, Ranking
from auditor.results.segments import Across
from auditor.results.stability import Period

Measure = Literal["recall", "precision", "auc_pr"]


class Skill(NamedTuple):
    point: OperatingPoint
    ranking: Ranking
    is_open: bool = False  # it is neither shown nor ruled out
    growth: float | None = None  # how many times the rows would settle that


class TooGood(NamedTuple):
    point: OperatingPoint
    ranking: Ranking
    is_perfect: bool  # otherwise its calibration slope is too steep


class Decay(NamedTuple):
    """ROC AUC in the latest period, and in those before."""

    latest: Estimate
    earlier: Estimate
    period: str | None = None  # in the calendar; otherwise it is the last fold


class ScoreDrift(NamedTuple):
    """The period is the first in breach, or else that with the largest shift; None for all rows together."""

    psi: float
    period: Period | None
    worst: Period | None
    baseline: list[str]  # empty for the training rows
    moved: dict[str, float]
    has_shifted: bool
    is_in_sample: bool  # the training scores are of rows that the model has seen, and it does far better there
    of_decisions: bool


class Unscored(NamedTuple):
    """Rivals that have too few rows to be compared on."""

    names: list[str]


class RiskDrift(NamedTuple):
    ratio: Estimate  # in the last of these periods, or without any over all rows
    periods: list[str]
    baseline: list[str]
    lasts: bool
    unused_weights: list[str]  # in the training file


class Minimum(NamedTuple):
    """A figure against the least that the policy allows."""

    measure: Measure
    least: float
    figure: Estimate | None
    standing: Literal["undefined", "below", "within_noise", "selective_labels", "above"]
    growth: float | None = None


class Benefit(NamedTuple):
    outcome: Literal["saves", "within_noise", "no_cheaper"]
    without_model: Literal["nobody", "everybody"]  # whom it is cheaper to flag
    economics: Economics
    selection: float
    costs_assumed: bool
    currency: str
    saving: Estimate
    growth: float | None


class MissedAim(NamedTuple):
    kind: Literal["under_capacity", "over_capacity", "under_recall"]
    reached: float
    aim: float
    by_ties: bool = False  # otherwise, the scores have shifted


class JudgedGap(NamedTuple):
    attribute: Attribute
    gap: Gap
    elsewhere: tuple["JudgedGap", ...] = ()  # the same rate in other views of the column, where it is detected too


class WithinGroups(NamedTuple):
    attribute: Attribute
    ranking: Ranking


class LowRatio(NamedTuple):
    attribute: Attribute
    table: FourFifths
    side_is_named: bool
    impact: Impact  # the group to speak of
    growth: float | None = None  # where it is within chance, how many times the rows would settle it


class Withheld(NamedTuple):
    """A gap or a low ratio whose table may not be shown."""

    attribute: str
    group: str
    against: str | None  # or everyone else
    metric: Metric
    figure: float  # a coarse ratio where there is a table, and else a coarse difference
    table: FourFifths | None = None  # for its words alone
    side_is_named: bool = True


class GapWithin(NamedTuple):
    """It shows in some segments, or else across them all."""

    column: str
    attribute: str
    metric: Metric
    segments: dict[str, JudgedGap | LowRatio | Withheld]
    across: Across | None
    is_judged: bool
    shows_overall: bool  # though as far smaller, or within chance
