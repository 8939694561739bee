"""Findings and changes as CSV, for a tracker or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from auditor import words
from auditor.results import Result
from auditor.results.basics import Acceptance
from auditor.results.codes import identifiers
from auditor.results.followups import Change, Comparison

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Where a spreadsheet would start a formula. It may part cells at semicolons or tabs, and so miss the quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
_NUMBER_OR_DATE = re.compile(rf"true|false|(?=.*\d)(?:[\d\s.,:/%$€£()e+-]|{_MONTH}|[ap]m)+", re.IGNORECASE)


_OF_FINDING = ("status", "code", "section", "title", "message", "action", "size", "default_status")
_FINDING_COLUMNS = (
    *("id", *_OF_FINDING, "columns"),
    *(f"accepted_{key}" for key in Acceptance.model_fields),
    *("verdict", "model", "data", "audited", "digest"),
)
HEADERS = [",".join(names).encode("utf-8-sig") for names in (_FINDING_COLUMNS, Change.model_fields)]


def findings_csv(result: Result) -> bytes:
    model = " ".join(filter(None, [result.review.model_name, result.review.model_version]))
    rows = [
        [
            *(name, *(getattr(finding, key) for key in _OF_FINDING), words.comma_joined(finding.columns)),
            *(getattr(finding.accepted, key, None) for key in Acceptance.model_fields),
            *(result.verdict, model, result.data.name, result.provenance.created.date(), result.digest),
        ]
        for finding, name in zip(result.findings, identifiers(result.findings), strict=True)
    ]
    return _written([_FINDING_COLUMNS, *rows])


def changes_csv(comparison: Comparison) -> bytes:
    return _written([Change.model_fields, *(dict(change).values() for change in comparison.changes)])


def _written(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after this mark


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a formula, a number or a date."""
    marked = _FORMULA.sub(r"\1'", words.printable(text))
    return f"'{marked}" if _NUMBER_OR_DATE.fullmatch(marked) else marked
