"""Data-quality checks: one file each, and this list of them."""

from auditor.analyses.data_quality import (
    banded_groups,
    broken_expectations,
    conflicting_labels,
    constants,
    duplicate_rows,
    extreme_values,
    feature_drift,
    few_positives,
    free_text,
    hidden_missing,
    identifiers,
    infinite_values,
    missing_by_class,
    missing_by_group,
    missing_labels,
    missing_values,
    mixed_negatives,
    model_output,
    near_copy_columns,
    near_perfect_predictor,
    outcome_drift,
    outcome_rates,
    outcome_ruled_out,
    proxies,
    repeated_subjects,
    rows_left_out,
    small_groups,
    sorted_by_target,
    spellings,
    stray_text,
    target_leak,
    unused_weights,
)
from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.results.facts import RawFinding

# Among findings of one status, the report keeps this order.
CHECKS = [
    target_leak.CHECK,
    broken_expectations.CHECK,
    unused_weights.CHECK,
    near_perfect_predictor.CHECK,
    model_output.CHECK,
    missing_labels.CHECK,
    mixed_negatives.CHECK,
    rows_left_out.CHECK,
    duplicate_rows.CHECK,
    conflicting_labels.CHECK,
    few_positives.CHECK,
    outcome_drift.CHECK,
    feature_drift.CHECK,
    repeated_subjects.CHECK,
    outcome_ruled_out.CHECK,
    missing_by_class.CHECK,
    missing_by_group.CHECK,
    hidden_missing.CHECK,
    missing_values.CHECK,
    stray_text.CHECK,
    spellings.CHECK,
    infinite_values.CHECK,
    extreme_values.CHECK,
    outcome_rates.CHECK,
    proxies.CHECK,
    small_groups.CHECK,
    banded_groups.CHECK,
    identifiers.CHECK,
    free_text.CHECK,
    constants.CHECK,
    near_copy_columns.CHECK,
    sorted_by_target.CHECK,
]


def answer(evidence: Evidence) -> Answer:
    untrained = [RawFinding("no-features", "inconclusive")] if evidence.wants_model and not evidence.model else []
    return Answer({}, untrained + [finding for check in CHECKS for finding in check.run(evidence)])


ANALYSIS = Analysis(answer)
