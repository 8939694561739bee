"""Changes in the gap between two groups."""

import math
from collections.abc import Iterator

import numpy as np

from auditor.results import Result
from auditor.results.basics import Metric
from auditor.results.facts.changes import RawChange
from auditor.results.followups import Reading
from auditor.results.groups import Attribute, Gap
from auditor.signoff.compare.shifts import LEVEL, rows_behind
from auditor.stats import intervals


def gap_changes(old: Result, new: Result, rates: list[RawChange]) -> Iterator[RawChange]:
    """For the pair of groups behind the wider of the two gaps."""
    earlier = {attribute.attribute: attribute for attribute in old.named_columns}
    judged = [
        (before, after, max(first, second, key=lambda gap: gap.value or 0))
        for after in new.named_columns
        if (before := earlier.get(after.attribute)) and not (old.selective_labels or new.selective_labels)
        for second in after.gaps
        if second.verdict and (first := before.gap(second.metric)) and first.verdict and second.metric != "selection"
    ]
    for before, after, gap in judged:
        level = LEVEL / len(judged) / max(math.comb(len(after.groups), 2), 1)
        was, now = (_difference(attribute, gap, level) for attribute in (before, after))
        if not (was and now):
            continue
        change, sizes = intervals.difference(now, was), (abs(float(was.value)), abs(float(now.value)))
        reading: Reading = "noise" if change.low <= 0 <= change.high else "changed"
        if reading == "changed" and max(sizes) > (gap.tolerance or 0):
            reading = "worse" if sizes[1] > sizes[0] else narrowed(rates, after.columns, gap.metric)
        shown = ((float(was.value), None), (float(now.value), (float(change.low), float(change.high))))
        pair = f"{gap.higher_group} less {gap.lower_group}"
        yield RawChange("groups", "gap", *shown, reading, pair, after.attribute, gap.metric, when_worse="review")


def gaps_held(before: Attribute, after: Attribute) -> bool:
    """Whether every gap that either audit judged is, between its own two groups, the same in the other within noise."""
    level = LEVEL / max(math.comb(len(after.groups), 2), 1)
    gaps = [gap for gap in (*before.gaps, *after.gaps) if gap.verdict and gap.higher_group]
    sides = [(_difference(before, gap, level), _difference(after, gap, level)) for gap in gaps]
    changes = [intervals.difference(now, was) if was and now else None for was, now in sides]
    return bool(changes) and all(change and change.low <= 0 <= change.high for change in changes)


def narrowed(rates: list[RawChange], columns: list[str], metric: Metric) -> Reading:
    """A gap that closes only because the others got worse too is nothing better."""
    own = {c.reading for c in rates if c.kind == "group_rate" and c.column in columns and c.metric == metric}
    return "changed" if "worse" in own and "better" not in own else "better"


def _difference(attribute: Attribute, gap: Gap, level: float) -> intervals.Interval | None:
    rates = {group.name: group.rate(gap.metric) for group in attribute.groups}
    higher, lower = rates.get(str(gap.higher_group)), rates.get(str(gap.lower_group))
    if not (higher and lower):
        return None
    first, second = (
        intervals.wilson_with_exact_ends(np.array(rate.value), np.array(rows_behind(rate)), 1 - level)
        for rate in (higher, lower)
    )
    return intervals.difference(first, second)
