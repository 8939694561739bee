"""What marks a result as the version for publication."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Record


class Publication(Record):
    full_digest: str = Field(description="The `digest` of the full report.")
    leads_with: Literal["outcomes", "decisions"] = Field(description="What the rows are divided by first.")
    rows: int | None = Field(description="The rows that its figures are over.")
    partly_labelled: bool = Field(description="Some rows have a decision and no outcome.")
    estimated: bool = Field(description="The counts are scaled up from a sample.")
    withheld: list[str] = Field(default=[], description="What the full report has and this one does not.")
