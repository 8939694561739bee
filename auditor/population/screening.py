"""Groups from the protected columns that the user did not name."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from auditor.arrays import combined
from auditor.population.data_rows import DataRows
from auditor.population.dataset import Dataset
from auditor.population.groups import Bands, Grouping, GroupRule
from auditor.population.pooling import differ_in_few
from auditor.population.population import Population
from auditor.population.protected import could_be_protected, is_named_as_protected, protected_kind
from auditor.reading.column import Column
from auditor.reading.schema import Schema

_MOST_COLUMNS = 20


def unnamed_columns(data: Dataset) -> list[str]:
    unnamed = [name for name in data.protected if name not in data.spec.groups]
    return [] if data.spec.no_screen else unnamed[:_MOST_COLUMNS]


def countable_columns(look: DataRows, most_sets: float) -> dict[str, Bands | None]:
    """For an engine to count beside the named groups. None of them, if the rows would part into too many sets."""
    if look.schema.spec.no_screen:
        return {}
    spec, trial = look.schema.spec, replace(look, schema=Schema(look.table, look.schema.spec))
    unnamed = [raw for raw in look.table.columns if raw.name not in spec.named_columns]
    unnamed = [raw for raw in unnamed if raw.name not in spec.ignore or is_named_as_protected(raw)]
    found = [raw.name for raw in unnamed if could_be_protected(raw) and protected_kind(trial.read(raw.name))]
    if not found:
        return {}
    columns = [look.read(name) for name in found + spec.dividing_columns]
    rules = {column.name: GroupRule.learn(column, Bands.learn(column, None)) for column in columns}
    groupings = [each for c in columns for each in (rules[c.name].apply(c), *rules[c.name].tails(c))]
    sets = np.max(combined([grouping.codes for grouping in groupings]), initial=0) + 1
    return {name: rules[name].bands for name in found} if sets <= most_sets else {}


def grouped_by(columns: list[Column], rows: Population, fixed: Mapping[str, Bands | None]) -> Population:
    """The same rows, with these columns in place of the named groups."""
    columns = [replace(column, cases=rows.rows) for column in columns]
    rules = [(GroupRule.learn(c, fixed[c.name] if c.name in fixed else Bands.learn(c, None)), c) for c in columns]
    people = rows.people()
    groups: list[Grouping] = []
    tails: list[Grouping] = []
    for rule, column in rules:
        grouping = rule.apply(column)
        if not any(differ_in_few(grouping, other, people) for other in rows.groups + groups):
            groups.append(grouping)
            tails += rule.tails(column)
    return replace(rows, groups=groups, tails=tails)
