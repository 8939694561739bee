"""Findings about who gets the favourable side, overall and within segments."""

from auditor import words
from auditor.report import harms, phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.results.basics import METRIC_NAMES, Estimate
from auditor.results.facts.model import GapWithin, JudgedGap, LowRatio, Withheld
from auditor.results.groups import FourFifths
from auditor.results.segments import Across, Mix, Segment

FAMILY = Family()
FIND_THE_CAUSE = "Find out what causes the difference; then fix it or record why it is justified."
_NAME_THE_SIDE = "It was not judged. For a verdict, add --favourable positive or negative."


def _interval(ratio: Estimate) -> str:
    return f"(95% interval {ratio.low:.2f} to {ratio.high:.2f})"


def _favoured(table: FourFifths, side_is_named: bool) -> str:
    return phrases.favoured(table, side_is_named).replace("not flagged", "left unflagged")


def _how_often(facts: LowRatio) -> str:
    table, impact = facts.table, facts.impact
    assert impact.ratio
    return (
        f"{words.quoted(impact.group)} is {_favoured(table, facts.side_is_named)} "
        f"{phrases.impact_ratio(impact.ratio.value, table.least_ratio)} times as often as "
        f"{words.quoted(table.reference_group)}"
    )


def _rates(facts: LowRatio) -> str:
    table, impact = facts.table, facts.impact
    assert impact.ratio
    own, other = (phrases.percent(each.rate.value) for each in (impact, table.impact(table.reference_group)))
    said = (
        f"That is {own} against {other}, or about {words.count(impact.shortfall)} fewer. The ratio "
        f"{_interval(impact.ratio)} is under {phrases.limit_of(table)}, and the difference is more than chance."
    )
    others = [each.group for each in table.below if each.group != impact.group]
    return f"{said} The same holds for {words.names(others, 4)}." if others else said


@FAMILY.finding("four-fifths")
def low_ratio(facts: LowRatio) -> Text:
    table, impact, column = facts.table, facts.impact, words.short(facts.attribute.attribute)
    assert impact.ratio
    if impact.below:
        action = FIND_THE_CAUSE if facts.side_is_named else f"That is under {phrases.limit_of(table)}. {_NAME_THE_SIDE}"
        return titled(f"{_how_often(facts)} ({column}).", _rates(facts), action)
    return titled(
        f"Too little data to judge the ratios by {column}.",
        f"{_how_often(facts)} {_interval(impact.ratio)}, so neither equal rates nor a ratio under "
        f"{phrases.limit_of(table)} is ruled out. {phrases.more_rows(facts.growth)}",
        f"Add rows, such as a longer period, or accept that a ratio of {impact.ratio.low:.2f} is not ruled out.",
    )


@FAMILY.finding("gap-within")
def gap_within(facts: GapWithin) -> Text:
    by, column, across = words.short(facts.column), words.short(facts.attribute), facts.across
    said = [f"Within each {by}, taken together, {_pooled(across)}."] if across else []
    if not facts.segments:
        assert across
        worse, better = across.group, across.reference_group
        if across.difference.value * (1 if across.metric == "fpr" else -1) < 0:
            worse, better = better, worse
        title = f"Within each {by}, {words.quoted(worse)} is worse off than {words.quoted(better)} ({column})."
    else:
        (name, first), *others = facts.segments.items()
        summary, evidence = _in_one(first)
        title = f"In {words.quoted(name)}, {summary} ({column})."
        also = f"There is such a gap in {words.names((name for name, _ in others), 4)} too." * bool(others)
        said = [evidence, also, *said]
    action = FIND_THE_CAUSE if facts.is_judged else _NAME_THE_SIDE
    overall = f"The overall figures {'show this less clearly' if facts.shows_overall else 'do not show this'}."
    return titled(title, " ".join(filter(None, [*said, overall])), action)


@FAMILY.finding("withheld-gap")
def withheld_gap(facts: Withheld) -> Text:
    summary, evidence = _in_one(facts)
    action = FIND_THE_CAUSE if facts.side_is_named else _NAME_THE_SIDE
    return titled(f"{summary[0].upper()}{summary[1:]} ({words.short(facts.attribute)}).", evidence, action)


@FAMILY.finding("segment-no-skill")
def segment_no_skill(facts: tuple[str, list[Segment]]) -> Text:
    column, segments = facts
    area = segments[0].roc_auc
    assert area
    return titled(
        f"The scores say nothing within {words.names((each.name for each in segments), 3)} ({words.short(column)}).",
        f"In {words.quoted(segments[0].name)}, ROC AUC is {area.value:.2f} {_interval(area)}, where chance is 0.5. "
        "Scores as varied as these do rank the other rows.",
        "Check what the model is fed there, and do not rely on it there until it is mended.",
    )


def _in_one(facts: JudgedGap | LowRatio | Withheld) -> tuple[str, str]:
    if isinstance(facts, Withheld):
        group, other = words.quoted(facts.group), words.quoted(facts.against) if facts.against else "everyone else"
        why = "That is more than chance. No table shows it, as a few people's figures would follow by subtraction."
        if facts.table:
            term = _favoured(facts.table, facts.side_is_named)
            return f"{group} is {term} about {facts.figure:.2f} times as often as {other}", why
        way = "higher" if facts.figure > 0 else "lower"
        by = f"about {phrases.points(abs(facts.figure))} {way}" if facts.figure else "not the same"
        return f"{METRIC_NAMES[facts.metric]} is {by} for {group} {'than' if facts.figure else 'as'} for {other}", why
    if isinstance(facts, LowRatio):
        return _how_often(facts), _rates(facts)
    attribute, gap = harms.as_told(facts.attribute, facts.gap)
    harm = gap.harm
    assert harm
    name, way = harms.rate_name(attribute, gap.metric), "higher" if harm.rate > harm.other_rate else "lower"
    return (
        f"{name} is {way} for {words.quoted(harm.group)} than for {harms.others(harm)}",
        f"It is {phrases.percent(harm.rate)} against {phrases.percent(harm.other_rate)}: "
        f"{harms.harm(attribute, gap)}. {harms.pair_gap(attribute, gap)}",
    )


def _pooled(across: Across) -> str:
    group, reference = words.quoted(across.group), words.quoted(across.reference_group)
    if across.ratio:
        return f"the ratio of {group} to {reference} is {across.ratio.value:.2f} {_interval(across.ratio)}"
    difference = across.difference
    return (
        f"{METRIC_NAMES[across.metric]} for {group} differs from that for {reference} by "
        f"{phrases.points(difference.value)} (95% interval {phrases.in_points(difference.low)} to "
        f"{phrases.in_points(difference.high)})"
    )


def why_overall(mix: Mix) -> str:
    within = mix.within
    worse = within.difference.low > 0 if within.metric == "fpr" else within.difference.high < 0
    mostly = "mostly " * worse
    said = f"The gap {mostly}vanishes within segments, where {_pooled(within)}. It {mostly}comes from who is in which"
    if mix.segment is None:
        return f"{said}."
    rate = "favourable rate" if within.favourable else METRIC_NAMES[within.metric]
    return (
        f"{said}: {words.quoted(mix.segment)}, where the {rate} is {phrases.percent(mix.segment_rate)}, holds "
        f"{phrases.percent(mix.group_share)} of the {harms.DENOMINATORS[within.metric]} of "
        f"{words.quoted(within.group)} and {phrases.percent(mix.reference_share)} of those of "
        f"{words.quoted(within.reference_group)}."
    )
