"""Counts by calendar period."""

from dataclasses import replace

import numpy as np

from auditor.counting.counts import Counts, count
from auditor.population.calendar import Calendar
from auditor.population.groups import Grouping
from auditor.population.population import Population
from auditor.results.basics import SMALLEST_SHOWN


def by_period(rows: Population, calendar: Calendar) -> Counts | None:
    """The periods are its segments. One with too few people to show joins the one before it."""
    assert rows.time
    if rows.time.missing.all():
        return None
    timed = 1 * ~rows.time.missing * (1 if rows.period is None else rows.period)
    counts = count(replace(rows, segments=[calendar.of(rows.time)], tails=[]), timed)
    (periods,) = counts.segments
    people = counts.people.by(periods.codes, len(periods.names))
    merged = np.maximum(np.cumsum(people >= SMALLEST_SHOWN) - 1, 0)
    spans = [np.flatnonzero((merged == at) & (people > 0)) for at in range(merged.max() + 1)]
    names = [" to ".join(dict.fromkeys(periods.names[at] for at in span[[0, -1]])) for span in spans]
    return replace(counts, segments=[Grouping(periods.columns, names, merged[periods.codes])])


def period_names(calendar: Calendar, period: str) -> list[str]:
    """The calendar's periods that one of those stands for."""
    first, *last = (calendar.names.index(name) for name in period.split(" to "))
    return calendar.names[first : max([first, *last]) + 1]
