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


class Signer(Record):
    role: str
    name: str | None
    date: str | None  # as typed
    signed: bool  # whether the role's field holds a signature; the checks say whether it is intact


class SignOff(Record):
    """What the form says now. Rely on it only if the verification is ok."""

    decision: str | None
    conditions: str | None
    signers: list[Signer]


class Verification(Record):
    checks: list[Verified]
    sign_off: SignOff | None = None  # None if the report has no form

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
