"""Rates by group, the gaps between them, and what lies behind a gap."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import FOUR_FIFTHS, Estimate, Metric, Record, Withholdable, Wording

POOL = "(small groups)"
GapVerdict = Literal["pass", "too_little_data", "gap_detected", "fail"]
_GAP_ORDER = ("pass", "too_little_data", "gap_detected", "fail")
Side = Literal["positive", "negative"]
Basis = Literal["outcomes", "decisions", "above_median"]
Protected = Literal["sex", "race", "ethnicity", "age", "disability", "religion", "national origin", "language"]
Part = Literal["tails", "latest"]


class Group(Record):
    """Where fewer than 11 people have an outcome, the figures that need one are null."""

    name: str
    n: Withholdable[int] = Field(
        description="Rows with an outcome; where no row has one, with a decision. Counts are unweighted."
    )
    decided: int | None = Field(default=None, description="Rows with a decision, which `selection` is over.")
    flagged: int | None = None
    positives: int | None = None
    tp: int | None = None
    fp: int | None = None
    fn: int | None = None
    tn: int | None = None
    outcome_rate: Estimate | None = None
    imbalance_ratio: float | None = None
    recall: Estimate | None = None
    fpr: Estimate | None = None
    precision: Estimate | None = None
    selection: Estimate | None = None
    cost_per_row: float | None = None
    mean_score: float | None = Field(default=None, description="Only for probabilities; compare with the outcome rate.")
    expected_rate: float | None = Field(
        default=None, description="The outcome rate that all rows have at this group's scores."
    )
    calibration_ratio: Estimate | None = Field(
        default=None, description="Its rows of the rarer class, over those that all rows have at its scores."
    )
    roc_auc: Estimate | None = None
    missing_share: float | None = Field(
        default=None, description="Share of the group's feature values that are missing."
    )

    def rate(self, metric: Metric) -> Estimate | None:
        rate: Estimate | None = getattr(self, metric)
        return rate


class Harm(Record):
    """Who is worse off in a gap, and by how many. Or who stands out, where all the others are alike."""

    group: str
    rate: float
    against: str | None = Field(description="Another group; null for everyone else.")
    other_rate: float
    rows: int = Field(description="How many of its rows would change sides at the other rate.")
    excess: int = Field(
        description="What orders findings: its errors beyond the usual, on no more rows than others have."
    )


class Gap(Record):
    """The pair of groups behind a verdict. Its interval is corrected for the number of comparisons."""

    metric: Metric
    verdict: GapVerdict | None
    tolerance: float | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    lower_group: str | None = None
    higher_group: str | None = None
    ratio: Estimate | None = Field(
        default=None, description="Set when a ratio, not the difference, decided the verdict."
    )
    ratio_side: Side | None = None
    harm: Harm | None = None
    widest: float | None = Field(default=None, description="The widest gap that is detected, in any pair.")
    largest_not_ruled_out: float | None = None
    within_tolerance: list[str] = []
    not_assessed: list[str] = []
    suspect: list[str] = Field(default=[], description="Groups that hint at a gap, and so block a pass.")
    still_needed: dict[str, int | None] = Field(
        default={}, description="More rows in the rate's denominator, by group; null where no number would do."
    )
    obstacle: Wording | None = Field(default=None, description="Why no amount of data would give a pass.")
    causes: list[Wording] = []

    @property
    def is_detected(self) -> bool:
        return self.verdict in ("fail", "gap_detected")

    @property
    def severity(self) -> int:
        return _GAP_ORDER.index(self.verdict or "pass")


class Impact(Record):
    """One group's share of the favourable side. What sets it against the reference is null for an unknown group."""

    group: str
    rows: int
    favoured: int
    rate: Estimate
    ratio: Estimate | None = None
    p_value: float | None = Field(default=None, description="Fisher's, two-sided, and not corrected.")
    shortfall: int | None = Field(default=None, description="How many more would be favoured at the reference's rate.")
    below: bool = Field(
        default=False, description="Under the limit, beyond chance once all comparisons are allowed for."
    )
    smd: float | None = Field(default=None, description="On `above_median`: its scores' standardised difference.")


