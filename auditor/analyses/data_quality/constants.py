"""Columns with one value, or none."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.comparisons import left_out_as

CHECK = Check("constant-column", left_out_as("constant"))
