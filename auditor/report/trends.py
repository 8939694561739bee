"""A small line chart for each figure of the periods. They hold no text, and are written by hand for speed."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from auditor import words
from auditor.report import basis, harms, phrases, selection
from auditor.report.markup import COLOURS, drawing
from auditor.results import Result
from auditor.results.basics import Estimate
from auditor.results.stability import HIGH_PSI, Period

_WIDTH, _HEIGHT, _MARGIN = 120, 44, 3


class Measure(NamedTuple):
    title: str
    of: Callable[[Period], Estimate | float | None]
    spell: Callable[[float], str]
    spans: tuple[float, ...]  # what the axis always takes in, so that noise does not fill it
    guide: float | None = None


class Trend(NamedTuple):
    title: str
    picture: Markup
    low: str
    high: str


def favoured(result: Result, period: Period) -> Estimate | None:
    """The share on the side that the report speaks of."""
    rate = period.selection
    if rate and result.timeline and result.timeline.favourable == "negative":
        return harms.opposite(rate)
    return rate


def trends(result: Result) -> list[Trend]:
    assert result.timeline
    two = "{:.2f}".format
    measures = [
        Measure(f"{basis.unit(result).capitalize()}s", lambda p: p.rows, words.count, (0,)),
        Measure("Outcome rate", lambda p: p.outcome_rate, phrases.percent, (0,)),
        Measure(selection.overall(result)[2].capitalize(), lambda p: favoured(result, p), phrases.percent, (0,)),
        Measure("ROC AUC", lambda p: p.roc_auc, two, (0.5, 1)),
        Measure("Observed over expected", lambda p: p.observed_over_expected, two, (0.5, 1.5), 1),
        Measure("PSI", lambda p: p.score_psi, two, (0, 0.3), None if result.timeline.is_retrained else HIGH_PSI),
        Measure("Worst gap, in points", lambda p: p.worst_gap, phrases.in_points, (0, 0.2)),
        Measure("Lowest ratio", lambda p: p.lowest_ratio, two, (0.5, 1)),
    ]
    return [trend for measure in measures if (trend := _trend(measure, result.periods))]


def _trend(measure: Measure, periods: list[Period]) -> Trend | None:
    figures = {
        at: found if isinstance(found, Estimate) else Estimate(value=found, low=found, high=found)
        for at, period in enumerate(periods)
        if (found := measure.of(period)) is not None
    }
    if not figures:
        return None
    ends = [*measure.spans, *(end for each in figures.values() for end in (each.low, min(each.high, 2 * each.value)))]
    low, high = min(ends), max(ends)

    def x(at: int) -> str:
        return f"{_MARGIN + (_WIDTH - 2 * _MARGIN) * at / (len(periods) - 1):.1f}"

    def y(value: float) -> str:
        return f"{_HEIGHT - _MARGIN - (_HEIGHT - 2 * _MARGIN) * (min(value, high) - low) / (high - low or 1):.1f}"

    line = "".join(f"{'L' if at - 1 in figures else 'M'}{x(at)} {y(each.value)}" for at, each in figures.items())
    paths = [
        (f"M0 {y(low)}H{_WIDTH}M0 {y(high)}H{_WIDTH}", "faint", 'stroke-width=".6"'),
        (
            f"M0 {y(measure.guide)}H{_WIDTH}" if measure.guide else "",
            "muted",
            'stroke-width=".6" stroke-dasharray="3 2"',
        ),
        ("".join(f"M{x(at)} {y(each.low)}V{y(each.high)}" for at, each in figures.items()), "soft", ""),
        (line, "accent", 'stroke-width="1.1"'),
    ]
    shapes = "".join(f'<path d="{d}" fill="none" stroke="{COLOURS[ink]}" {pen}/>' for d, ink, pen in paths if d)
    dot = f'r="{1.5 if len(periods) <= 24 else 0.7}" fill="{COLOURS["accent"]}"'
    shapes += "".join(f'<circle cx="{x(at)}" cy="{y(each.value)}" {dot}/>' for at, each in figures.items())
    first, last = (f"{measure.spell(figures[at].value)} in {periods[at].name}" for at in (min(figures), max(figures)))
    picture = drawing("trend", f"From {first} to {last}", _WIDTH, _HEIGHT, shapes)
    return Trend(measure.title, picture, measure.spell(low), measure.spell(high))
