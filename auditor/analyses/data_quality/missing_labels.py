"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.data_quality.comparisons import left_out_by_group
from auditor.analyses.evidence import Evidence
from auditor.population.calendar import awaiting_outcomes
from auditor.population.dataset import Dataset
from auditor.results.facts.data import Unlabelled

MANY = 0.05


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    summary = data.summary
    if not (missing := summary.rows_left_out.get("no label") if data.target else summary.rows_audited):
        return
    left_out = (rows for reason, rows in summary.rows_left_out.items() if reason not in ("excluded", "same id"))
    share = missing / (summary.rows_audited + sum(left_out))
    selection = evidence.sections.get("selection")
    still_selected = bool(selection and (not data.target or selection.rows > evidence.audited.validation.rows_judged))
    losses, uneven = left_out_by_group(data, {"no label"}, before={"excluded", "same id", "zero weight"})
    recent = round(missing * _share_recent(data))
    lost = missing - recent
    yield Problem(
        "review" if (uneven and lost) or lost > MANY * (missing / share - recent) else "note",
        [str(data.spec.target)],
        Unlabelled(missing, share, losses, still_selected, recent),
    )


def _share_recent(data: Dataset) -> float:
    """Of the rows without an outcome."""
    rows = data.with_unlabelled
    if not (rows and rows.time and data.calendar) or rows.labelled.all():
        return 0
    period = np.where(rows.time.missing, 0, data.calendar.of(rows.time).codes)
    return float(np.average(awaiting_outcomes(period, rows.rows, rows.labelled), weights=rows.rows * ~rows.labelled))


CHECK = Check("missing-labels", find, ("target",), is_exact=always, follows=("selective-labels",))
