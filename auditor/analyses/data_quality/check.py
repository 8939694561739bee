"""What a data-quality check is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from auditor.analyses.evidence import Evidence
from auditor.population.dataset import Dataset
from auditor.results.basics import Status
from auditor.results.facts import Need, RawFinding, Skipped

# Each check's chance of a false alarm on clean data, shared among all the columns that it tests.
LEVEL = 0.002


class Problem(NamedTuple):
    status: Status
    columns: list[str]
    facts: object  # what the check's sentence function in `report.wording` takes


def always(_: Dataset) -> bool:
    return True


def unless_sampled(data: Dataset) -> bool:
    return not data.is_sample


def without_features(data: Dataset) -> Need | None:
    return None if data.features else "features"


@dataclass(frozen=True)
class Check:
    code: str
    find: Callable[[Evidence], Iterable[Problem]]
    needs: tuple[Need, ...] = ()
    is_exact: Callable[[Dataset], bool] = unless_sampled  # whether its figures are of the whole table
    follows: tuple[str, ...] = ()  # see `RawFinding`
    lacks: Callable[[Dataset], Need | None] = lambda _: None  # with nothing to check, finding nothing is no pass
    applies: Callable[[Dataset], bool] = always  # where it does not, the report does not list it

    def run(self, evidence: Evidence) -> list[RawFinding]:
        if not self.applies(evidence.data):
            return []
        if lacking := evidence.lacks(self.needs):
            return [RawFinding(self.code, "skipped", Skipped(lacking))]
        sampled = not self.is_exact(evidence.data)
        found = [
            RawFinding(self.code, p.status, p.facts, p.columns, sampled=sampled, follows=self.follows)
            for p in self.find(evidence)
        ]
        if not found and (lacking := self.lacks(evidence.data)):
            return [RawFinding(self.code, "skipped", Skipped(lacking))]
        return found or [RawFinding(self.code, "pass", sampled=sampled)]
