"""Which cells of a two-way table to hide, so that no small one follows from the others and the margins.

The hidden cells are the edges of a graph whose nodes are the table's rows and columns. What the margins give away is
sums over its cuts, so every cut must hold enough people, or none.
"""

import numpy as np

from auditor.arrays import Array
from auditor.results.basics import SMALLEST_SHOWN


def hidden_cells(row: Array, column: Array, people: Array, hidden: Array) -> Array:
    """Each array has one entry a cell. To those that are `hidden` already, the smallest that will do are added."""
    hidden = hidden.copy()
    if not (hidden & (people > 0) & (people < SMALLEST_SHOWN)).any():
        return hidden
    ends = np.array([row, row.max() + 1 + column])  # nodes are merged once no small cut can part them
    while (edges := hidden & (people > 0) & (ends[0] != ends[1])).any():
        around = np.bincount(ends[:, edges].ravel(), np.tile(people[edges], 2))
        if not len(weak := np.flatnonzero((around > 0) & (around < SMALLEST_SHOWN))):
            ends = _merged(ends[:, edges], people[edges], ends.max() + 1)[ends]
            continue
        shown = ((ends == weak[0]).sum(axis=0) == 1) & ~hidden & (people > 0)
        if not shown.any():  # the two columns are nearly one, and no hiding of some cells would help
            return np.ones(len(hidden), bool)
        hidden[np.where(shown, people, np.inf).argmin()] = True
    return hidden


def _merged(ends: Array, people: Array, nodes: int) -> Array:
    """One pass of Nagamochi and Ibaraki's: a node that is well tied to those before it cannot be cut from the last."""
    into, tied = np.arange(nodes), np.full(nodes, -np.inf)
    tied[ends], last = 0, 0
    while tied[node := int(tied.argmax())] >= 0:
        into[node] = into[last] if tied[node] >= SMALLEST_SHOWN else node
        touching = (ends == node).any(axis=0)
        np.add.at(tied, ends[:, touching].sum(axis=0) - node, people[touching])
        tied[node], last = -np.inf, node
    return into
