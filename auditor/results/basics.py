"""The small parts that every section of a result is made of."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, WrapValidator

Verdict = Literal["pass", "inconclusive", "review", "fail"]
Status = Literal["pass", "note", "inconclusive", "review", "fail", "skipped"]
Metric = Literal["recall", "fpr", "precision", "selection"]
Section = Literal["data", "ranking", "cost", "strategies", "groups", "segments", "subgroups", "versus", "stability"]

WORST_FIRST: tuple[Status, ...] = ("fail", "review", "inconclusive", "note", "pass", "skipped")
METRIC_NAMES: dict[Metric, str] = {
    "recall": "recall",
    "fpr": "false-positive rate",
    "precision": "precision",
    "selection": "selection rate",
}
# Fewer rows than this could point to a person, so no such category is ever named.
SMALLEST_SHOWN = 11
FOUR_FIFTHS = 0.8
# Skill is a ROC AUC clearly over the first, or an AUC-PR or a precision clearly over the second times chance.
LEAST_ROC_AUC = 0.55
LEAST_LIFT = 2.0
LARGEST_TOLERANCE = 0.10  # by default


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=WORST_FIRST.index, default="skipped")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Unworded:
    """A typed name or reason, which `report.wording` turns into text. Its kinds are in `results.facts.reasons`."""


_TEXT = Annotated[str, WrapValidator(lambda value, as_text: value if isinstance(value, Unworded) else as_text(value))]
# Stored text. An analysis fills it with an `Unworded`; in a finished result, and in the schema, it is a plain string.
Wording = Annotated[str | Unworded, GetPydanticSchema(lambda _, schema_of: schema_of(_TEXT))]

_Figure = TypeVar("_Figure")
# Null in a public result that withholds it, and never in a full one. It keeps its plain type, as only the public
# pages have to allow for that.
Withholdable = Annotated[_Figure, GetPydanticSchema(lambda kind, schema_of: schema_of(kind | None))]


class Estimate(Record):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class Acceptance(Record):
    reason: str
    by: str
    up_to: float | None = None
    until: date | None = None


class Finding(Record):
    id: str | None = Field(default=None, description="The same in the next audit. Null in format version 1.")
    code: str
    status: Status
    columns: list[str] = []
    attribute: str | None = Field(default=None, description="The entry of `fairness` that it rests on.")
    metric: Metric | None = Field(default=None, description="The rate of its gap.")
    title: str = Field(description="The finding in one short sentence.")
    message: str = Field(description="The finding with its evidence.")
    action: str | None = Field(default=None, description="What to do about it.")
    section: Section = "data"
    unsettled: bool = Field(default=False, description="True when the finding is a want of data, not a fault.")
    sampled: bool | None = Field(default=None, description="True when it rests on a sample of the rows.")
    default_status: Status | None = Field(default=None, description="The status before the policy changed it.")
    size: float | None = Field(default=None, description="Of a gap or a shortfall: what `up_to` is held against.")
    accepted: Acceptance | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("inconclusive", "review", "fail")


class Step(Record):
    """One line of the eight-step checklist."""

    number: int
    name: str
    status: Status
    figure: str
    sentence: str
    section: Section
