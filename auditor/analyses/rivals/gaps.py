"""Each judged gap and impact ratio, under both models."""

from collections.abc import Iterator
from typing import NamedTuple

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.paired import Linear, largest_of, rate
from auditor.metrics.spreads import comparable_rates
from auditor.population.groups import is_unknown
from auditor.results.basics import Estimate, Metric
from auditor.results.groups import Side
from auditor.results.rivals import GapUnderBoth


class Judged(NamedTuple):
    attribute: str
    metric: Metric
    favourable: Side | None  # set for an impact ratio, whose gap is 1 less that ratio
    limit: float


def gaps_under_both(counts: Counts, ours: Array, theirs: Array, judged: list[Judged]) -> Iterator[GapUnderBoth]:
    groupings = {grouping.attribute: grouping for grouping in counts.outcome_groups}
    for each in judged:
        grouping = groupings[each.attribute]
        flags = [1 - flagged if each.favourable == "negative" else flagged for flagged in (ours, theirs)]
        pairs = []
        for flagged in flags:
            rates = comparable_rates(counts, grouping, each.metric, flagged)
            rates = {
                at: value for at, value in rates.items() if not (each.favourable and is_unknown(grouping.names[at]))
            }
            if len(rates) > 1 and max(rates.values()):
                pairs.append([grouping.codes == end(rates, key=rates.__getitem__) for end in (max, min)])
        if len(pairs) == 2:
            yield _compared(counts, each, flags, pairs)


def _compared(counts: Counts, judged: Judged, flags: list[Array], pairs: list[list[Array]]) -> GapUnderBoth:
    def gap(model: int, pair: list[Array]) -> Linear:
        higher, lower = (rate(counts, judged.metric, flags[model], members) for members in pair)
        return higher.less(lower).over(higher) if judged.favourable and higher.value else higher.less(lower)

    own = [gap(model, pairs[model]) for model in (0, 1)]
    wider = int(own[1].value > own[0].value)
    # The narrower gap may lie in the same pair, in that pair turned round, or in another.
    narrower = [gap(1 - wider, pair) for pair in (pairs[wider], pairs[wider][::-1], pairs[1 - wider])]
    change = largest_of(counts, [each.less(own[wider]) for each in narrower])
    return GapUnderBoth(
        **judged._asdict(),
        audited=own[0].value,
        rival=own[1].value,
        difference=change if wider else Estimate(value=-change.value, low=-change.high, high=-change.low),
    )
