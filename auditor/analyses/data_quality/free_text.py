"""Columns of prose."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.comparisons import left_out_as

CHECK = Check("free-text", left_out_as("free_text"))
