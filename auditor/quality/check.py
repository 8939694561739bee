"""What a data-quality check is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.data.dataset import Dataset
from auditor.results.basics import Finding, Status

# Each check's chance of a false alarm on clean data, shared among all the columns that it tests.
LEVEL = 0.002
Need = Literal["target", "groups", "time"]


class Problem(NamedTuple):
    status: Status
    columns: list[str]
    title: str
    evidence: str
    action: str


@dataclass(frozen=True)
class Check:
    code: str
    subject: str  # completes "Not checked: ..."
    all_clear: str
    find: Callable[[Dataset], Iterable[Problem]]
    needs: tuple[Need, ...] = ()

    def run(self, data: Dataset) -> list[Finding]:
        if unmet := [need for need in self.needs if not getattr(data.spec, need)]:
            reason = f"Not checked: {self.subject} (needs --{unmet[0].removesuffix('s')})."
            return [Finding(code=self.code, status="skipped", title=reason, message=reason)]
        found = [
            Finding(
                code=self.code,
                status=p.status,
                columns=p.columns,
                title=p.title,
                message=f"{p.title} {p.evidence}".strip(),
                action=p.action,
            )
            for p in self.find(data)
        ]
        return found or [Finding(code=self.code, status="pass", title=self.all_clear, message=self.all_clear)]
