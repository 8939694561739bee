"""An organisation's own rules for the verdict."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from auditor.results.basics import Metric, Record
from auditor.spec.fields import Many, Share, Text

DEFAULT_TOLERANCE = 0.10
Stated = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Accepted(Record):
    code: str
    reason: Stated
    by: Stated
    columns: Many[Text] = []  # none stands for any


class Policy(Record):
    tolerance: dict[Metric, Share] = {}
    min_recall: Share | None = None
    min_precision: Share | None = None
    min_auc_pr: Share | None = None
    status: dict[str, Literal["note", "review", "fail"]] = {}
    accept: list[Accepted] = []
