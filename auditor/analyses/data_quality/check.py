"""What a data-quality check is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.population.dataset import Dataset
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
    # A sample would hide what this check looks for, or invent it.
    needs_all_rows: bool = False
    exact: bool = False  # its figures are of the whole table, even beside a sample
    needs_labels: bool = True  # of the sample, where it needs a target

    def run(self, data: Dataset) -> list[Finding]:
        if obstacle := self._obstacle(data):
            reason = f"Not checked: {self.subject} ({obstacle})."
            return [Finding(code=self.code, status="skipped", title=reason, message=reason)]
        where = " That is in the sample." if data.is_sample and not self.exact else ""
        found = [
            Finding(
                code=self.code,
                status=p.status,
                columns=p.columns,
                title=p.title,
                message=f"{p.title} {p.evidence}".strip() + where,
                action=p.action,
            )
            for p in self.find(data)
        ]
        all_clear = self.all_clear.removesuffix(".") + (", in the sample." if where else ".")
        return found or [Finding(code=self.code, status="pass", title=all_clear, message=all_clear)]

    def _obstacle(self, data: Dataset) -> str | None:
        if unmet := [need for need in self.needs if not getattr(data.spec, need)]:
            return f"needs --{unmet[0].removesuffix('s')}"
        if data.is_sample and self.needs_all_rows:
            return "a sample cannot show it"
        if "target" in self.needs and data.cases.labels is None and self.needs_labels and not self.exact:
            return "the sample has too few of the rarer class"
        return None
