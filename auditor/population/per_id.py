"""With --per-id: one row stands for each person or stay."""

from dataclasses import replace

import numpy as np

from auditor.arrays import Array
from auditor.population.data_rows import DataRows
from auditor.population.dataset import people_in
from auditor.population.definition import Definition
from auditor.population.population import UNKNOWN, ModelOutput
from auditor.population.rivals import read_rival
from auditor.reading.raw import RawTable


def one_row_each(rows: DataRows, definition: Definition) -> RawTable:
    """The top-scoring row takes on any positive outcome, any flag, each rival's highest and the largest costs."""
    spec, table = rows.schema.spec, rows.table
    person = people_in(rows.read(str(spec.id)))
    assert person is not None
    person = np.where(person < 0, person.max(initial=0) + 1 + np.arange(len(rows)), person)
    output = definition.output(rows)
    ranks = [part for part in (output.decisions, output.scores) if part is not None]
    chosen = _highest(person, *ranks)
    taken_from = {spec.prediction: _highest(person, output.decisions)} if output.decisions is not None else {}
    if target := definition.target:
        outcome = target.labels(rows.raw(target.name))
        taken_from[target.name] = _highest(person, outcome)
        for name in spec.versus:
            taken_from[name] = _highest(person, _rising(read_rival(rows, name, target), outcome))
        for name in spec.cost_columns:
            taken_from[name] = _highest(person, rows.read(name, "number").numbers, outcome)
    columns = []
    for column in table.columns:
        if column.name in taken_from:
            column = replace(column, codes=column.codes.copy())
            column.codes[rows.at[chosen]] = column.codes[rows.at[taken_from[column.name]]]
        columns.append(column)
    stands_for = np.zeros(len(table), int)
    stands_for[rows.at[chosen]] = np.unique(person, return_counts=True)[1]
    return replace(table, columns=columns, stands_for=stands_for)


def _rising(rival: ModelOutput, outcome: Array) -> Array:
    """Its values, turned so that a higher one goes with the outcome."""
    values = np.array([0.0, 1.0, np.nan])[rival.decisions] if rival.scores is None else rival.scores
    known = ~np.isnan(values) & (outcome != UNKNOWN)
    ranks = np.unique(values[known], return_inverse=True)[1]
    return np.asarray(values if ranks @ (outcome[known] - outcome[known].mean()) >= 0 else -values)


def _highest(person: Array, *ranks: Array) -> Array:
    """Each person's first row of those that rank highest. The last rank counts most, and a missing value least."""
    order = np.lexsort([*(-np.nan_to_num(rank, nan=-np.inf) for rank in ranks), person])
    return np.asarray(order[np.diff(person[order], prepend=-1) > 0])
