"""Verifying a filed report, and comparing two."""

import os
from pathlib import Path
from typing import Any

from auditor.api.outputs import check_destination, write_formats
from auditor.errors import InputError
from auditor.report import render_comparison
from auditor.results import Result
from auditor.results.followups import Comparison, Verification, Verified
from auditor.signoff import verify as checks
from auditor.signoff.stored import DamagedReport, read_intact, read_report
from auditor.spec import Spec

Report = str | os.PathLike[str]


def verify(report: Report, data: Any = None, rerun: bool = False, trust_model: bool = False) -> Verification:
    """Check that a PDF or JSON report is intact and, with `data`, that this is its data.

    `rerun` also runs the audit again and compares every figure. A mismatch is no error: see `.ok` and `.checks`.
    `.sign_off` has the decision, conditions, names and dates that were filled in on the PDF's form.
    For a rerun, the models and training file must lie beside the data, or in the current folder.

    Example:
        assert auditor.verify("readmission-audit.json", "readmission.csv").ok
    """
    from auditor.signoff.form import read_form
    from auditor.signoff.pages import check_pages
    from auditor.signoff.signatures import check_signatures

    if rerun and data is None:
        raise InputError("--rerun needs the data: auditor verify REPORT DATA --rerun")
    try:
        stored = read_report(report)
    except DamagedReport as damage:
        return Verification(checks=[Verified(subject="Result", outcome="mismatch", detail=str(damage))])
    sign_off, form_checks = read_form(stored)
    found = [checks.check_result(stored), check_pages(stored), *form_checks]
    if data is None:
        found.append(checks.not_checked("Data", "Name the data file after the report to check it."))
    else:
        from auditor.reading.source import data_hashes, is_path

        if (stored.result.data.size_bytes is None) == is_path(data):
            kind = (
                "a table in memory: pass that table to auditor.verify in Python"
                if is_path(data)
                else "a file: pass its path"
            )
            raise InputError(f"The report was made from {kind}.")
        engine = "pyspark" if type(data).__module__.startswith("pyspark") else "duckdb"
        found.append(checks.check_data(stored.result, data_hashes(data), engine))
    if rerun and found[-1].outcome != "mismatch":
        from auditor.api.rerunning import rerun_checks

        found += rerun_checks(stored, data, trust_model)
    else:
        found.append(checks.not_checked("Figures", "This is other data." if rerun else "--rerun computes them again."))
    return Verification(checks=[*found, *check_signatures(stored)], sign_off=sign_off)


def compare(old: Report | Result, new: Report | Result) -> Comparison:
    """What changed between two audits, each a result or the path of a PDF or JSON report.

    Example:
        comparison = auditor.compare("readmission-audit.json", "readmission-audit.json")
        print([change.name for change in comparison.regressions])
    """
    from auditor.api.comparing import compare_results

    return compare_results(*(report if isinstance(report, Result) else read_intact(report) for report in (old, new)))


def write_comparison(comparison: Comparison, new: Path, spec: Spec) -> list[Path]:
    paths: dict[str, Path] = {kind: (spec.out or Path()) / f"{new.stem}-compare.{kind}" for kind in spec.format}
    for path in paths.values():
        check_destination(path)
    write_formats(paths, lambda kinds: render_comparison(comparison, kinds), {})
    return list(paths.values())
