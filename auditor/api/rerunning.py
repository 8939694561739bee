"""Running a filed report's audit again."""

from collections.abc import Iterator
from typing import Any

from auditor import pipeline
from auditor.errors import InputError
from auditor.report import render
from auditor.results import Result
from auditor.results.followups import Verified
from auditor.signoff.provenance import installed_versions, is_of_this_release, is_repeatable
from auditor.signoff.rerun import check_counts, check_figures
from auditor.signoff.run_pair import RunPair
from auditor.signoff.stored import StoredReport
from auditor.signoff.verify import check_redrawn, not_checked
from auditor.spec import build_spec


def rerun_checks(stored: StoredReport, data: Any) -> Iterator[Verified]:
    result = stored.result
    if not is_repeatable(result):
        raise InputError(
            "This audit was given scores or an estimator in Python, so it cannot be rerun from the report. Drop "
            "--rerun."
        )
    try:
        yield from _figures(result, data)
    except InputError as refusal:
        if is_of_this_release(result):
            raise
        yield not_checked("Figures", f"Another release made the report, and this one refuses its audit: {refusal}")
    if stored.pdf is None:
        return
    then, now = result.provenance.versions, installed_versions()
    if is_of_this_release(result) and all(then.get(name) == now.get(name) for name in ("weasyprint", "matplotlib")):
        yield check_redrawn(stored, render(result, ["pdf"])["pdf"])
    else:
        yield not_checked("Text", "Another release made this report, so its pages cannot be drawn again alike.")


def _figures(result: Result, data: Any) -> Iterator[Verified]:
    again = _run(result, data)
    # A reference model of version 1 read the protected columns that nobody named.
    unread = [column.attribute for column in again.result.screened_columns if column.read_by_model is False]
    if result.migrated_from and (read := [name for name in unread if name in result.data.features]):
        again = _run(result, data, keep=[*build_spec(result.provenance.options).keep, *read])
    pair = RunPair(result, again.result, again.has_clusters, again.by_period)
    yield from check_figures(pair)
    if pair.has_other_threshold and result.operating_point and not is_of_this_release(result):
        pinned = {"threshold": result.operating_point.threshold, "target_recall": None, "capacity": None}
        yield check_counts(result, _run(result, data, **pinned, best_f1=False).result)


def _run(result: Result, data: Any, **changed: Any) -> pipeline.Outcome:
    spec = build_spec(result.provenance.options | dict(result.review) | changed)
    with_model = not result.provenance.command.startswith("auditor check")
    return pipeline.run(data, spec, with_model, lambda *_: None, None, result.provenance.created.date())
