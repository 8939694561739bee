"""The ways of dividing the rows that are judged: a column, two columns crossed, its tails, or its latest period."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from auditor.arrays import Array, combined
from auditor.counting.counts import Counts
from auditor.population.groups import Grouping
from auditor.population.pooling import Pooled, Shown, crossed, crossed_in_full, shown
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.groups import POOL, Part

_MOST_INTERSECTIONS = 2_000
_PART_NAMES: dict[Part, str] = {"tails": "at its extremes", "latest": "in the latest period"}


@dataclass(frozen=True)
class View:
    counts: Counts
    groups: Shown
    part: Part | None = None
    in_segment: bool = False

    @property
    def columns(self) -> list[str]:
        return list(self.groups.decisions.columns)

    @property
    def name(self) -> str:
        return self.groups.decisions.attribute + (f" {_PART_NAMES[self.part]}" if self.part else "")


def columns_of(counts: Counts | None) -> list[View]:
    return [View(counts, groups) for groups in counts.shown_groups] if counts else []


def intersections_of(counts: Counts) -> list[View]:
    pairs = (crossed(*pair, counts.people, counts.labelled) for pair in combinations(counts.shown_groups, 2))
    return [View(counts, pair) for pair in pairs if pair and len(pair.decisions.names) <= _MOST_INTERSECTIONS]


def withheld_intersections(counts: Counts, safe: list[View]) -> list[View]:
    """In full, those that cannot show all of their large cells."""
    by_columns = {view.groups.decisions.columns: view.groups for view in safe}
    pairs = (
        crossed_in_full(a, b, counts.people, counts.labelled, by_columns.get(a.decisions.columns + b.decisions.columns))
        for a, b in combinations(counts.shown_groups, 2)
    )
    return [View(counts, pair) for pair in pairs if pair and len(pair.decisions.names) <= _MOST_INTERSECTIONS]


def parts_of(counts: Counts | None, by_period: bool) -> list[View]:
    if not counts:
        return []
    whole = {groups.decisions.columns: groups.decisions for groups in counts.shown_groups}
    views = [
        View(counts, shown(tails, counts.people, counts.labelled), "tails")
        for tails in counts.tails
        if not _few_in(counts, combined([tails.codes, whole[tails.columns].codes])).any()
    ]
    is_latest = counts.fold == counts.fold[counts.labelled | ~counts.labelled.any()].max()
    if not by_period or is_latest.all():
        return views
    latest = counts.where(is_latest)
    for grouping in whole.values():
        # Its whole less its latest part would tell of the few earlier people, so such a group is not named.
        hidden = _few_in(counts, np.where(is_latest, -1, grouping.codes), len(grouping.names))
        names = [POOL if is_hidden else name for name, is_hidden in zip(grouping.names, hidden, strict=True)]
        groups = Grouping(grouping.columns, names, grouping.codes[is_latest])
        views.append(View(latest, shown(groups, latest.people, latest.labelled), "latest"))
    return views


def segment_of(counts: Counts, inside: Array, cells: Shown, groups: Shown) -> View:
    """One segment's groups. `cells` crosses all segments with them, and has pooled what must not be shown."""
    crossing, whole = cells.decisions, groups.decisions
    group_of = np.zeros(len(crossing.names), np.intp)
    group_of[crossing.codes] = whole.codes
    named = [at for at in np.unique(crossing.codes[inside]) if crossing.names[at] != POOL]
    place = np.full(len(crossing.names), len(named))
    place[named] = np.arange(len(named))
    has_pool = any((place[side.codes[inside]] == len(named)).any() for side in cells)
    names = [whole.names[group_of[at]] for at in named] + [POOL] * has_pool
    decisions, outcomes = (
        Pooled(whole.columns, names, place[side.codes[inside]], np.append(side.withheld[named], [True][:has_pool]) > 0)
        for side in cells
    )
    return View(counts, Shown(decisions, decisions if cells.outcomes is crossing else outcomes), in_segment=True)


def _few_in(counts: Counts, codes: Array, size: int | None = None) -> Array:
    """For each code, whether some people have it but too few: in all, or with an outcome."""
    size = size or codes.max() + 1
    people = np.array([each.by(codes, size) for each in (counts.people, counts.people.among(counts.labelled))])
    return np.asarray(((people > 0) & (people < SMALLEST_SHOWN)).any(axis=0))
