"""What `compare` finds, before it has words."""

from dataclasses import dataclass
from typing import Any, Literal

from auditor.results.basics import Metric, Status, Verdict
from auditor.results.followups import ChangeSection, Reading

Standing = Status | Literal["absent", "accepted", "unchecked"]
# With what `old` and `new` hold, where that is not a number.
ChangeKind = Literal[
    "data",  # the name, and the hash
    "subject",  # a `Subject`
    "positive",  # the target, and its positive values
    "rows",
    "weighting",  # its kind and column; None without one
    "looser_policy",  # the stored list
    "positive_rate",
    "column",  # its kind, and why it was left out; None where it is absent
    "missing",
    "option",  # its stored value
    "auc_pr",
    "roc_auc",
    "calibration",
    "threshold",
    "rate",
    "cost",
    "group_rate",
    "gap",  # one rate less another, and for the new report an interval for the change
    "ratio",
    "groups",  # the names that only this report has
    "checks",  # each a code, and its group column or nothing
    "finding",  # a `Standing`
]


@dataclass(frozen=True)
class RawChange:
    section: ChangeSection
    kind: ChangeKind
    old: Any
    new: Any
    reading: Reading
    about: str = ""  # the name of the column, option or group, or a finding's stored title
    column: str | None = None  # of a group's rate
    metric: Metric | None = None
    when_worse: Verdict = "fail"

    @property
    def severity(self) -> Verdict:
        return self.when_worse if self.reading == "worse" else "pass"
