"""Changes in each group's rates."""

import math
from collections.abc import Iterator

import numpy as np

from auditor.results import Result
from auditor.results.basics import Metric
from auditor.results.facts.changes import RawChange
from auditor.results.groups import Attribute
from auditor.signoff.compare.shifts import LEVEL, Shift, reading_of
from auditor.signoff.compare.trades import Trade, ranks_better
from auditor.stats import intervals

_BETTER: dict[Metric, int] = {"recall": 1, "fpr": -1, "selection": 0}
_TRADED: tuple[Metric, Metric] = ("recall", "fpr")


def _group_shifts(before: Attribute, after: Attribute, metric: Metric) -> dict[str, Shift]:
    earlier = {group.name: group.rate(metric) for group in before.groups}
    return {
        g.name: Shift(first, second)
        for g in after.groups
        if (first := earlier.get(g.name)) and (second := g.rate(metric))
    }


def group_changes(old: Result, new: Result, retuned: bool) -> Iterator[RawChange]:
    earlier = {attribute.attribute: attribute for attribute in old.fairness}
    # In a column that a reference model reads, the luck of training moves the rates more than their intervals allow.
    columns = [a for a in new.fairness if a.is_column and not a.read_by_model]
    pairs = [(earlier[a.attribute], a) for a in columns if a.attribute in earlier]
    metrics: list[Metric] = ["recall", "fpr"] if old.operating_point and new.operating_point else []
    reliable = not (old.selective_labels or new.selective_labels)
    if not (metrics and reliable):
        metrics.append("selection")
    tables = [
        (after.attribute, metric, _group_shifts(before, after, metric)) for before, after in pairs for metric in metrics
    ]
    level = LEVEL / max(sum(len(shifts) for _, _, shifts in tables), 1)
    by_rate, improved = {(column, metric): shifts for column, metric, shifts in tables}, ranks_better(old, new)
    for column, metric, shifts in tables:
        for name, shift in shifts.items():
            good, direction = _BETTER[metric] * reliable, shift.direction(level)
            if retuned and not (direction or improved):
                way = int(np.sign(shift.new.value - shift.old.value))
                direction = way * _stands_out(name, shifts, way, level)
            elif retuned and not (improved and direction == good) and not _stands_out(name, shifts, direction):
                good = 0
            reading = reading_of(direction, good)
            recall, fpr = (by_rate.get((column, each), {}).get(name) for each in _TRADED)
            reading = Trade(recall, fpr, improved).weighed(metric, reading) if recall and fpr else reading
            yield RawChange("groups", "group_rate", *shift.values, reading, name, column, metric)
    for before, after in pairs:
        names = [{group.name for group in attribute.groups} for attribute in (before, after)]
        if names[0] != names[1]:
            gone, added = sorted(names[0] - names[1]), sorted(names[1] - names[0])
            yield RawChange("groups", "groups", gone, added, "changed", after.attribute)


def _stands_out(name: str, shifts: dict[str, Shift], direction: int, level: float = 0.01) -> bool:
    """Whether a group moved this way more than the other groups did."""
    others = np.array([shift.in_log_odds() for other, shift in shifts.items() if other != name])
    if not len(others):
        return False
    own, variance = shifts[name].in_log_odds()
    precision = (1 / others[:, 1]).sum()
    beyond = own - (others[:, 0] / others[:, 1]).sum() / precision
    return bool(direction * beyond > intervals.z_for(1 - level) * math.sqrt(variance + 1 / precision))
