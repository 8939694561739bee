"""What analyses and the policy hand to `report.wording`. None of it is stored."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from auditor.results.basics import Acceptance, Status, Unworded, Verdict
from auditor.results.segments import Mix

# "target" is the option, and "outcomes" that some row has one. "past" is a timeline or a training file.
Need = Literal[
    "target",
    "outcomes",
    "groups",
    "segments",
    "time",
    "past",
    "rivals",
    "search",
    "expectations",
    "features",
    "model",
    "scores",
    "training",
]


class Lapse(NamedTuple):
    """An acceptance that no longer covers its finding, and what it would need to."""

    acceptance: Acceptance
    up_to: float | None
    until: date | None


@dataclass(frozen=True)
class RawFinding:
    """A finding before it has words. `facts` is what the sentence function of its code takes."""

    code: str
    status: Status
    facts: object = None
    columns: list[str] = field(default_factory=list)
    unsettled: bool = False  # a want of data, not a fault
    sampled: bool = False  # it rests on a sample of the rows
    size: float | None = None  # see `Code.has_size`
    mix: Mix | None = None  # where its gap vanishes within segments
    follows: tuple[str, ...] = ()  # the codes of its causes. While one is open, this is only a note
    default_status: Status | None = None  # the policy sets this and the next two
    accepted: Acceptance | None = None
    lapse: Lapse | None = None


class Skipped(NamedTuple):
    """The facts of a check that did not run."""

    lacks: Need | Literal["fair_labels"]


class Ruling(NamedTuple):
    """What the policy makes of the findings."""

    verdict: Verdict
    findings: list[RawFinding]  # worst first
    looser: list[Unworded]  # where the audit asks less than the default
