"""The facts behind data-quality findings. A `dict` is by column, in the order in which to name them."""

from typing import Literal, NamedTuple

from auditor.results.groups import Proxy, Side


class Period(NamedTuple):
    first: str
    last: str


class Spread(NamedTuple):
    """The lowest and the highest of several rates."""

    low: float
    low_name: str | Period
    high: float
    high_name: str | Period

    @property
    def width(self) -> float:
        return self.high - self.low


class ValueRows(NamedTuple):
    value: str | None  # None where no single value may be named
    rows: int


class StandIns(NamedTuple):
    values: list[str]  # none where they may not be named
    rows: int


class Leak(NamedTuple):
    """`agreeing` of `rows` rows bear a leak out, by being of the class `label`."""

    kind: Literal["copy", "value", "filled", "empty", "unusual"]
    rows: int
    agreeing: int
    label: int = 1
    value: str | None = None


class Leaks(NamedTuple):
    columns: dict[str, Leak]
    handling: Literal["kept", "supplied_model", "left_out"]


class ModelOutput(NamedTuple):
    column: str
    decides: bool


class GroupLoss(NamedTuple):
    """The rows that the groups of one column lost."""

    attribute: str
    lost: dict[str, tuple[int, int]]  # by group, worst first: rows left out, and all rows
    uneven: bool


class Unlabelled(NamedTuple):
    rows: int
    share: float
    losses: list[GroupLoss]
    still_selected: bool  # they have decisions, and count in selection rates
    recent: int  # of those rows, in the latest periods, which have no outcomes yet


class Unaudited(NamedTuple):
    reasons: dict[str, int]
    losses: list[GroupLoss]


class Negatives(NamedTuple):
    values: int
    shown: dict[str, int]  # rows by value
    rare_rows: int


class Copies(NamedTuple):
    rows: int
    share: float
    apart_from: list[str]


class Conflicts(NamedTuple):
    rows: int
    share: float
    sets: int


class RareClass(NamedTuple):
    side: Side
    rows: int
    features: int
    fewest: int
    per_feature: int
    lacking: int  # for a verdict


class OutcomeDrift(NamedTuple):
    time: str
    spread: Spread
    declared: bool
    others: list[str]  # timelines over which it drifts too


class FeatureDrift(NamedTuple):
    time: str | None
    shifts: dict[str, float]
    from_training: bool


class NearDuplicates(NamedTuple):
    """Rows repeat, but no column marks whose they are."""


class Subjects(NamedTuple):
    column: str
    subjects: int
    rows: int
    folds: Literal["by_subject", "trained_forward", "periods"]
    declared: bool


class RuledOut(NamedTuple):
    side: Side
    values: dict[str, dict[str, int]]  # rows by value


class GroupAbsence(NamedTuple):
    attribute: str
    spreads: dict[str, Spread]


class Spellings(NamedTuple):
    merged: bool
    counts: dict[str, int]  # rows if they were merged, and extra spellings if not


class Extremes(NamedTuple):
    rows: dict[str, int]
    widths: int


class OutcomeRates(NamedTuple):
    attribute: str
    spread: Spread


class Proxies(NamedTuple):
    attribute: str
    columns: dict[str, Proxy]


class SmallGroups(NamedTuple):
    attribute: str
    names: list[str]
    fewest: int
    of_a_class: bool  # otherwise `fewest` is of rows
    pool: ValueRows | None
    joined: ValueRows | None  # the largest group, and the rows that joined it


class Banded(NamedTuple):
    column: str
    values: int


class RateShift(NamedTuple):
    """A rate without a weight column, and with it."""

    rate: str
    attribute: str  # empty for all rows
    group: str
    without: float
    weighted: float

    @property
    def size(self) -> float:
        return abs(self.weighted - self.without)


class UnusedWeights(NamedTuple):
    column: str
    kind: Literal["weight", "count"]
    shift: RateShift | None  # the largest that is beyond noise


class LabelChanges(NamedTuple):
    seen: int
    expected: float
