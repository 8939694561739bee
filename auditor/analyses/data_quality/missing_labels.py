"""Rows without an outcome, which are left out."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, always
from auditor.analyses.data_quality.comparisons import left_out_by_group
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import Unlabelled

MANY = 0.05


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    summary = data.summary
    if not (missing := summary.rows_left_out.get("no label") if data.target else summary.rows_audited):
        return
    share = missing / (
        summary.rows_audited + sum(summary.rows_left_out.values()) - summary.rows_left_out.get("excluded", 0)
    )
    selection = evidence.sections.get("selection")
    still_selected = bool(selection and (not data.target or selection.rows > evidence.audited.validation.rows_judged))
    losses, uneven = left_out_by_group(data, {"no label"}, before={"excluded", "zero weight"})
    yield Problem(
        "review" if uneven or share > MANY else "note",
        [str(data.spec.target)],
        Unlabelled(missing, share, losses, still_selected),
    )


CHECK = Check("missing-labels", find, ("target",), is_exact=always, follows="selective-labels")
