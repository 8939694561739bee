"""Other models that the audited one is set against."""

from pydantic import Field

from auditor.results.basics import Estimate, Record


class Versus(Record):
    """Another model, on the same rows."""

    name: str
    roc_auc: Estimate
    roc_auc_difference: Estimate = Field(description="The audited model minus this one.")


class Candidate(Record):
    """A model that the search tried. Each change is from the audited model."""

    name: str
    gap_change: Estimate
    cost_change: Estimate


class Alternatives(Record):
    """The search for a model that is as good and has a smaller gap."""

    candidates: list[Candidate] = []
    confirmed: Candidate | None = None
