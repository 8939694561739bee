"""What was read."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Record

Kind = Literal["number", "date", "boolean", "text", "empty"]
Severity = Literal["balanced", "mild", "moderate", "severe", "extreme", "ultra-extreme"]


class ColumnSummary(Record):
    name: str
    kind: Kind
    distinct: int
    missing_share: float
    placeholder_share: float | None = Field(default=None, description="Text such as “?”, which was kept as a value.")


class DataSummary(Record):
    name: str
    sha256: str
    size_bytes: int | None = Field(description="Null for a table that was passed in memory.")
    rows: int = Field(description="Rows read: those audited plus those left out.")
    rows_audited: int
    rows_left_out: dict[str, int] = Field(description="Rows by the reason for leaving them out.")
    sample_rows: int | None = Field(default=None, description="Set when checks and training saw only a sample.")
    target: str | None
    positives: int | None
    positive_values: list[str]
    features: list[str]
    left_out: dict[str, str] = Field(description="Columns that a reference model is not given, and why.")
    columns: list[ColumnSummary]
    reading: list[str] = Field(description="How the file was read.")


class Imbalance(Record):
    ratio: float = Field(description="Majority to minority.")
    severity: Severity
    positive_rate: float
