"""What ties a result to a model review: who, what for, and how to get it again."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from auditor.results.basics import Record, Withholdable


class Review(Record):
    """The text that a review needs. All of it is the user's own."""

    title: str | None = Field(default=None, description="The report's, in place of the usual one.")
    model_name: str | None = None
    model_version: str | None = None
    owner: str | None = None
    purpose: str | None = None
    population: str | None = None
    limitations: list[str] = []
    cost_source: str | None = None
    outcome: str = Field(
        default="positive cases", description="What the report calls the positive rows, in the plural."
    )
    data_note: str | None = Field(default=None, description="A line about the data for page 1.")
    favoured: str | None = Field(default=None, description="What to call the favourable decision, such as hired.")
    audit_date: str | None = None
    distribution_date: str | None = None
    data_source: str | None = None
    exclusion_reason: str | None = Field(default=None, description="Why categories under 2% have no impact ratio.")
    currency: str = ""
    paper: Literal["a4", "letter"] = "a4"
    logo: str | None = Field(default=None, pattern=r"^data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+$")
    signers: list[str] = ["Model owner", "Independent reviewer"]


class Provision(Record):
    reference: str
    asks: str
    sections: list[str]
    not_covered: str


class Framework(Record):
    name: str
    edition: str
    checked: str | None = Field(default=None, description="What its summary was checked against.")
    provisions: list[Provision]


class InputFile(Record):
    """A model, or the training rows."""

    role: Literal["model", "versus", "train"]
    name: str
    sha256: str | None = Field(description="For a model in memory, that of its pickle, if it has one.")
    is_file: bool
    columns: list[str] = Field(default=[], description="Those that the audited model reads.")
    threshold: float | None = Field(default=None, description="Its own, if it is audited at that.")


class Provenance(Record):
    created: datetime
    command: Withholdable[str] = Field(description="Runs the same audit again.")
    open_command: Withholdable[str] = Field(
        description="The same, without what fixes the operating point and the costs."
    )
    saves: list[str] = Field(
        default=[], description="Options that save a file, where the command reads a config file that may set them."
    )
    options: dict[str, JsonValue]
    seed: int
    versions: dict[str, str]
    files: list[InputFile] = []

    def file(self, role: str) -> InputFile | None:
        return next((each for each in self.files if each.role == role), None)
