"""Rules for a column's values that the table keeps today. None tells one person's value."""

import math
from itertools import permutations

from auditor.analyses.profile.columns import is_scale, round_step
from auditor.population.dataset import Dataset
from auditor.reading.column import FEW_VALUES, Column

_MOST_COLUMNS = 200
_MOST_DATES = 20


def suggested_rules(data: Dataset) -> dict[str, dict[str, object]]:
    columns = [column for column in data.columns[:_MOST_COLUMNS] if len(column.values)]
    rules = {column.name: _rules(data, column) for column in columns}
    dates = [column for column in columns if column.kind == "date" and not column.stray][:_MOST_DATES]
    for earlier, later in permutations(dates, 2):
        apart = (later.numbers - earlier.numbers)[~later.missing & ~earlier.missing]
        if len(apart) >= 20 and apart.min() >= 0 and apart.max() > 0:
            rules[later.name]["not_before"] = earlier.name
    return rules


def _rules(data: Dataset, column: Column) -> dict[str, object]:
    rules: dict[str, object] = {}
    if column.name in data.private_columns:
        if column.name in data.row_numbers and len(column.values) == column.present:
            rules["unique"] = True
    elif column.stray or column.infinite:
        pass  # any rule would be broken already
    elif is_scale(column):
        rules |= _limits(data, column) if column.kind == "number" else {}
    elif len(column.values) <= FEW_VALUES and data.may_name(column).all():
        rules["values"] = [column.spell(code) for code in range(len(column.values))]
    return rules | {"max_missing": math.ceil(20 * column.absent.mean()) / 20}


def _limits(data: Dataset, column: Column) -> dict[str, object]:
    """Round numbers beyond the values that enough people reach. One that a value lies beyond is not suggested."""
    if not (inner := data.people.inner_codes(column.codes)):
        return {}
    low, high = column.values[list(inner)].tolist()
    if max(abs(low), abs(high)) > 1e300:
        return {}
    least, most = -round_step(-2 * low) if low < 0 else 0, round_step(2 * high) if high > 0 else 0
    most = 1 if column.values[-1] <= 1 < most else most
    holding = {"min": (least, column.values[0] >= least), "max": (most, column.values[-1] <= most)}
    return {
        rule: int(limit) if limit % 1 == 0 else float(f"{limit:.1g}")
        for rule, (limit, holds) in holding.items()
        if holds
    }
