"""What the report says and shows of the segments."""

from typing import NamedTuple

from auditor import words
from auditor.report import lead, selection
from auditor.results import Result
from auditor.results.basics import Estimate, Metric
from auditor.results.groups import Attribute, FourFifths, Group, Impact
from auditor.results.segments import Across, Segment


class Line(NamedTuple):
    segment: str
    attribute: Attribute
    group: Group
    impact: Impact | None
    table: FourFifths | None
    is_behind: bool


def opening(result: Result) -> str:
    assert result.segments
    section, column = result.segments, words.short(result.segments.column)
    if found := [finding for finding in result.findings if finding.section == "segments"]:
        return found[0].title
    if section.mixes:
        attributes = words.listing(dict.fromkeys(words.short(mix.within.attribute) for mix in section.mixes))
        return f"A gap by {attributes} vanishes within each {column}: it comes from who is in which."
    many = len(section.segments)
    count = f"There {words.agree(many, 'is', 'are')} {words.counted(many, 'segment')} by {column}"
    if not section.across:
        return f"{count}."
    return f"{count}. None shows a gap that the whole does not, though a small segment could hide one."


def side_shown(result: Result, attribute: Attribute) -> FourFifths | None:
    """The overall ratios, if those are what to show within segments."""
    if not (lead.impact_table(result, attribute) or lead.speaks_of_selection(result)):
        return None
    return next((table for table in attribute.allocations if table.impacts), None)


def lines(result: Result, attribute: Attribute, of_selection: bool, most: int) -> list[Line]:
    """Whole segments, as many as fit: those with a gap, and then the largest."""
    assert result.segments
    side = side_shown(result, attribute) or next(iter(attribute.allocations), None)

    def of(segment: Segment) -> list[Line]:
        own = next((each for each in segment.fairness if each.attribute == attribute.attribute), None)
        if own is None:
            return []
        table = (
            next((t for t in own.allocations if side and t.favourable == side.favourable), None)
            if of_selection
            else None
        )
        impacts = {each.group: each for each in table.impacts} if table else {}
        behind = {each.group for each in table.below} if table else {gap.harm.group for gap in own.gaps if gap.harm}
        groups = [g for g in own.groups if (g.name in impacts if of_selection else g.outcome_rate)]
        kept = sorted(groups, key=lambda g: (g.name not in behind, not table or g.name != table.reference_group, -g.n))[
            :most
        ]
        return [
            Line(segment.name, own, group, impacts.get(group.name), table, group.name in behind)
            for group in groups
            if group in kept
        ]

    blocks = {segment.name: of(segment) for segment in result.segments.segments}
    chosen, room = set(), most
    for segment in sorted(
        result.segments.segments, key=lambda s: (not any(x.is_behind for x in blocks[s.name]), -s.rows)
    ):
        if (room := room - len(blocks[segment.name])) >= 0:
            chosen.add(segment.name)
    return [line for name, block in blocks.items() if name in chosen for line in block]


def behind(result: Result) -> Line | None:
    """Where page 1 leads with a ratio in one segment, the group that it is about."""
    shown = lead.exhibit(result)
    if not (shown.kind == "segments" and shown.attribute and shown.metric == "selection"):
        return None
    low = (each for each in lines(result, shown.attribute, True, 1_000) if each.is_behind)
    return min(low, key=lambda each: each.table.lowest_ratio if each.table else 1, default=None)


def share(result: Result, segment: Segment) -> Estimate | None:
    """Of the favourable side where one was named, and else of flags."""
    return segment.selection and selection.on_side(result, segment.selection)


def left_out(result: Result, shown: list[Line]) -> str:
    assert result.segments
    some, every = len({line.segment for line in shown}), len(result.segments.segments)
    return f"This shows {some} of {every:,} segments; the JSON has all that may be shown." * (some < every)


def across(result: Result, attribute: Attribute, most: int) -> list[Across]:
    assert result.segments
    side = side_shown(result, attribute)
    metrics: set[Metric] = {gap.metric for gap in attribute.gaps if gap.verdict} - {"selection"}
    found = [
        each
        for each in result.segments.across
        if each.attribute == attribute.attribute
        and (each.is_gap or each.metric in metrics or (side and each.favourable == side.favourable))
    ]
    kept = sorted(found, key=lambda each: each.p_value)[:most]
    return [each for each in found if each in kept]
