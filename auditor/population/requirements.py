"""Populations that cannot be audited."""

from itertools import combinations

import numpy as np

from auditor import words
from auditor.errors import InputError
from auditor.population.data_rows import DataRows
from auditor.population.dataset import Dataset
from auditor.population.definition import Definition, Selection
from auditor.population.groups import is_unknown
from auditor.population.periods import HELD_OUT
from auditor.population.pooling import differ_in_few, pooled
from auditor.population.population import Population
from auditor.population.target import label_key
from auditor.reading import furniture, limits
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.groups import POOL
from auditor.spec import Spec


def require_auditable(selection: Selection, definition: Definition) -> None:
    population, spec = selection.population, definition.schema.spec
    reasons = words.listing(f"{words.counted(rows, 'row')} ({why})" for why, rows in selection.left_out.items())
    after = f" after leaving out {reasons}" if reasons else ""
    if not len(population) or (definition.target and not population.has_outcomes):
        raise InputError(f"The table has no rows to audit{after}. It needs one row for each case.")
    if definition.target and not population.by_class(population.rows).all():
        raise InputError(f"Only one class is left{after}. Fill in those values for both classes.")
    costs = population.by_class(population.cost)
    for option, column, total in (("--cost-fn", spec.cost_fn, costs[1]), ("--cost-fp", spec.cost_fp, costs[0])):
        if definition.target and not total:
            raise InputError(
                f"{option} {words.quoted(str(column))} is zero wherever it applies. Some errors must have a cost."
            )
    for option, groupings, most in (
        ("--group", population.groups, limits.GROUPS),
        ("--by", population.segments, limits.SEGMENTS),
    ):
        for grouping in groupings:
            if (count := int((grouping.sum(population.rows) >= SMALLEST_SHOWN).sum())) > most:
                raise InputError(
                    f"{option} {words.quoted(grouping.attribute)} has {count:,} groups and the limit is {most:,}. "
                    "Use a coarser column, or --bins for a numeric one."
                )


def require_references(data: Dataset) -> dict[str, str]:
    """Each --reference, spelled as its group is."""
    population, spelled = data.population, {}
    people = population.people()
    for grouping in (pooled(g, people) for g in population.groups if g.attribute in data.spec.reference):
        wanted = data.spec.reference[grouping.attribute]
        known = {label_key(name): name for name in grouping.names if name != POOL and not is_unknown(name)}
        if label_key(wanted) not in known:
            raise InputError(
                f"--reference: {words.quoted(wanted)} is no known group of {words.quoted(grouping.attribute)} with "
                f"{SMALLEST_SHOWN} people or more. Choose from {words.names(known.values(), 12)}."
            )
        spelled[grouping.attribute] = known[label_key(wanted)]
    return spelled


def require_no_margins(rows: DataRows) -> None:
    for name in (column.name for column in rows.table.columns):
        if value := furniture.margin(rows.raw(name), rows.sizes):
            raise InputError(
                f"The rows with {words.quoted(value)} in {words.quoted(name)} add up all the others, so --count would "
                "count every case twice. Remove them."
            )


def require_split(population: Population, spec: Spec) -> None:
    """Both sides of --test-from need what the audit has: both classes, or without outcomes, any row."""
    assert population.period is not None
    audited = population.audited
    later, outcome = population.period[audited] == HELD_OUT, population.outcome[audited]
    for rows, side in ((~later, "before"), (later, "from")):
        if len(np.unique(outcome[rows])) < len(np.unique(outcome)):
            lack = "do not hold both classes" if population.has_outcomes else "are none"
            raise InputError(
                f"The rows {side} --test-from {spec.test_from} {lack}. "
                f"Choose {'a later' if side == 'before' else 'an earlier'} point in {words.quoted(str(spec.time))}."
            )


def require_distinct_groups(rows: Population) -> None:
    if len(rows.groups) < 2 or rows.rows.sum() < 10 * SMALLEST_SHOWN:  # in a tiny table, any two differ in few
        return
    people = rows.people()
    divided = [each for grouping in rows.groups if len((each := pooled(grouping, people)).names) > 1]
    for first, second in combinations(divided, 2):
        if differ_in_few(first, second, people):
            raise InputError(
                f"{words.names([first.attribute, second.attribute])} make the same groups but for a few people, whose "
                "outcomes would follow from the two tables by subtraction. Name only one of them with --group."
            )
