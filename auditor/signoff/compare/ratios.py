"""Changes in each group's share of the favourable side, against the reference."""

import math
from collections.abc import Iterator

from auditor.population.groups import is_unknown
from auditor.results import Result
from auditor.results.facts.changes import RawChange
from auditor.results.groups import Attribute, FourFifths
from auditor.signoff.compare.shifts import LEVEL, asked, reading_of, rows_behind
from auditor.stats.intervals import z_for

_LEAST_CHANGE = 0.02


def ratio_changes(old: Result, new: Result) -> Iterator[RawChange]:
    """Where the decisions allocate something: a side is favourable, or there are no outcomes to judge by."""
    if not (asked(new)["favourable"] or (new.selection and not new.operating_point)):
        return
    pairs = []
    for before, after in _attributes(old, new):
        for table in (
            table for table in after.allocations if table.basis in {each.basis for each in before.allocations}
        ):
            names = [name for name in table.ratios if name != table.reference_group and not is_unknown(name)]
            both = ((name, _ratio(before, table, name), _ratio(after, table, name)) for name in names)
            pairs += [(after, table, name, first, second) for name, first, second in both if first and second]
    z = z_for(1 - LEVEL / max(len(pairs), 1))
    for attribute, table, name, (was, old_variance), (now, new_variance) in pairs:
        # A group that was ahead of this reference, and is less so now, has lost nothing.
        moved = min(now, 1) - min(was, 1)
        is_real = abs(moved) >= _LEAST_CHANGE and abs(math.log(now / was)) > z * math.sqrt(old_variance + new_variance)
        if is_real or (attribute.is_column and (asked(new)["favourable"] or table.is_under(min(was, now)))):
            reading = reading_of(int(math.copysign(is_real, moved)), 1)
            yield RawChange(
                "groups", "ratio", round(was, 6), round(now, 6), reading, name, attribute.attribute, "selection"
            )


def _attributes(old: Result, new: Result) -> list[tuple[Attribute, Attribute]]:
    """Those in both, overall and within each segment."""
    earlier, later = (
        {each.attribute: each for each in result.fairness if not each.part}
        | {
            f"{each.attribute} in {segment.name}": each.model_copy(update={"columns": []})
            for segment in (result.segments.segments if result.segments else [])
            for each in segment.fairness
        }
        for result in (old, new)
    )
    return [
        (earlier[name], each.model_copy(update={"attribute": name})) for name, each in later.items() if name in earlier
    ]


def _ratio(attribute: Attribute, table: FourFifths, name: str) -> tuple[float, float] | None:
    """With the variance of its logarithm. Half a row stands in for none."""
    rates = {g.name: g.outcome_rate if table.basis == "outcomes" else g.selection for g in attribute.groups}
    shares, variance = [], 0.0
    for rate in map(rates.get, (name, table.reference_group)):
        if rate is None:
            return None
        rows = rows_behind(rate)
        shares.append(max(rate.value if table.favourable == "positive" else 1 - rate.value, 0.5 / (rows + 1)))
        variance += (1 - shares[-1] + 0.5 / rows) / (shares[-1] * rows)
    return shares[0] / shares[1], variance
