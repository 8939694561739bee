"""An organisation's own rules for the verdict."""

import operator
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from auditor import words
from auditor.errors import InputError
from auditor.results.basics import FOUR_FIFTHS, Metric, Record
from auditor.results.codes import CODES
from auditor.spec.fields import Many, Share, Text

Stated = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Accepted(Record):
    code: str
    reason: Stated
    by: Stated
    columns: Many[Text] = []  # none stands for any
    # Unset, they are not recorded, so that a policy reads the same in every report.
    up_to: Share | None = Field(default=None, exclude_if=operator.not_)
    until: date | None = Field(default=None, exclude_if=operator.not_)


class Policy(Record):
    tolerance: dict[Metric, Share] = {}
    min_recall: Share | None = None
    min_precision: Share | None = None
    min_auc_pr: Share | None = None
    min_ratio: Share = Field(default=FOUR_FIFTHS, exclude_if=FOUR_FIFTHS.__eq__)
    status: dict[str, Literal["note", "inconclusive", "review", "fail"]] = {}
    accept: list[Accepted] = []


def check_codes(policy: Policy) -> None:
    for code in [*policy.status, *(accepted.code for accepted in policy.accept)]:
        if code not in CODES:
            hint = words.nearest(code, CODES) or f" The codes are {', '.join(CODES)}."
            raise InputError(f"The policy names {words.quoted(code)}, which is no finding code.{hint}")
    for accepted in policy.accept:
        if accepted.up_to and not CODES[accepted.code].has_size:
            raise InputError(f"up_to is for a gap or a minimum, and {accepted.code} has no such size. Remove it.")
