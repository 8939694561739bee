"""Groups as a report may show them: nothing about too few people is stated, or follows by subtraction."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from auditor.arrays import Array, shared
from auditor.population.groups import Grouping
from auditor.population.people import People
from auditor.population.suppression import hidden_cells
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.groups import POOL

_MOST_CELLS = 100_000


class Join(NamedTuple):
    """Rows that are too few even for a pool, and count in the largest group."""

    group: str
    rows: int


@dataclass(frozen=True)
class Pooled(Grouping):
    withheld: Array  # for each group, whether only its size may be shown
    join: Join | None = None


class Shown(NamedTuple):
    """With the same names. They differ only where some rows have a decision and no outcome."""

    decisions: Pooled
    outcomes: Pooled


def pooled(grouping: Grouping, people: People) -> Pooled:
    """Without empty groups, and with those too small to name in one pool."""
    named = (people.by(grouping.codes, len(grouping.names)) >= SMALLEST_SHOWN) & (np.array(grouping.names) != POOL)
    joined = _joined(grouping, people, named)
    return replace(_with_pool(joined, people, named), join=joined.join)


def shown(grouping: Grouping, people: People, labelled: Array) -> Shown:
    decisions = pooled(grouping, people)
    if labelled.all() or not labelled.any():
        return Shown(decisions, decisions)
    known = people.among(labelled)
    outcomes = _joined(decisions, known, known.by(decisions.codes, len(decisions.names)) >= SMALLEST_SHOWN)
    return Shown(decisions, outcomes)


def crossed(first: Shown, second: Shown, people: People, labelled: Array) -> Shown | None:
    """An intersection, or None if too little of it can be shown."""
    decisions = _crossed(first.decisions, second.decisions, people)
    if len(decisions.names) < 2 or decisions.withheld.any():
        return None
    if first.outcomes is first.decisions:
        return Shown(decisions, decisions)
    known = _crossed(first.outcomes, second.outcomes, people.among(labelled), set(decisions.names))
    place = {name: at for at, name in enumerate(decisions.names)}
    moved = np.array([-1 if name == POOL else place[name] for name in known.names])[known.codes]
    withheld = ~np.isin(decisions.names, [name for name in known.names if name != POOL])
    if known.names == decisions.names:  # then the pool is the same too
        withheld = known.withheld
    return Shown(decisions, replace(decisions, codes=np.where(moved < 0, decisions.codes, moved), withheld=withheld))


def crossed_in_full(first: Shown, second: Shown, people: People, labelled: Array, safe: Shown | None) -> Shown | None:
    """Every cell with enough people, if the `safe` intersection lacks some. It is for judging, and never shown."""
    cells, _, _ = _cells(first.decisions, second.decisions)
    full = shown(cells, people, labelled)
    return full if names_more(full, safe) else None


def differ_in_few(first: Grouping, second: Grouping, people: People) -> bool:
    """As sex and gender may. One table less the other would then tell of those few, and the second adds nothing."""
    if len(first.names) * len(second.names) > _MOST_CELLS:
        return False
    shape = len(first.names), len(second.names)
    pairs = first.codes.astype(np.intp) * shape[1] + second.codes
    cells = np.bincount(pairs, people.rows, shape[0] * shape[1]).reshape(shape)
    if cells.sum() - cells.max(axis=1).sum() >= people.surely_enough:
        return False
    alike = (cells.argmax(axis=1)[first.codes] == second.codes) & (cells.argmax(axis=0)[second.codes] == first.codes)
    return 0 < people.count(~alike) < SMALLEST_SHOWN


def names_more(full: Shown, safe: Shown | None) -> bool:
    return len(full.decisions.names) > 1 and bool(_named(full) - _named(safe))


def _named(groups: Shown | None) -> set[tuple[str, bool]]:
    """Each with whether its outcomes are withheld."""
    pairs = zip(groups.outcomes.names, groups.outcomes.withheld.tolist(), strict=True) if groups else ()
    return {pair for name, withheld in pairs for pair in {(name, True), (name, withheld)} if name != POOL}


def _cells(first: Pooled, second: Pooled) -> tuple[Grouping, Array, Array]:
    """With each cell's group in either column."""
    pairs, codes = np.unique(first.codes.astype(np.int64) * len(second.names) + second.codes, return_inverse=True)
    row, column = np.divmod(pairs, len(second.names))
    parts = [(first.names[a], second.names[b]) for a, b in zip(row, column, strict=True)]
    names = [POOL if POOL in part else " × ".join(part) for part in parts]
    return Grouping(first.columns + second.columns, names, codes), row, column


def _crossed(first: Pooled, second: Pooled, people: People, allowed: set[str] | None = None) -> Pooled:
    cells, row, column = _cells(first, second)
    names, heads = cells.names, people.by(cells.codes, len(cells.names))
    unnamed = np.array([name == POOL or (allowed is not None and name not in allowed) for name in names])
    # Of the margins that are withheld, only their sum is known.
    row, column = (
        np.where(side.withheld[at], side.withheld.argmax(), at) for side, at in ((first, row), (second, column))
    )
    hidden = hidden_cells(row, column, heads, unnamed | (heads < SMALLEST_SHOWN))
    return _with_pool(cells, people, ~hidden)


def _joined(grouping: Grouping, people: People, large: Array) -> Pooled:
    """If the other groups have too few people even together, their rows go to the largest."""
    codes, join, others = grouping.codes, None, ~large[grouping.codes]
    if large.any() and 0 < people.count(others) < SMALLEST_SHOWN:
        largest = int((grouping.sum(people.rows) * large).argmax())
        join = Join(grouping.names[largest], round(people.rows[others].sum()))
        codes = np.where(others, largest, codes)
    return Pooled(grouping.columns, grouping.names, codes, ~large, join)


def _with_pool(grouping: Grouping, people: People, named: Array) -> Pooled:
    names = [name for name, is_named in zip(grouping.names, named, strict=True) if is_named]
    withheld, in_pool = [False] * len(names), people.count(~named[grouping.codes])
    renumbered = np.where(named, np.cumsum(named) - 1, len(names))
    if in_pool or not names:
        names, withheld = [*names, POOL], [*withheld, in_pool < SMALLEST_SHOWN]
    codes = np.minimum(renumbered, len(names) - 1).astype(np.int32)[grouping.codes]
    return Pooled(grouping.columns, names, shared(codes, grouping.codes), np.array(withheld))
