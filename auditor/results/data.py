"""What was read."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Record, Withholdable, Wording

Kind = Literal["number", "date", "boolean", "text", "empty"]
Reason = Literal[
    "repeats the header",
    "a row of totals",
    "excluded",
    "same id",
    "zero weight",
    "no label",
    "no score",
    "no prediction",
    "no time",
]
Severity = Literal["balanced", "mild", "moderate", "severe", "extreme", "ultra-extreme"]


RuleName = Literal["min", "max", "values", "unique", "max_missing", "not_before"]
Point = float | str  # on a column's scale: a number, or a date as text


class Quartiles(Record):
    """One is null unless 11 people are on each side of it."""

    q1: Point | None
    median: Point
    q3: Point | None


class Histogram(Record):
    """Even steps from `low` to `high`. The end bars hold all beyond, and bars of under 11 people are levelled."""

    low: Point
    high: Point
    shares: list[float]


class ValueShare(Record):
    value: str
    share: float = Field(description="Of all rows.")


class ColumnSummary(Record):
    name: str
    kind: Kind
    distinct: int
    missing_share: float
    placeholder_share: float | None = Field(default=None, description="Text such as “?”, which was kept as a value.")
    quartiles: Quartiles | None = None
    histogram: Histogram | None = None
    commonest: list[ValueShare] = Field(default=[], description="Values that 11 people or more share.")


class Stratum(Record):
    name: str
    rows: int


class InStratum(Record):
    quartiles: Quartiles | None = None
    shares: list[float] = Field(default=[], description="One for each of the characteristic's values.")
    smd: float | None = Field(
        description="The standardised difference from the first stratum; null if it is unbounded."
    )


class Characteristic(Record):
    column: str
    values: list[str] = Field(default=[], description="Of a category, commonest first.")
    strata: list[InStratum]
    stands_out: bool = Field(description="Some difference is 0.1 or more, and beyond chance.")

    @property
    def largest_smd(self) -> float | None:
        smds = [stratum.smd for stratum in self.strata]
        return None if None in smds else max((smd or 0.0 for smd in smds), key=abs)


class Characteristics(Record):
    """Who is in the data, by the outcome or by one column's largest groups. The largest differences come first."""

    by: str
    strata: list[Stratum]
    columns: list[Characteristic]
    compared: int = Field(description="How many columns were compared, of which these differ most.")


class Exclusion(Record):
    rule: str
    rows: int = Field(description="Those that no earlier rule took.")
    unmatched: list[str] = Field(description="The rule's values that no row has.")


class GroupFlow(Record):
    attribute: str
    name: str
    rows: int = Field(description="Rows read.")
    left_out: dict[str, int]

    @property
    def audited(self) -> int:
        return self.rows - sum(self.left_out.values())


class CheckedRule(Record):
    """One of the user's own rules, over every row that --exclude leaves."""

    column: str
    rule: RuleName
    limit: bool | float | str | list[str]
    rows: int = Field(description="Those that it speaks of.")
    breaking: int = Field(description="For max_missing, the rows without a value.")
    holds: bool


class Weighting(Record):
    """With a count, every number of rows in the result is of cases. With a weight, only rates and costs change."""

    kind: Literal["weight", "count"]
    column: str
    lines: Withholdable[int] = Field(description="The audited rows as the source has them.")
    total: Withholdable[float] = Field(description="The sum of the column over those.")
    effective_rows: Withholdable[float] = Field(description="As many equal rows would be as precise (Kish).")


class DataSummary(Record):
    name: str
    sha256: str
    size_bytes: int | None = Field(description="Null for a table that was passed in memory. Rounded up if public.")
    rows: Withholdable[int] = Field(description="Rows read: those audited plus those left out.")
    rows_audited: Withholdable[int]
    rows_left_out: dict[str, int] = Field(description="Rows by the reason for leaving them out.")
    exclusions: list[Exclusion] = []
    flow: list[GroupFlow] = Field(default=[], description="The rows left out, by group.")
    expectations: list[CheckedRule] = []
    characteristics: list[Characteristics] = []
    sample_rows: int | None = Field(default=None, description="Set when checks and training saw only a sample.")
    enough_rows: int | None = Field(default=None, description="Where people repeat: so many are surely of 11 people.")
    weighting: Weighting | None = None
    target: str | None
    positives: int | None
    positive_values: list[str]
    features: list[str]
    left_out: dict[str, str] = Field(description="Columns that a reference model is not given, and why.")
    columns: list[ColumnSummary]
    reading: list[Wording] = Field(description="How the file was read.")

    @property
    def rows_excluded(self) -> int:
        return self.rows_left_out.get("excluded", 0)


class Imbalance(Record):
    ratio: float = Field(description="Majority to minority.")
    severity: Severity
    positive_rate: float
