"""Parts of the data, picked out by their features, in which the model does badly."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Estimate, Record

Kind = Literal["mispredicted", "missed"]


class Condition(Record):
    column: str
    relation: Literal["=", "!=", "<", ">=", "missing", "present"]
    value: str | None = None


class Subgroup(Record):
    """Counts are of rows. Rates and shares are weighted."""

    kind: Kind = Field(
        description="Its outcomes differ from those of all rows at the same scores; or it holds many of the misses."
    )
    conditions: list[Condition] = Field(description="All of them hold.")
    rows: int
    share: float
    positives: int
    outcome_rate: Estimate
    expected_rate: float | None = Field(description="The outcome rate that all rows have at its scores.")
    recall: Estimate | None
    share_of_misses: float | None


class SubgroupSearch(Record):
    columns: int
    rules: int = Field(description="How many the tests allow for.")
    rows: int
    found: list[Subgroup]

    def of_kind(self, kind: Kind) -> list[Subgroup]:
        return [subgroup for subgroup in self.found if subgroup.kind == kind]