class FourFifths(Record):
    """Each group's rate of the favourable side, over that of the reference."""

    basis: Basis
    favourable: Side
    reference_group: str
    ratios: dict[str, float]
    lowest_group: Withholdable[str]
    lowest_ratio: Withholdable[float]
    unknown: int | None = Field(default=None, description="Rows whose group is not known. It is never the reference.")
    limit: float | None = Field(default=None, description="Where the policy sets one other than 0.8.")
    term: str | None = Field(default=None, description="The user's word for the favourable side.")
    impacts: list[Impact] = Field(default=[], description="Where the ratios are judged or noted.")

    @property
    def least_ratio(self) -> float:
        return self.limit or FOUR_FIFTHS

    def is_under(self, ratio: float) -> bool:
        return ratio < self.least_ratio * (1 - 1e-9)

    @property
    def below(self) -> list[Impact]:
        """The one with the largest shortfall first."""
        return sorted((each for each in self.impacts if each.below), key=lambda each: -(each.shortfall or 0))

    @property
    def deepest_shortfall(self) -> float:
        """One less the lowest ratio that is clearly under the limit."""
        return 1 - min(each.ratio.value for each in self.below if each.ratio)

    def impact(self, group: str) -> Impact:
        return next(each for each in self.impacts if each.group == group)


class Proxy(Record):
    column: str
    group: str = Field(description="The group that the column gives away best.")
    roc_auc: float


class WhatIf(Record):
    kind: Literal["audited", "threshold", "strategy", "group_thresholds"]
    name: Wording
    cost: float
    recall: float
    selection: float | None = None
    recall_gap: float | None = Field(description="Between the pair behind the verdict; in version 1, the widest.")
    fpr_gap: float | None
    thresholds: dict[str, float] = Field(default={}, description="By group. The others keep the audited decisions.")


class Joined(Record):
    """Rows of too few people even for a pool. They count in the largest group."""

    group: str
    rows: int
    only_outcomes: bool = Field(
        description="Their own group has enough decisions, and keeps them in its selection rate."
    )


class Attribute(Record):
    attribute: str
    columns: list[str]
    screened: bool | None = Field(default=None, description="True for a column that the user did not name.")
    protected: Protected | None = Field(default=None, description="What the column seems to hold.")
    read_by_model: bool | None = Field(default=None, description="For a screened column and a reference model.")
    sample_rows: int | None = Field(default=None, description="Set where a screened column was counted in a sample.")
    part: Part | None = Field(
        default=None, description="A closer look at a column, stored only where it shows more than the whole does."
    )
    groups: list[Group]
    joined: list[Joined] = []
    gaps: list[Gap] = []
    demographic_parity_difference: float | None = None
    equalized_odds_difference: float | None = None
    four_fifths: list[FourFifths] = []
    proxies: list[Proxy] = []
    what_ifs: list[WhatIf] = []
    unskilled: list[str] = Field(default=[], description="Groups within which the scores clearly have no skill.")
    skill_in_doubt: list[str] = Field(default=[], description="Those that hint at having none.")
    miscalibrated: list[str] = Field(default=[], description="Groups for which a score clearly means another risk.")
    overall: dict[Metric, float] = Field(default={}, description="For the latest period: its rates over all groups.")
    repeats: list[Metric] = Field(default=[], description="An intersection's gaps that its columns already explain.")

    @property
    def is_column(self) -> bool:
        """A whole column, and no intersection or part."""
        return len(self.columns) == 1 and not self.part

    @property
    def allocations(self) -> list[FourFifths]:
        """The ratios of what is given out: the decisions, or where there are none, the outcomes."""
        bases = {table.basis for table in self.four_fifths}
        basis = next((basis for basis in ("decisions", "above_median") if basis in bases), "outcomes")
        has_decisions = any(group.selection for group in self.groups)
        return [
            table for table in self.four_fifths if table.basis == basis and (basis != "outcomes" or not has_decisions)
        ]

    def group(self, name: str | None) -> Group:
        return next(group for group in self.groups if group.name == name)

    def gap(self, metric: Metric) -> Gap | None:
        return next((gap for gap in self.gaps if gap.metric == metric), None)

    def pair_of(self, gap: Gap) -> tuple[float, float]:
        """The lower and the higher rate behind a gap."""
        lower, higher = (self.group(name).rate(gap.metric) for name in (gap.lower_group, gap.higher_group))
        assert lower and higher
        return lower.value, higher.value
