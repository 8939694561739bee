"""Which rows a public result counts, and how it divides them."""

import math
from dataclasses import dataclass
from functools import cached_property

from auditor.results import Result
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.groups import Group
from auditor.signoff.public import cells
from auditor.signoff.public.cells import Counts, Step

CONFUSION = ("tp", "fp", "fn", "tn")
# A rate and its interval give away both of its counts, so it is shown only beside them.
RATE_COUNTS = {
    "outcome_rate": {"positives", "negatives"},
    "selection": {"flagged", "unflagged"},
    "recall": {"tp", "fn"},
    "fpr": {"fp", "tn"},
    "precision": {"tp", "fp"},
}


@dataclass(frozen=True)
class Plan:
    full: Result

    @cached_property
    def partly_labelled(self) -> bool:
        """Then either outcomes or decisions are counted. With both, the rows without an outcome would follow."""
        selection = self.full.selection
        shares = (selection.unlabelled_if_flagged, selection.unlabelled_if_not) if selection else ()
        return any(share and share.value for share in shares)

    @property
    def leads_with_ratios(self) -> bool:
        full = self.full
        return bool(full.provenance.options.get("favourable")) or not full.operating_point or full.selective_labels

    @cached_property
    def by_decisions(self) -> bool:
        return bool(self.full.selection) and self.leads_with_ratios

    @property
    def has_outcomes(self) -> bool:
        return not (self.by_decisions and (self.partly_labelled or not self.full.operating_point))

    @property
    def has_decisions(self) -> bool:
        return self.by_decisions or bool(self.full.selection and not self.partly_labelled)

    @property
    def estimated(self) -> bool:
        return bool(self.full.subject == "reference_model" and self.full.data.sample_rows)

    @cached_property
    def steps(self) -> list[Step]:
        if self.by_decisions:
            return cells.DECISIONS_FIRST if self.has_outcomes else cells.DECISIONS
        return cells.OUTCOMES_FIRST if self.full.operating_point else cells.OUTCOMES

    @cached_property
    def enough(self) -> int:
        """So many rows are surely those of 11 people. A sampled row stands for many, and for more in some classes."""
        data = self.full.data
        each = math.ceil(2 * data.rows_audited / data.sample_rows) if self.estimated and data.sample_rows else 1
        return ((data.enough_rows or SMALLEST_SHOWN) - 1) * each + 1

    @cached_property
    def total(self) -> Counts:
        """What may be published of all rows."""
        full = self.full
        if (point := full.operating_point) and self.has_outcomes:
            confusion = {name: getattr(point, name) for name in CONFUSION}
            counts = _counts(sum(confusion.values()), point.tp + point.fn, point.tp + point.fp) | confusion
        elif full.selection:
            counts = _counts(full.selection.rows, None, full.selection.flagged)
        else:
            counts = _counts(full.data.rows_audited, full.data.positives, None)
        return cells.safe_total(counts, self.steps, self.enough)

    def counts_of(self, group: Group) -> Counts:
        if not self.has_outcomes:
            return _counts(group.decided, None, group.flagged)
        confusion = {name: getattr(group, name) for name in CONFUSION if getattr(group, name) is not None}
        return _counts(group.n, group.positives, group.flagged if self.has_decisions else None) | confusion

    def rates(self, counts: Counts) -> list[str]:
        """Those that may be shown beside these counts."""
        rates = [name for name, needed in RATE_COUNTS.items() if counts.keys() >= needed]
        return [name for name in rates if name != "selection" or self.has_decisions]


def _counts(rows: int | None, positives: int | None, flagged: int | None) -> dict[str, int]:
    if rows is None:
        return {}
    outcomes = {} if positives is None else {"positives": positives, "negatives": rows - positives}
    return {"rows": rows} | outcomes | ({} if flagged is None else {"flagged": flagged, "unflagged": rows - flagged})
