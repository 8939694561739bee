"""What was read."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Record, Wording

Kind = Literal["number", "date", "boolean", "text", "empty"]
Reason = Literal[
    "repeats the header", "a row of totals", "zero weight", "no label", "no score", "no prediction", "no time"
]
Severity = Literal["balanced", "mild", "moderate", "severe", "extreme", "ultra-extreme"]


class ColumnSummary(Record):
    name: str
    kind: Kind
    distinct: int
    missing_share: float
    placeholder_share: float | None = Field(default=None, description="Text such as “?”, which was kept as a value.")


class Weighting(Record):
    """With a count, every number of rows in the result is of cases. With a weight, only rates and costs change."""

    kind: Literal["weight", "count"]
    column: str
    lines: int = Field(description="The audited rows as the source has them.")
    total: float = Field(description="The sum of the column over those.")
    effective_rows: float = Field(description="As many equal rows would be as precise (Kish).")


class DataSummary(Record):
    name: str
    sha256: str
    size_bytes: int | None = Field(description="Null for a table that was passed in memory.")
    rows: int = Field(description="Rows read: those audited plus those left out.")
    rows_audited: int
    rows_left_out: dict[str, int] = Field(description="Rows by the reason for leaving them out.")
    sample_rows: int | None = Field(default=None, description="Set when checks and training saw only a sample.")
    weighting: Weighting | None = None
    target: str | None
    positives: int | None
    positive_values: list[str]
    features: list[str]
    left_out: dict[str, str] = Field(description="Columns that a reference model is not given, and why.")
    columns: list[ColumnSummary]
    reading: list[Wording] = Field(description="How the file was read.")


class Imbalance(Record):
    ratio: float = Field(description="Majority to minority.")
    severity: Severity
    positive_rate: float
