"""Where each group's rows went: excluded, left out for want of something, or audited."""

import numpy as np

from auditor.arrays import Array
from auditor.population.data_rows import DataRows
from auditor.population.definition import Definition, Selection
from auditor.population.groups import GroupRule
from auditor.population.people import People
from auditor.population.pooling import pooled
from auditor.results.data import GroupFlow


def group_flows(
    rows: DataRows, definition: Definition, selection: Selection, clusters: Array | None
) -> list[GroupFlow]:
    """`clusters` has an entry for each row of the table. Empty where no row was left out."""
    everyone = rows.everyone or rows
    in_cohort = np.ones(len(rows), bool) if rows.excluded_by is None else rows.excluded_by < 0
    lost = {"excluded": ~in_cohort}
    for reason, taken in selection.lost.items():
        lost[reason] = in_cohort.copy()
        lost[reason][in_cohort] = taken
    if not (lost := {reason: taken for reason, taken in lost.items() if taken.any()}):
        return []
    people, flows = People.of(everyone.sizes, None if clusters is None else clusters[everyone.at]), []
    for name, rule in zip(rows.schema.spec.groups, definition.groups, strict=True):
        column = rows.schema.read(everyone.raw(name))
        grouping = pooled(GroupRule.learn(column, rule.bands).apply(column), people)
        read, left_out = grouping.sum(everyone.sizes), {why: grouping.sum(everyone.sizes * lost[why]) for why in lost}
        flows += [
            GroupFlow(
                attribute=name,
                name=group,
                rows=round(read[at]),
                left_out={why: round(n[at]) for why, n in left_out.items()},
            )
            for at, group in enumerate(grouping.names)
        ]
    return flows
