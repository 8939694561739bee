"""What is stored of a large intersection, where there are many. All of its cells are judged all the same."""

from dataclasses import replace

import numpy as np

from auditor.analyses.groups.views import View
from auditor.population.pooling import Pooled, Shown
from auditor.results.groups import POOL, Gap

_STORED_WHOLE = 40  # cells
_LARGEST = 8


def named_by(gaps: list[Gap]) -> set[str | None]:
    harms = {name for gap in gaps if gap.harm for name in (gap.harm.group, gap.harm.against)}
    return harms | {name for gap in gaps for name in (gap.lower_group, gap.higher_group)}


def stored_groups(view: View, wanted: set[str | None]) -> Shown:
    """The `wanted` cells and the largest. The others become one group, so that the table still adds up."""
    cells = view.groups.decisions
    if not view.is_one_of_many or len(cells.names) <= _STORED_WHOLE:
        return view.groups
    kept = np.array([name in wanted or name == POOL for name in cells.names])
    kept[np.argsort(-cells.sum(view.counts.rows), kind="stable")[:_LARGEST]] = True
    for side in view.places():  # a group that lies wholly in another: a public report must know of that
        kept |= np.bincount(side)[side] == 1
    # Adding up cells whose outcomes are withheld with others would state those outcomes.
    is_withheld = view.groups.outcomes.withheld
    names = [name for name, is_kept in zip(cells.names, kept, strict=True) if is_kept]
    place, withheld = np.cumsum(kept) - 1, list(is_withheld[kept])
    for hides, wording in ((False, "other groups"), (True, "other groups with few outcomes")):
        if (rest := ~kept & (is_withheld == hides)).any():
            place[rest] = len(names)
            names.append(f"({rest.sum():,} {wording})" if rest.sum() > 1 else cells.names[rest.argmax()])
            withheld.append(hides)

    def regrouped(side: Pooled, hidden: list[bool]) -> Pooled:
        return replace(side, names=names, codes=place[side.codes], withheld=np.array(hidden))

    decisions = regrouped(cells, [*cells.withheld[kept], *[False] * (len(names) - kept.sum())])
    return Shown(decisions, decisions if view.groups.outcomes is cells else regrouped(view.groups.outcomes, withheld))
