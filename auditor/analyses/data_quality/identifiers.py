"""Columns that name a row or a person."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.evidence import left_out_as

find = left_out_as(
    "identifier",
    ("is an identifier", "are identifiers"),
    "Identifiers stay out of the reference model, which would only memorise them.",
    "If one is a real feature, put it back with --keep.",
)

CHECK = Check("identifier-column", "identifier columns", "No column looks like an identifier.", find)
