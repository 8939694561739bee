"""The summary of a bias audit that an employer in New York City posts. It alone names small categories."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Record

Lack = Literal[
    "audit_date", "distribution_date", "data_source", "exclusion_reason", "sex", "race", "own_tool", "favourable"
]


class Category(Record):
    name: str
    applicants: int
    selected: int
    rate: float
    impact_ratio: float | None = Field(description="Null for a category under 2%, or where nobody is selected.")
    is_small: bool


class PostedTable(Record):
    attribute: str
    holds: list[str] = Field(description="For each of its columns: sex, race, ethnicity, or else the column's name.")
    measure: Literal["selection", "scoring"]
    categories: list[Category]
    unknown: int


class Posting(Record):
    assessed: int
    unknown: int = Field(description="People with an unknown category in any of the columns.")
    tables: list[PostedTable]
    lacks: list[Lack] = Field(description="What the user has yet to supply.")
