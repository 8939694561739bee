"""Columns that a model must not learn from: identifiers, free text and constants."""

import re

import numpy as np

from auditor.arrays import Array
from auditor.reading import names
from auditor.reading.column import Column

_EMAIL = re.compile(r"\S+@\S+\.\w+")
_MANY = 30
_ROWS_OF_A_PERSON = 50  # on average, at most


def reason_to_leave_out(column: Column, labels: Array | None, sampled_share: float) -> str | None:
    if len(column.values) + (column.present < len(column.codes)) < 2:
        return "constant"
    if _is_free_text(column):
        return "free_text"
    if _is_unique_identifier(column, sampled_share) or _is_personal(column) or repeats_a_subject(column, labels):
        return "identifier"
    return None


def repeats_a_subject(column: Column, labels: Array | None) -> bool:
    """Whether rows that share a value are one person or machine."""
    distinct = len(column.values)
    if not (column.kind == "text" or column.is_integer) or not 10 <= distinct < column.present:
        return False
    if column.counts[~column.placeholders].max(initial=0) > max(0.1, 3 / distinct) * column.present:
        return False
    if names.names_a_subject(column.name) or _holds_addresses(column):
        return True
    is_key = names.names_a_key(column.name) or names.names_a_full_name(column.name)
    if is_key and distinct >= max(_MANY, column.present / _ROWS_OF_A_PERSON):
        return True
    return distinct >= _MANY and labels is not None and _one_label_each(column, labels)


def _one_label_each(column: Column, labels: Array) -> bool:
    """Many small categories that each have a single outcome are people, whatever the column is called."""
    rows, positives = column.counts, column.count_where(labels == 1)
    rate = labels.mean()
    mixed_by_chance = (1 - rate**rows - (1 - rate) ** rows).sum()
    if mixed_by_chance < 15 or ((positives > 0) & (positives < rows)).sum() > 0.05 * mixed_by_chance:
        return False
    # On a scale that decides the outcome, the label changes at a few points. Among people's numbers, all the time.
    return column.kind == "text" or bool(np.diff(2 * positives > rows).sum() > 0.8 * rate * (1 - rate) * len(rows))


def _is_unique_identifier(column: Column, sampled_share: float) -> bool:
    distinct, filled = len(column.values), column.counts[~column.placeholders].sum()
    if column.kind == "text":
        return bool(distinct >= 10 and (distinct >= 0.9 * filled or (distinct >= 100 and distinct >= 0.5 * filled)))
    if not column.is_integer or distinct < 10 or distinct < 0.9 * column.present:
        return False
    if names.names_an_identifier(column.name):
        return True
    if names.names_a_moment(column.name):
        return False
    if _are_account_numbers(column) and not names.names_an_amount(column.name):
        return True
    # Without a telling name, an amount that never repeats is still an amount. A row counter has few gaps or rises.
    # A sample has more gaps and fewer repeats than its table.
    span, repeats = (column.values[-1] - column.values[0]) * sampled_share, (column.present - distinct) / sampled_share
    dense = span < 1.5 * distinct and repeats <= 0.1 * column.present
    return bool(distinct >= 20 and (dense or (distinct >= 100 and (np.diff(column.codes) > 0).all())))


def _are_account_numbers(column: Column) -> bool:
    """Long, all of one length and never repeated, as amounts are not. Seconds since 1970 are such numbers too."""
    low, high = (f"{value:.0f}" for value in column.values[[0, -1]])
    is_time = len(high) in (10, 13) and high[0] == "1"
    return len(column.values) == column.present >= 100 and low[0] != "-" and len(low) == len(high) >= 8 and not is_time


def holds_personal_names(column: Column) -> bool:
    return column.kind == "text" and (_holds_addresses(column) or names.names_a_persons_name(column.name))


def _is_personal(column: Column) -> bool:
    if holds_personal_names(column):
        return True
    if not names.names_personal_detail(column.name) or len(column.values) < 10:
        return False
    rows_each = _ROWS_OF_A_PERSON if names.names_a_full_name(column.name) else 10
    if names.tokens(column.name)[-1] == "name" and column.present > rows_each * len(column.values):
        return False  # that of a clinic or a product
    return column.kind == "text" or (column.is_integer and column.values[0] > 1e6)


def _holds_addresses(column: Column) -> bool:
    sample = _sample(column) if column.kind == "text" else []
    return 2 * sum(len(text) < 255 and bool(_EMAIL.fullmatch(text)) for text in sample) > len(sample)


def _is_free_text(column: Column) -> bool:
    if column.kind != "text" or len(column.values) < 10:
        return False
    words_each = float(np.mean([len(text.split()) for text in _sample(column)]))
    varied = len(column.values) >= 0.2 * column.present
    return (
        (words_each >= 4 and varied)
        or words_each >= 10
        or (names.names_prose(column.name) and (varied or words_each >= 3))
    )


def _sample(column: Column) -> list[str]:
    return list(column.values[:: max(1, len(column.values) // 200)])


def is_model_output(column: Column) -> bool:
    """Named as a prediction, and holding decisions or probabilities. A credit score is neither."""
    in_unit_range = column.kind == "number" and column.present and column.values[0] >= 0 and column.values[-1] <= 1
    return names.names_a_prediction(column.name) and bool(len(column.values) == 2 or in_unit_range)


def as_categories_if_coded(column: Column) -> Column:
    """A whole number named like ward_id stands for a category: 11 is not more than 10."""
    if column.is_integer and names.names_a_code(column.name) and 2 < len(column.values) <= 1_000:
        return column.as_codes()
    return column
