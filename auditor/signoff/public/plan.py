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
        return not (self.by_decisions and (self.full.selective_labels or not self.full.operating_point))

    @property
    def has_decisions(self) -> bool:
        """Where outcomes lead, the rows without one are left out altogether."""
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
        full, point = self.full, self.full.operating_point
        rows, positives = full.data.rows_audited, full.data.positives
        if point:
            rows, positives = point.tp + point.fp + point.fn + point.tn, point.tp + point.fn
        decided, flagged = (full.selection.rows, full.selection.flagged) if full.selection else (None, None)
        confusion = {name: getattr(point, name) for name in CONFUSION if point}
        everyone = Group(name="", n=rows, positives=positives, decided=decided, flagged=flagged, **confusion)
        return cells.safe_total(self.counts_of(everyone), self.steps, self.enough)

    def counts_of(self, group: Group) -> Counts:
        counts: dict[str, int] = group.model_dump(include=set(CONFUSION), exclude_none=True)
        if not self.by_decisions:
            return counts | _split(group.n, "positives", group.positives, "negatives")
        decisions = _split(group.decided, "flagged", group.flagged, "unflagged")
        for side, parts in (("flagged", ("tp", "fp")), ("unflagged", ("fn", "tn"))) if counts and decisions else ():
            unlabelled = decisions[side] - sum(counts[part] for part in parts)
            counts[f"{side}_unlabelled"] = unlabelled if self.partly_labelled else 0  # a sample's counts are rounded
        return counts | decisions

    def rates(self, counts: Counts) -> list[str]:
        """Those that may be shown beside these counts."""
        rates = [name for name, needed in RATE_COUNTS.items() if counts.keys() >= needed]
        return [name for name in rates if name != "selection" or self.has_decisions]


def _split(rows: int | None, part: str, count: int | None, rest: str) -> dict[str, int]:
    if rows is None:
        return {}
    return {"rows": rows} if count is None else {"rows": rows, part: count, rest: rows - count}
