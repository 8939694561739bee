"""With --per-id: one row stands for each person or stay."""

from dataclasses import replace

import numpy as np

from auditor.arrays import Array
from auditor.population.data_rows import DataRows
from auditor.population.dataset import people_in
from auditor.population.definition import Definition
from auditor.reading.raw import RawTable


def one_row_each(rows: DataRows, definition: Definition) -> RawTable:
    """The row with the highest score, which takes on any positive outcome, any flag and the largest costs."""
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
        for name in spec.cost_columns:
            taken_from[name] = _highest(person, rows.read(name, "number").numbers, outcome)
    columns = []
    for column in table.columns:
        if column.name in taken_from:
            column = replace(column, codes=column.codes.copy())
            column.codes[rows.at[chosen]] = column.codes[rows.at[taken_from[column.name]]]
        columns.append(column)
    superseded = np.zeros(len(table), bool)
    superseded[np.delete(rows.at, chosen)] = True
    return replace(table, columns=columns, superseded=superseded)


def _highest(person: Array, *ranks: Array) -> Array:
    """Each person's first row of those that rank highest. The last rank counts most, and a missing value least."""
    order = np.lexsort([*(-np.nan_to_num(rank, nan=-np.inf) for rank in ranks), person])
    return np.asarray(order[np.diff(person[order], prepend=-1) > 0])
