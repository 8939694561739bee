"""Columns of prose."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.evidence import left_out_as

find = left_out_as(
    "free_text",
    ("is free text", "are free text"),
    "Free text stays out of the reference model, and the report shows none of it.",
    "If it holds signal, turn it into categories or numbers first.",
)

CHECK = Check("free-text", "free text columns", "No column is free text.", find)
