"""Other models that the audited one is set against."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Estimate, Metric, Record
from auditor.results.groups import Side

Standing = Literal["better", "level", "worse"]  # of the rival, beyond chance


class Contender(Record):
    """One of two models, on the rows that both have scored, and at an equal number of flags."""

    has_scores: bool = Field(description="False for decisions, whose ROC AUC is their balanced accuracy.")
    roc_auc: Estimate
    auc_pr: Estimate | None
    selection: float
    recall: float
    cost: float
    only_caught: int = Field(description="Positives that it flags and the other does not.")
    curve_fpr: list[float]
    curve_recall: list[float]


class Catches(Record):
    """Within one group."""

    attribute: str
    group: str
    positives: int
    only_audited: int
    only_rival: int
    recall_difference: Estimate


class GapUnderBoth(Record):
    """The widest between groups with 20 rows behind the rate. For an impact ratio, 1 less the lowest."""

    attribute: str
    metric: Metric
    favourable: Side | None
    limit: float
    audited: float
    rival: float
    difference: Estimate

    @property
    def differs(self) -> bool:
        """Clearly, and by a fifth of the limit."""
        return self.difference.low * self.difference.high > 0 and abs(self.difference.value) >= self.limit / 5


class Versus(Contender):
    """Another model. Each difference is the audited model minus this one, and is paired."""

    name: str
    lower_is_positive: bool = Field(description="Its direction, as read from the data.")
    rows: int
    audited: Contender
    roc_auc_difference: Estimate
    auc_pr_difference: Estimate | None
    recall_difference: Estimate
    cost_difference: Estimate
    gaps: list[GapUnderBoth] = Field(default=[], description="The widest for its limit first.")
    by_ranking: Standing
    by_cost: Standing
    groups: list[Catches] = []

    @property
    def is_less_fair(self) -> bool:
        """It has a gap beyond the limit, which the audited model clearly narrows."""
        return any(gap.differs and gap.rival > max(gap.audited, gap.limit) for gap in self.gaps)

    @property
    def standing(self) -> Standing | Literal["mixed"]:
        clear = {self.by_ranking, self.by_cost} - {"level"}
        return "mixed" if len(clear) > 1 else clear.pop() if clear else "level"
