"""Columns that name a row or a person."""

from auditor.analyses.data_quality.check import Check
from auditor.analyses.data_quality.comparisons import left_out_as

CHECK = Check("identifier-column", left_out_as("identifier"))
