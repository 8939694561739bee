"""The ways of dividing the rows that are judged: a column, two columns crossed, its tails, or its latest period."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from auditor.arrays import Array, combined
from auditor.counting.counts import Counts, recoded
from auditor.counting.merging import Merger
from auditor.population.groups import Grouping
from auditor.population.pooling import Pooled, Shown, crossed, crossed_in_full
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.groups import POOL, Part

_MOST_INTERSECTIONS = 2_000  # cells
_FEW_INTERSECTIONS = 15  # those of six columns
_PART_NAMES: dict[Part, str] = {"tails": "at its extremes", "latest": "in the latest period"}


@dataclass(frozen=True)
class View:
    counts: Counts
    groups: Shown
    part: Part | None = None
    in_segment: bool = False
    source: Counts | None = None  # for an intersection: the counts that its own were merged from
    is_one_of_many: bool = False  # intersections, of which less is stored

    @property
    def columns(self) -> list[str]:
        return list(self.groups.decisions.columns)

    @property
    def name(self) -> str:
        return self.groups.decisions.attribute + (f" {_PART_NAMES[self.part]}" if self.part else "")

    def merged(self, merger: Merger) -> "View":
        """The same groups on as few cells as give the same rates."""
        decisions, outcomes = self.groups
        counts, cells = merger.by([decisions] if outcomes is decisions else [decisions, outcomes])
        return replace(self, counts=counts, groups=recoded(self.groups, lambda codes: codes[cells]))

    def with_each_score(self) -> "View":
        """An intersection on the cells that it was merged from."""
        if self.source is None or self.counts.mean_scores is None:
            return replace(self, counts=self.source or self.counts)
        merged, whole = (
            _pair_codes(*(g for g in each.groups if g.attribute in self.columns)) for each in (self.counts, self.source)
        )
        place = np.zeros(merged.max() + 1, np.intp)
        place[merged] = np.arange(len(merged))
        return replace(self, counts=self.source, groups=recoded(self.groups, lambda codes: codes[place][whole]))

    def places(self) -> Array:
        """For an intersection: each cell's group in the first column, and in the second."""
        place = np.zeros((2, len(self.groups.decisions.names)), np.intp)
        order = np.argsort(self.counts.rows, kind="stable")  # a few rows that have joined a cell must not move it
        place[:, self.groups.decisions.codes[order]] = [
            each.decisions.codes[order] for each in self.counts.shown_groups
        ]
        return place


def _pair_codes(first: Grouping, second: Grouping) -> Array:
    return np.asarray(first.codes.astype(np.intp) * len(second.names) + second.codes)


def columns_of(counts: Counts | None) -> list[View]:
    return [View(counts, groups) for groups in counts.shown_groups] if counts else []


def intersections_of(merger: Merger, in_full: bool) -> tuple[list[View], list[View]]:
    """As they may be shown. And if asked, in full, those that cannot show all of their large cells."""
    shown_views, full_views = [], []
    for pair in combinations(merger.counts.groups, 2):
        counts, _ = merger.by(list(pair))
        first, second = counts.shown_groups
        safe = crossed(first, second, counts.people, counts.labelled)
        safe = safe if safe and len(safe.decisions.names) <= _MOST_INTERSECTIONS else None
        shown_views += [View(counts, safe, source=merger.counts)] if safe else []
        may_hide = in_full and not (safe and POOL not in safe.decisions.names and not safe.outcomes.withheld.any())
        full = crossed_in_full(first, second, counts.people, counts.labelled, safe) if may_hide else None
        if full and len(full.decisions.names) <= _MOST_INTERSECTIONS:
            full_views.append(View(counts, full, source=merger.counts, is_one_of_many=True))
    cells = sum(len(view.groups.decisions.names) for view in shown_views)
    are_many = len(shown_views) > _FEW_INTERSECTIONS or cells > _MOST_INTERSECTIONS
    return [replace(view, is_one_of_many=are_many) for view in shown_views], full_views


def parts_of(counts: Counts | None, by_period: bool) -> list[View]:
    if not counts:
        return []
    whole = {groups.decisions.columns: groups.decisions for groups in counts.shown_groups}
    views = [
        View(counts, counts.as_shown(tails), "tails")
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
        views.append(View(latest, latest.as_shown(groups), "latest"))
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
