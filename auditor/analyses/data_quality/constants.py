"""Columns with one value, or none."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.evidence import left_out_as

find = left_out_as(
    "constant",
    ("is the same in every row", "are the same in every row"),
    "Constants tell a model nothing, and stay out of the reference model.",
    "If one should vary, check the export.",
)

CHECK = Check("constant-column", "constant columns", "No column is constant.", find)
