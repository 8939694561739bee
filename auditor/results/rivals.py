"""Other models that the audited one is set against."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Estimate, Record

Standing = Literal["better", "level", "worse"]  # of the rival, beyond chance


class Contender(Record):
    """One of two models, on the rows that both have scored, and at an equal number of flags."""

    has_scores: bool = Field(description="False for decisions, whose ROC AUC is their balanced accuracy.")
    roc_auc: Estimate
    auc_pr: Estimate | None
    selection: float
    recall: float
    cost: float
    recall_gap: float | None = Field(description="The widest between groups with 20 positives or more.")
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
    gap_difference: Estimate | None
    by_ranking: Standing
    by_cost: Standing
    groups: list[Catches] = []

    @property
    def standing(self) -> Standing | Literal["mixed"]:
        clear = {self.by_ranking, self.by_cost} - {"level"}
        return "mixed" if len(clear) > 1 else clear.pop() if clear else "level"
