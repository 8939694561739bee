"""How a gap is told: who is worse off, by how many, and on which side."""

from auditor.report.phrases import gap, percent
from auditor.results.basics import METRIC_NAMES, Estimate, Metric
from auditor.results.groups import Attribute, Gap, Harm
from auditor.words import count, counted, listing, quoted

DENOMINATORS: dict[Metric, str] = {
    "recall": "positives",
    "fpr": "negatives",
    "precision": "flagged rows",
    "selection": "rows",
}


def others(harmed: Harm) -> str:
    return "everyone else" if harmed.against is None else quoted(harmed.against)


def harm(attribute: Attribute, found: Gap) -> str:
    assert found.harm
    is_higher, rows = found.harm.rate > found.harm.other_rate, max(found.harm.rows, 1)
    errors = {"recall": ("miss", "misses"), "fpr": ("false alarm", None), "precision": ("wrong flag", None)}
    more = is_higher == (found.metric in ("fpr", "selection"))
    given = "approval" if is_of_approvals(attribute, found.metric) else "flag"
    amount, _, what = counted(rows, *errors.get(found.metric, (given, None))).partition(" ")
    return f"about {amount} {'extra' if more else 'fewer'} {what}"


def pair_gap(attribute: Attribute, found: Gap) -> str:
    """The pair that the verdict rests on, after a sentence on the harm."""
    assert found.harm
    size = gap(found.value, found.low, found.high, found.tolerance)
    if found.harm.against in (found.lower_group, found.higher_group):
        return f"That is {size}."
    name, rate = next(
        pair
        for pair in zip((found.lower_group, found.higher_group), attribute.pair_of(found), strict=True)
        if pair[0] != found.harm.group
    )
    return f"Against {quoted(str(name))}, at {percent(rate)}, there is {size}."


def still_needed(found: Gap, most: int) -> str:
    needs = [f"{count(rows)} for {quoted(name)}" for name, rows in found.still_needed.items() if rows]
    return (
        f"More {DENOMINATORS[found.metric]} needed, if the groups are in truth alike: about {listing(needs, most)}."
        * bool(needs)
    )


def is_of_approvals(attribute: Attribute, metric: Metric) -> bool:
    """Selection, where a flag is known to be unwelcome."""
    return metric == "selection" and [table.favourable for table in attribute.allocations] == ["negative"]


def rate_name(attribute: Attribute, metric: Metric) -> str:
    return "approval rate" if is_of_approvals(attribute, metric) else METRIC_NAMES[metric]


def opposite(rate: Estimate) -> Estimate:
    return Estimate(value=1 - rate.value, low=1 - rate.high, high=1 - rate.low)


def as_told(attribute: Attribute, found: Gap) -> tuple[Attribute, Gap]:
    """With approvals in place of flags, where `rate_name` says so."""
    if not is_of_approvals(attribute, found.metric):
        return attribute, found
    groups = [g.model_copy(update={"selection": g.selection and opposite(g.selection)}) for g in attribute.groups]
    harmed = found.harm and found.harm.model_copy(
        update={"rate": 1 - found.harm.rate, "other_rate": 1 - found.harm.other_rate}
    )
    turned = {"lower_group": found.higher_group, "higher_group": found.lower_group, "harm": harmed}
    return attribute.model_copy(update={"groups": groups}), found.model_copy(update=turned)
