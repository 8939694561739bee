"""Findings and changes as CSV, for a tracker or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from auditor import words
from auditor.results import Result
from auditor.results.basics import Acceptance
from auditor.results.codes import identifiers
from auditor.results.followups import Change, Comparison

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Where a spreadsheet would start a formula. It may part cells at semicolons or tabs, and so miss the quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
_NUMBER_OR_DATE = re.compile(rf"true|false|(?=.*\d)(?:[\d\s.,:/%$€£()e+-]|{_MONTH}|[ap]m)+", re.IGNORECASE)


def findings_csv(result: Result) -> bytes:
    audit = {
        "verdict": result.verdict,
        "model": " ".join(filter(None, [result.review.model_name, result.review.model_version])),
        "data": result.data.name,
        "audited": result.provenance.created.date(),
        "digest": result.digest,
    }
    rows = [
        {"id": name}
        | {key: getattr(finding, key) for key in ("status", "code", "section")}
        | {"columns": words.comma_joined(finding.columns)}
        | {key: getattr(finding, key) for key in ("title", "message", "action", "size", "default_status")}
        | {f"accepted_{key}": getattr(finding.accepted, key, None) for key in Acceptance.model_fields}
        | audit
        for finding, name in zip(result.findings, identifiers(result.findings), strict=True)
    ]
    return _written(rows[0] if rows else ["id"], rows)


def changes_csv(comparison: Comparison) -> bytes:
    return _written(Change.model_fields, map(dict, comparison.changes))


def _written(names: Iterable[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(names))
    writer.writeheader()
    writer.writerows({key: _as_text(v) if isinstance(v, str) else v for key, v in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after this mark


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a formula, a number or a date."""
    marked = _FORMULA.sub(r"\1'", words.printable(text))
    return f"'{marked}" if _NUMBER_OR_DATE.fullmatch(marked) else marked
