"""The search for a model that is as good and has a smaller gap."""

from typing import Literal

from pydantic import Field

from auditor.results.basics import Estimate, Metric, Record, Wording
from auditor.results.groups import Side

CandidateKind = Literal["retrained", "without", "weights", "learner", "strategy"]
# Why none was confirmed. The first four keep the search from running.
Objection = Literal[
    "no_groups",
    "no_features",
    "selective_labels",
    "no_decisions",
    "no_gap",
    "none_eligible",
    "within_noise",
    "too_little",
    "too_costly",
    "worse_off",
    "other_gap",
]


class Aim(Record):
    """The gap between two groups. For an impact ratio, it is 1 less that ratio."""

    attribute: str
    metric: Metric
    favourable: Side | None = Field(description="Set for an impact ratio.")
    worse_group: str
    better_group: str
    gap: float = Field(description="The audited model's, on all rows of the search.")


class Candidate(Record):
    """At the audited model's number of flags. Each change is from that model, and is paired."""

    name: Wording
    kind: CandidateKind
    gap: float = Field(description="Negative where it has turned round.")
    gap_change: Estimate = Field(description="In its size, whichever way it points.")
    cost_change: Estimate = Field(description="As a share of the audited model's cost.")
    size: int = Field(description="How many features it does without.")
    objection: Objection | None = Field(default=None, description="The first rule that it fails on these rows.")


class Effect(Record):
    """One group's rates, under the audited model and then under the candidate."""

    group: str
    recall: tuple[float, float] | None
    fpr: tuple[float, float] | None
    selection: tuple[float, float]


class Alternatives(Record):
    aim: Aim | None = None
    allowance: float
    rows: int = Field(default=0, description="Those on which `candidates` and `effects` are measured.")
    rows_confirming: int = Field(default=0, description="The part of them that had no say in the choice.")
    candidates: list[Candidate] = []
    chosen: Candidate | None = Field(default=None, description="On the confirming rows, whether or not it held up.")
    confirmed: Candidate | None = Field(default=None, description="The same, if it held up.")
    objection: Objection | None = None
    effects_of: Wording | None = Field(default=None, description="The chosen one, or else the most telling.")
    effects: list[Effect] = []
