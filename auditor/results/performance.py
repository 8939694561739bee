"""A model's performance, in the terms of medicine and of credit."""

from pydantic import Field

from auditor.results.basics import Estimate, Record


class NetBenefit(Record):
    threshold: float
    net_benefit: float
    low: float
    high: float
    everybody: float = Field(description="That of flagging every row. Flagging none gives 0.")


class ScoreBand(Record):
    mean_score: float
    rows: int
    positives: int
    outcome_rate: Estimate
    share_of_positives: float = Field(description="In this band and the riskier ones.")


class Performance(Record):
    specificity: Estimate
    npv: Estimate | None = Field(description="The negative predictive value.")
    flags_per_case: Estimate | None
    gini: Estimate | None = None
    ks: Estimate | None = None
    curve_fpr: list[float] = []
    curve_recall: list[float] = []
    bands: list[ScoreBand] = Field(default=[], description="The riskiest first.")
