"""Sentences about the gaps between groups."""

from collections.abc import Iterable

from auditor import words
from auditor.report import harms, lead, phrases
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Metric
from auditor.results.groups import Attribute, Gap

GAP_VERDICTS = {
    "pass": "within tolerance",
    "too_little_data": "too little data",
    "gap_detected": "gap detected",
    "fail": "beyond tolerance",
}


RATE_MEANINGS: dict[Metric, str] = {
    "recall": "share of positives found",
    "fpr": "share of negatives wrongly flagged",
    "precision": "share of flags that are right",
    "selection": "share of rows flagged",
}


def metrics(names: Iterable[Metric]) -> str:
    return words.listing(METRIC_NAMES[name] for name in names)


def groups(result: Result) -> str:
    columns = words.listing(words.short(attribute.attribute) for attribute in result.named_columns)
    if not (leading := lead.gap(result)):
        if result.named_columns:
            return f"Groups of {columns} were counted; there is no model to compare them on."
        so = "protected ones were only screened" if result.fairness else "groups were not compared"
        return f"No group column was named, so {so}."
    attribute, gap = leading
    if gap.verdict == "pass":
        judged = metrics(gap.metric for gap in attribute.gaps if gap.verdict)
        return f"By {columns}, the gaps in {judged} between the groups assessed are within the tolerance."
    return detected_gap(attribute, gap) if gap.is_detected else unsettled_gap(attribute, gap)


def unsettled_gap(attribute: Attribute, gap: Gap) -> str:
    column = words.short(attribute.attribute)
    if gap.obstacle:
        return f"Gaps by {column} cannot be judged. {gap.obstacle}"
    return (
        f"There is too little data to judge {harms.rate_name(attribute, gap.metric)} by {column}: "
        f"a gap of up to {phrases.points(gap.largest_not_ruled_out, gap.tolerance)} is not ruled out."
    )


def detected_gap(attribute: Attribute, gap: Gap) -> str:
    attribute, gap = harms.as_told(attribute, gap)
    verb, of = {
        "recall": ("finds", "positives"),
        "fpr": ("wrongly flags", "negatives"),
        "precision": ("is right in", "its flags"),
        "selection": ("approves" if harms.is_of_approvals(attribute, "selection") else "flags", "rows"),
    }[gap.metric]
    opening = f"By {words.short(attribute.attribute)}, the model {verb}"
    if harm := gap.harm:
        return (
            f"{opening} {phrases.percent(harm.rate)} of {of} for {words.quoted(harm.group)} and "
            f"{phrases.percent(harm.other_rate)} for {harms.others(harm)}{ratio_behind(gap)}: "
            f"{harms.harm(attribute, gap)}."
        )
    lower, higher = attribute.pair_of(gap)
    return (
        f"{opening} {phrases.percent(lower)} of {of} for {words.quoted(str(gap.lower_group))} and "
        f"{phrases.percent(higher)} for {words.quoted(str(gap.higher_group))}: "
        f"{phrases.gap(gap.value, gap.low, gap.high, gap.tolerance)}{ratio_behind(gap)}."
    )


def gap_rules(result: Result) -> str:
    point, costs = result.operating_point, result.costs
    said = (
        "A verdict rests on intervals for every pair of groups, widened for the number of comparisons, so that a model "
        "that treats groups alike is wrongly marked in at most one audit in twenty."
    )
    if result.subject == "reference_model":
        return f"{said} Gaps in a reference model call for review, never a fail: it is not your model."
    if point and costs and point.rule == "lowest_cost" and costs.assumed:
        return f"{said} The threshold rests on assumed costs, so a gap calls for review, not a fail."
    return said


def what_if_gaps(result: Result, attribute: Attribute) -> str:
    if result.written_as == 1:
        return "Gaps are the widest, in points, between groups with 20 such rows or more."
    pairs = [
        f"{METRIC_NAMES[gap.metric]} for {words.quoted(gap.higher_group)} less {words.quoted(gap.lower_group)}"
        for gap in attribute.gaps
        if gap.metric in ("recall", "fpr") and gap.higher_group and gap.lower_group
    ]
    return f"Gaps are in points, for the pairs behind the verdict: {'; '.join(pairs)}. Others may move otherwise."


def within(attribute: Attribute) -> str:
    if attribute.unskilled:
        return f"Within {words.names(attribute.unskilled, 3)}, the scores show no skill"
    if attribute.miscalibrated:
        return f"The same score means a different risk by {words.short(attribute.attribute)}"
    return "Skill and calibration within each group"


def ratio_behind(gap: Gap) -> str:
    """Where a ratio decided the verdict, the gap in points alone would not explain it."""
    if not gap.ratio:
        return ""
    if gap.metric == "fpr":
        return ", and clearly over twice the rate"
    return f", and a ratio of {1 / gap.ratio.value:.2f}"
