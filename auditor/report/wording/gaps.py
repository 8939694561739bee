"""Each gap's verdict, in words."""

import shlex

from auditor import words
from auditor.report import harms, phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.report.wording.ratios import FIND_THE_CAUSE, low_ratio
from auditor.report.wording.reasons import OBSTACLES
from auditor.results.codes import GAP_CODES
from auditor.results.facts import Skipped
from auditor.results.facts.model import JudgedGap, LowRatio
from auditor.results.facts.reasons import Obstacle
from auditor.results.groups import Attribute, Gap

FAMILY = Family()


@FAMILY.finding(*GAP_CODES.values())
def judged_gap(facts: JudgedGap | Skipped) -> Text:
    if facts == Skipped("outcomes"):
        return titled(
            "Error rates were not compared.",
            "No row has an outcome, so the audit cannot tell whether the decisions are right for any group.",
            "When the outcomes are known, run again with --target.",
        )
    if isinstance(facts, Skipped):
        return Text(
            "No groups were named.",
            "No group column was named, so no gap between groups was ruled out.",
            "Name one with --group.",
        )
    attribute, gap, elsewhere = facts
    say = _detected if gap.is_detected else _passed if gap.verdict == "pass" else _unsettled
    text = say(*harms.as_told(attribute, gap))
    for other in elsewhere[:3]:
        name = harms.rate_name(other.attribute, other.gap.metric).capitalize()
        rate = f"{name} by {words.short(other.attribute.attribute)}"
        also = f"{rate} differs too: {_pair(*harms.as_told(other.attribute, other.gap))}."
        text = text._replace(message=f"{text.message} {also}")
    if gap.not_assessed:
        return text._replace(message=f"{text.message} Too small to assess: {words.names(gap.not_assessed)}.")
    return text


@FAMILY.finding("unnamed-group")
def unnamed_group(facts: JudgedGap | LowRatio) -> Text:
    text, column = judged_gap(facts) if isinstance(facts, JudgedGap) else low_ratio(facts), facts.attribute.columns[0]
    option = f"--group {shlex.quote(words.short(column))}"
    action = f"Nobody named {words.quoted(column)} as a group. Add {option} to judge it in full."
    return text._replace(action=action)


def _pair(attribute: Attribute, gap: Gap) -> str:
    lower, higher = attribute.pair_of(gap)
    return (
        f"{phrases.percent(lower)} for {words.quoted(str(gap.lower_group))} and "
        f"{phrases.percent(higher)} for {words.quoted(str(gap.higher_group))}"
    )


def _detected(attribute: Attribute, gap: Gap) -> Text:
    metric, column = harms.rate_name(attribute, gap.metric).capitalize(), words.short(attribute.attribute)
    harm = gap.harm
    assert harm
    way = "higher" if harm.rate > harm.other_rate else "lower"
    title = f"{metric} is {way} for {words.quoted(harm.group)} than for {harms.others(harm)}"
    tolerance = f"the tolerance of {phrases.points(gap.tolerance)}"
    if gap.ratio:
        side = phrases.SIDES[gap.ratio_side or "positive"]
        certainty = "clearly under" if gap.verdict == "fail" else "under"
        judgement = f"For being {side}, the ratio of the two is {1 / gap.ratio.value:.2f}, {certainty} the limit."
    elif gap.verdict == "fail":
        judgement = f"The whole interval is beyond {tolerance}."
    else:
        judgement = f"The gap is more than chance, and its estimate is beyond {tolerance}."
    price = " and at what closing the gap would cost" if attribute.what_ifs else ""
    action = f"Look at the likely causes{price}; then fix it or record why it is acceptable."
    if not any(group.outcome_rate for group in attribute.groups):  # the audit then has no causes to offer
        action = FIND_THE_CAUSE
    if len(attribute.columns) > 1:
        action = "The single columns do not explain it. Find out why this combination is treated differently."
    rates = (
        f"{phrases.percent(harm.rate)} for {words.quoted(harm.group)} and {phrases.percent(harm.other_rate)} for "
        f"{harms.others(harm)}"
    )
    size = f"{harms.harm(attribute, gap)}. {harms.pair_gap(attribute, gap)}"
    message = f"{metric} by {column} is {rates}: {size} {judgement}"
    return Text(f"{title} ({column}).", message, action)


def _passed(attribute: Attribute, gap: Gap) -> Text:
    metric, column = harms.rate_name(attribute, gap.metric).capitalize(), words.short(attribute.attribute)
    return Text(
        f"{metric} by {column} is within the tolerance.",
        f"{metric} by {column} is within the tolerance of {phrases.points(gap.tolerance)}: the widest gap is "
        f"{phrases.points(gap.value)}, and one over {phrases.points(gap.largest_not_ruled_out, gap.tolerance)} is "
        "ruled out.",
    )


def _unsettled(attribute: Attribute, gap: Gap) -> Text:
    metric, column = harms.rate_name(attribute, gap.metric), words.short(attribute.attribute)
    if isinstance(gap.obstacle, Obstacle):
        return titled(f"{metric.capitalize()} by {column} cannot be judged.", *OBSTACLES[gap.obstacle])
    message = (
        f"There is too little data to tell whether {metric} by {column} is within the tolerance of "
        f"{phrases.points(gap.tolerance)}. "
        f"It is {_pair(attribute, gap)}, and a gap of up to "
        f"{phrases.points(gap.largest_not_ruled_out, gap.tolerance)} is not ruled out."
    )
    if gap.suspect:
        message += f" The rows of {words.names(gap.suspect, 3)} hint at a gap beyond the tolerance."
    if gap.within_tolerance:
        message += f" Shown to be within the tolerance of each other: {words.names(gap.within_tolerance)}."
    unit = harms.DENOMINATORS[gap.metric]
    if needed := harms.still_needed(gap, 4):
        message += f" {needed}"
    if close := [name for name, rows in gap.still_needed.items() if not rows]:
        message += f" For {words.names(close, 3)} the gap lies too near the tolerance to say how many would settle it."
    short_of = words.names(gap.still_needed, 3) or "the smaller groups"
    return Text(
        f"Too little data to judge {metric} by {column}.",
        message,
        f"Collect more {unit} for {short_of}, or accept that a gap of up to "
        f"{phrases.points(gap.largest_not_ruled_out, gap.tolerance)} is not ruled out.",
    )
