"""Running a filed report's audit again."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from auditor import pipeline, words
from auditor.api.publishing import require_full
from auditor.errors import InputError
from auditor.reading.source import data_hashes, is_path
from auditor.report import render
from auditor.results import Result
from auditor.results.followups import Verified
from auditor.results.review import InputFile
from auditor.results.seal import HOUSE_STYLE
from auditor.signoff.provenance import installed_versions, is_of_this_release, is_repeatable
from auditor.signoff.rerun import check_counts, check_figures
from auditor.signoff.run_pair import RunPair
from auditor.signoff.stored import StoredReport
from auditor.signoff.verify import check_redrawn, checked, not_checked
from auditor.spec import build_spec


def rerun_checks(stored: StoredReport, data: Any, trust_model: bool) -> Iterator[Verified]:
    result = stored.result
    require_full(result, "rerun")
    if not is_repeatable(result):
        raise InputError(
            "This audit was given scores, an estimator or training rows in Python, so it cannot be rerun from the "
            "report. Drop --rerun."
        )
    files = {each.name: _find(each, data) for each in result.provenance.files}
    if changed := [each.name for each in result.provenance.files if next(data_hashes(files[each.name])) != each.sha256]:
        yield checked("Files", False, "", f"The report was made with another version of {words.names(changed)}.")
        return
    asked: dict[str, Any] = result.provenance.options | dict(result.review)
    # A report is no reason to open any other file, or to trust one.
    found = {role: files.get(str(asked.get(role))) for role in ("model", "train")} | {"config": None}
    rivals = [files.get(str(name), name) for name in asked.get("versus") or []]
    run = partial(_run, result, data, asked | found | {"versus": rivals, "trust_model": trust_model})
    try:
        yield from _figures(result, run)
    except InputError as refusal:
        if is_of_this_release(result):
            raise
        yield not_checked("Figures", f"Another release made the report, and this one refuses its audit: {refusal}")
    if stored.pdf is None:
        return
    then, now = result.provenance.versions, installed_versions()
    if stored.pdf.metadata and stored.pdf.metadata.keywords == HOUSE_STYLE:
        yield not_checked("Text", "It was drawn with --template, so the result alone cannot draw it again.")
    elif is_of_this_release(result) and all(then.get(name) == now.get(name) for name in ("weasyprint", "matplotlib")):
        yield check_redrawn(stored, render(result, ["pdf"])["pdf"])
    else:
        yield not_checked("Text", "Another release made this report, so its pages cannot be drawn again alike.")


def _find(file: InputFile, data: Any) -> Path:
    folders = [Path(data).expanduser().parent, Path()] if is_path(data) else [Path()]
    if found := next((path for folder in folders if (path := folder / Path(file.name).name).is_file()), None):
        return found
    raise InputError(f"--rerun needs {words.quoted(file.name)}. Put it beside the data, or in the current folder.")


def _figures(result: Result, run: Callable[..., pipeline.Outcome]) -> Iterator[Verified]:
    again = run()
    # A reference model of version 1 read the protected columns that nobody named.
    unread = [column.attribute for column in again.result.screened_columns if column.read_by_model is False]
    if result.migrated_from and (read := [name for name in unread if name in result.data.features]):
        again = run(keep=[*build_spec(result.provenance.options).keep, *read])
    pair = RunPair(result, again.result, again.has_clusters, again.by_period)
    yield from check_figures(pair)
    if pair.has_other_threshold and result.operating_point and not is_of_this_release(result):
        pinned = {"threshold": result.operating_point.threshold, "target_recall": None, "capacity": None}
        yield check_counts(result, run(**pinned, best_f1=False).result)


def _run(result: Result, data: Any, options: dict[str, Any], **changed: Any) -> pipeline.Outcome:
    spec = build_spec(options | changed)
    with_model = not result.provenance.command.startswith("auditor check")
    return pipeline.run(data, spec, with_model, lambda *_: None, None, result.provenance.created.date())
