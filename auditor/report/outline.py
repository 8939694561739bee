"""The report as one document: its sections, and which of their parts go behind the sign-off."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from markupsafe import Markup

from auditor.report import lead
from auditor.results import Result
from auditor.results.basics import Finding

# Each has a template of the same name.
_SECTIONS = {
    "data": "Data",
    "ranking": "Baselines and ranking",
    "cost": "Cost and threshold",
    "strategies": "Strategies",
    "groups": "Groups",
    "alternatives": "Alternatives",
    "segments": "Segments",
    "subgroups": "Subgroups",
    "versus": "Other models",
    "stability": "Stability",
}
# Rough heights in points, as laying a page out takes too long to try.
_HEIGHTS = {"<tr": 16, "<h[2-4]": 30, "<(?:p|li|table)\\b": 12, "<figure": 22}
_LETTER_HEIGHT, _CHART_HEIGHT, _SECTION_HEIGHT = 0.1, 205, 70


class Rank(IntEnum):
    """How much a part belongs in the body."""

    OPEN = 0  # a finding that the signer answers for
    EVIDENCE = 1  # for such a finding
    MAIN = 2
    USEFUL = 3
    DETAIL = 4  # never in the body


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    rank: Rank
    heading: str  # shared with the parts beside it
    html: Markup

    @cached_property
    def height(self) -> float:
        return _CHART_HEIGHT if 'class="chart"' in self.html else _height(self.html)


@dataclass
class Section:
    anchor: str
    title: str
    opening: Markup = field(default_factory=Markup)
    parts: list[Part] = field(default_factory=list)
    deferred: list[Part] = field(default_factory=list)  # to the appendix
    left_out: list[Part] = field(default_factory=list)

    def add(self, name: str, rank: Rank, heading: str = "", *, caller: Callable[[], Markup]) -> str:
        """For a template's `{% call part(name, rank) %}`."""
        if (html := caller()).strip():
            self.parts.append(Part(name, rank, heading, html))
        return ""


def fit(sections: list[Section], room: float, room_behind: float) -> None:
    """Keeps the parts that matter most within `room`, in points. Sections take turns, so none crowds out the rest.

    The appendix takes the others, but no more tables of detail than `room_behind` holds.
    """
    room -= sum(_SECTION_HEIGHT + _height(section.opening) for section in sections)
    turns = {
        part: (part.rank, sum(earlier.rank == part.rank for earlier in section.parts[:at]))
        for section in sections
        for at, part in enumerate(section.parts)
    }
    body, appendix = set(), set()
    for part in sorted(turns, key=turns.__getitem__):
        if part.rank < Rank.DETAIL and part.height <= room:
            body.add(part)
            room -= part.height
        elif part.rank < Rank.DETAIL or part.height <= room_behind or ' id="finding-' in part.html:
            appendix.add(part)
            room_behind -= part.height
    for section in sections:
        section.deferred = [part for part in section.parts if part in appendix]
        section.left_out = [part for part in section.parts if part not in body | appendix]
        section.parts = [part for part in section.parts if part in body]


def _height(html: str) -> float:
    prose = re.sub(r"<table.*?</table>|<svg.*?</svg>|<[^>]*>", "", html, flags=re.DOTALL)
    return _LETTER_HEIGHT * len(prose) + sum(each * len(re.findall(tag, html)) for tag, each in _HEIGHTS.items())


def titles(result: Result) -> dict[str, str]:
    """Of the sections that apply, by anchor."""
    modelled = result.operating_point is not None
    present = {
        "data": True,
        "ranking": modelled,
        "cost": modelled,
        "strategies": result.recommendation,
        "groups": (modelled or result.selection or lead.has_impacts(result)) and result.fairness,
        "alternatives": result.alternatives,
        "segments": result.segments,
        "subgroups": result.subgroups,
        "versus": result.versus,
        "stability": result.training_data or result.timeline,
    }
    return {anchor: title for anchor, title in _SECTIONS.items() if present[anchor]}


def findings_in(result: Result, anchor: str) -> list[Finding]:
    """What was raised for a section that is absent stands with the data."""
    present = titles(result)

    def home(finding: Finding) -> str:
        is_raised = finding.status not in ("pass", "skipped")
        return "data" if is_raised and finding.section not in present else finding.section

    return [finding for finding in result.findings if home(finding) == anchor]
