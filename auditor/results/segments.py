"""The audit again within each site, job or grade."""

from pydantic import Field

from auditor.results.basics import Estimate, Metric, Record
from auditor.results.groups import Attribute, Joined, Side


class Segment(Record):
    name: str
    rows: int
    outcome_rate: Estimate | None = None
    selection: Estimate | None = None
    roc_auc: Estimate | None = None
    expected_rate: float | None = Field(
        default=None, description="The mean score for probabilities, and otherwise the rate of all rows at its scores."
    )
    fairness: list[Attribute] = []


class Across(Record):
    """A group against the reference within segments, pooled by Mantel and Haenszel's weights."""

    attribute: str
    metric: Metric = Field(description="`selection` stands for whatever is given out, which may be the outcome.")
    favourable: Side | None = None
    group: str
    reference_group: str
    ratio: Estimate | None = Field(default=None, description="For selection.")
    odds_ratio: float | None = None
    difference: Estimate = Field(description="The group's rate less the reference's.")
    p_value: float = Field(description="Cochran, Mantel and Haenszel's, not corrected.")
    is_gap: bool = False


class Mix(Record):
    """An overall gap that vanishes within segments, and the segment that does most to make it."""

    within: Across
    segment: str | None
    segment_rate: float | None = None
    group_share: float | None = Field(default=None, description="Of the group's rows, those in that segment.")
    reference_share: float | None = None


class Segments(Record):
    column: str
    segments: list[Segment]
    joined: Joined | None = None
    across: list[Across] = []
    mixes: list[Mix] = []
