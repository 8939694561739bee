"""What was found: one versioned model that holds everything the report shows."""

from typing import Literal

from pydantic import Field

from auditor.results.alternatives import Alternatives
from auditor.results.basics import Finding, Record, Step, Verdict
from auditor.results.data import DataSummary, Imbalance
from auditor.results.groups import Attribute
from auditor.results.model import (
    Costs,
    Economics,
    Explorer,
    OperatingPoint,
    Ranking,
    Recommendation,
    Selection,
    StrategyResult,
    Validation,
)
from auditor.results.posting import Posting
from auditor.results.public import Publication
from auditor.results.review import Framework, Provenance, Review
from auditor.results.rivals import Versus
from auditor.results.segments import Segments
from auditor.results.stability import Period, Timeline, TrainingData
from auditor.results.subgroups import SubgroupSearch

Subject = Literal["reference_model", "supplied_scores", "supplied_predictions", "data_only"]


class Result(Record):
    """An audit's findings and figures. An undefined figure is null."""

    schema_version: Literal[2] = 2
    migrated_from: Literal[1] | None = Field(default=None, description="The earlier format that it was written in.")
    verdict: Verdict
    subject: Subject
    data: DataSummary
    imbalance: Imbalance | None = None
    costs: Costs | None = None
    validation: Validation | None = None
    selection: Selection | None = None
    operating_point: OperatingPoint | None = None
    ranking: Ranking | None = None
    economics: Economics | None = None
    explorer: Explorer | None = None
    strategies: list[StrategyResult] = []
    recommendation: Recommendation | None = None
    fairness: list[Attribute] = []
    segments: Segments | None = None
    posting: Posting | None = None
    subgroups: SubgroupSearch | None = None
    versus: list[Versus] = []
    training_data: TrainingData | None = None
    timeline: Timeline | None = None
    periods: list[Period] = []
    alternatives: Alternatives | None = None
    checklist: list[Step] = []
    findings: list[Finding]
    looser_policy: list[str] = Field(default=[], description="Where this audit asks less than the default.")
    review: Review
    frameworks: list[Framework] = []
    provenance: Provenance
    public: Publication | None = Field(default=None, description="Set in a report for publication.")
    digest: str = Field(default="", description="SHA-256 of all the other keys.")

    @property
    def written_as(self) -> int:
        """The format version of the audit that made it."""
        return self.migrated_from or self.schema_version

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_open]

    @property
    def named_columns(self) -> list[Attribute]:
        return [attribute for attribute in self.fairness if attribute.is_column and not attribute.screened]

    @property
    def screened_columns(self) -> list[Attribute]:
        return [attribute for attribute in self.fairness if attribute.is_column and attribute.screened]

    @property
    def selective_labels(self) -> bool:
        return bool(self.selection and self.selection.selective_labels)

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"
