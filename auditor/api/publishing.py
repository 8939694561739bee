"""From a full result to the version for publication."""

from auditor.errors import InputError
from auditor.report.wording.public import word_public
from auditor.results import Result
from auditor.signoff.provenance import sealed
from auditor.signoff.public import safe_figures


def public_version(full: Result) -> Result:
    """The sentences are made from the safe figures alone, so they have nothing to give away."""
    if full.public:
        return full
    if full.migrated_from:
        raise InputError(
            f"A report of format version {full.migrated_from} does not record how many people its rows are of, so it "
            "cannot be made public. Run the audit again with --public."
        )
    return sealed(word_public(safe_figures(full), is_looser=bool(full.looser_policy)))


def require_full(result: Result, done: str) -> None:
    if result.public:
        raise InputError(
            f"A public report withholds figures and options, so it cannot be {done}. Use the full report, whose digest "
            f"starts with {result.public.full_digest[:12]}. --public writes that to the folder “confidential”."
        )
