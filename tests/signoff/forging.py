"""Edits a report as a careful forger would, and says what `verify` makes of it."""

import json
from pathlib import Path

import auditor
from auditor.signoff.provenance import digest_of


def resealed(path, change):
    stored = json.loads(Path(path).read_text())
    change(stored)
    Path("resealed.json").write_text(json.dumps(stored | {"digest": digest_of(stored)}))
    return "resealed.json"


def mismatches(report, *arguments):
    return [check.subject for check in auditor.verify(report, *arguments).checks if check.outcome == "mismatch"]
