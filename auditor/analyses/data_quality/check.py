"""What a data-quality check is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from auditor.population.dataset import Dataset
from auditor.results.basics import Status
from auditor.results.facts import Need, RawFinding, Skipped

# Each check's chance of a false alarm on clean data, shared among all the columns that it tests.
LEVEL = 0.002


class Problem(NamedTuple):
    status: Status
    columns: list[str]
    facts: object  # what the check's sentence function in `report.wording` takes


@dataclass(frozen=True)
class Check:
    code: str
    find: Callable[[Dataset], Iterable[Problem]]
    needs: tuple[Need, ...] = ()
    # A sample would hide what this check looks for, or invent it.
    needs_all_rows: bool = False
    exact: bool = False  # its figures are of the whole table, even beside a sample
    needs_labels: bool = True  # of the sample, where it needs a target

    def run(self, data: Dataset) -> list[RawFinding]:
        if skipped := self._unmet_need(data):
            return [RawFinding(self.code, "skipped", skipped)]
        sampled = data.is_sample and not self.exact
        found = [RawFinding(self.code, p.status, p.facts, p.columns, sampled=sampled) for p in self.find(data)]
        return found or [RawFinding(self.code, "pass", sampled=sampled)]

    def _unmet_need(self, data: Dataset) -> Skipped | None:
        if unmet := [need for need in self.needs if not getattr(data.spec, need)]:
            return Skipped(unmet[0])
        if data.is_sample and self.needs_all_rows:
            return Skipped("all_rows")
        if "target" in self.needs and data.cases.labels is None and self.needs_labels and not self.exact:
            return Skipped("rarer_class")
        return None
