"""What is found when a report is verified, or compared with another."""

from typing import Literal

from auditor.results import Result
from auditor.results.basics import Metric, Record, Verdict

Reading = Literal["worse", "better", "changed", "noise", "same"]
ChangeSection = Literal["data", "figures", "groups", "findings"]


class Verified(Record):
    subject: str
    outcome: Literal["ok", "mismatch", "not checked"]
    detail: str


class Verification(Record):
    checks: list[Verified]

    @property
    def ok(self) -> bool:
        return all(check.outcome != "mismatch" for check in self.checks)


class Change(Record):
    """`worse` is a regression. `changed` is real but neither good nor bad; `noise` could be chance."""

    section: ChangeSection
    name: str
    old: str
    new: str
    reading: Reading
    severity: Verdict = "pass"
    column: str | None = None  # these two say which rate a group's change is of
    metric: Metric | None = None


class Comparison(Record):
    verdict: Verdict
    changes: list[Change]
    old: Result
    new: Result

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.reading == "worse"]

    def to_json(self) -> bytes:
        """The two results are named by their digests, not repeated."""
        named = {"digest": True, "verdict": True, "data": {"name", "sha256"}}
        include = {"verdict": True, "changes": True, "old": named, "new": named}
        return self.model_dump_json(indent=1, include=include).encode() + b"\n"  # type: ignore[arg-type]
