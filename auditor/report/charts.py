"""Vector charts in one style. They hold no text of the user's, which stays in the HTML around them."""

import io
import re
from collections.abc import Callable
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from auditor.report import phrases, rivals, sentences
from auditor.report.labels import Labels
from auditor.report.markup import COLOURS
from auditor.results import Result

ACCENT, INK, MUTED, RULE = (COLOURS[name] for name in ("accent", "ink", "muted", "rule"))
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "auditor",
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",  # always there to measure with; the page's typeface replaces it
    "font.size": 8.5,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.bottom": False,
    "ytick.left": False,
    "figure.frameon": False,
    "axes.facecolor": "none",
    "lines.linewidth": 1.6,
}
_DASHES = [(), (4, 2), (1, 1.5), (6, 2, 1, 2), (10, 3)]
_QUARTERS = [0, 0.25, 0.5, 0.75, 1]
_GUIDE: dict[str, Any] = {"color": MUTED, "linewidth": 0.8, "linestyle": (0, (3, 2))}


def draw_charts(result: Result) -> dict[str, Markup]:
    """By name; each drawing function returns its chart's alternative text."""
    assert result.ranking and result.operating_point
    wanted: dict[str, Callable[[Axes, Result], str]] = {"versus": _versus} if result.versus else {}
    if result.alternatives and result.alternatives.aim:
        wanted["alternatives"] = _alternatives
    if result.operating_point.auc_pr:
        wanted |= {"precision_recall": _precision_recall, "cost": _cost}
    if result.ranking.calibration and result.ranking.calibration.bin_scores:
        wanted["calibration"] = _calibration
    if result.ranking.performance and result.ranking.performance.curve_fpr:
        wanted["roc"] = _roc
    if result.ranking.decision_curve:
        wanted["decision_curve"] = _decision_curve
    if sum(strategy.status == "ok" for strategy in result.strategies) > 1:
        wanted["strategies"] = _strategies
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | _STYLE):
        return {name: _as_svg(name, draw, result) for name, draw in wanted.items()}


def warm_up() -> None:
    """Loads what the first chart would: the SVG backend and a font."""
    figure = Figure()
    figure.text(0, 0, "0")
    figure.savefig(io.StringIO(), format="svg")


def _as_svg(name: str, draw: Callable[[Axes, Result], str], result: Result) -> Markup:
    figure = Figure(figsize=(3.4, 2.3), dpi=72)
    description = draw(figure.add_axes((0.15, 0.17, 0.80, 0.79)), result)
    written = io.StringIO()
    figure.savefig(written, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = written.getvalue()
    view_box = re.findall(r'viewBox="[^"]*"', svg)[0]
    body = re.sub(
        r"<style.*?</style>|(?<=<g) id=\"[^\"]*\"", "", svg[svg.index(">", svg.index("<svg")) + 1 :], flags=re.DOTALL
    )
    body = re.sub(r'(id="|url\(#|href="#)', rf"\1{name}-", body).replace(
        "'DejaVu Sans'", "'Source Sans Pro', sans-serif"
    )
    # WeasyPrint reads attributes much faster than styles, and each group costs it time.
    body = re.sub(r'style="([^"]*)"', lambda style: re.sub(r"([\w-]+): ([^;]*);?", r'\1="\2"', style[1]), body)
    body, taken = re.subn(r'\s+(?=<)| transform="rotate\(-0 [^"]*"', "", body)
    while taken:
        body, taken = re.subn(r"<g>((?:(?!</?g\b).)*)</g>", r"\1", body, flags=re.DOTALL)
    return Markup(
        f'<svg class="chart" role="img" {view_box} stroke-linejoin="round"><title>{escape(description)}</title>{body}'
    )


def _percent_axes(axes: Axes, x_label: str, y_label: str, x_ticks: list[float], y_ticks: list[float]) -> None:
    for axis, ticks in ((axes.xaxis, x_ticks), (axes.yaxis, y_ticks)):
        axis.set_ticks(ticks, [f"{100 * tick:g}%" for tick in ticks])
    axes.set(xlabel=x_label, ylabel=y_label, xlim=(x_ticks[0], x_ticks[-1]), ylim=(y_ticks[0], y_ticks[-1]))
    axes.xaxis.set_label_coords(0.5, -0.13)
    axes.yaxis.set_label_coords(-0.135, 0.5)


def _dot(axes: Axes, x: Any, y: Any, filled: bool = True) -> None:
    axes.plot(
        x, y, "o", markersize=5, color=ACCENT, markerfacecolor=ACCENT if filled else "white", clip_on=False, zorder=4
    )


def _round_top(value: float) -> list[float]:
    top = next((top for top in (0.004, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8) if value <= top), 1)
    return [round(top * quarter, 6) for quarter in _QUARTERS]


def _precision_recall(axes: Axes, result: Result) -> str:
    ranking, point = result.ranking, result.operating_point
    assert ranking and point
    _percent_axes(axes, "Positives found (recall)", "Flags that are right (precision)", _QUARTERS, _QUARTERS)
    axes.plot(
        [0, *ranking.curve_recall],
        ranking.curve_precision[:1] + ranking.curve_precision,
        color=ACCENT,
        drawstyle="steps-pre" if len(ranking.curve_recall) < 30 else "default",
        clip_on=False,
    )
    axes.axhline(ranking.chance, **_GUIDE)
    labels = Labels(axes)
    if point.precision is not None:
        _dot(axes, point.recall, point.precision)
        labels.at_dot("Audited", point.recall, point.precision, INK)
    labels.along_level("Chance", ranking.chance, MUTED)
    return (
        f"Precision against recall. At the audited point recall is {phrases.percent(point.recall)} and precision "
        f"{phrases.percent(point.precision)}; chance is {phrases.percent(ranking.chance)}."
    )


def _roc(axes: Axes, result: Result) -> str:
    ranking, point = result.ranking, result.operating_point
    assert ranking and ranking.performance and point
    _percent_axes(axes, "False-positive rate", "Positives found (recall)", _QUARTERS, _QUARTERS)
    axes.plot([0, 1], [0, 1], **_GUIDE)
    axes.plot(ranking.performance.curve_fpr, ranking.performance.curve_recall, color=ACCENT, clip_on=False)
    _dot(axes, point.fpr, point.recall)
    Labels(axes).at_dot("Audited", point.fpr, point.recall, INK)
    axes.text(0.98, 0.04, "Dashed: chance", transform=axes.transAxes, color=MUTED, ha="right")
    return f"The ROC curve: recall against the false-positive rate. Its area is {ranking.roc_auc.value:.2f}."


def _versus(axes: Axes, result: Result) -> str:
    _percent_axes(axes, "False-positive rate", "Positives found (recall)", _QUARTERS, _QUARTERS)
    axes.plot([0, 1], [0, 1], color=RULE, linewidth=0.8)
    models = [result.versus[0].audited, *result.versus[: rivals.MOST_DRAWN]]
    named = []
    for at, (model, dashes) in enumerate(zip(models, _DASHES, strict=False)):
        named.append(f"{rivals.letter(at)}, area {model.roc_auc.value:.3f}")
        style = {"color": INK if at else ACCENT, "linewidth": 1.1 if at else 1.8, "linestyle": (0, dashes)}
        axes.plot(model.curve_fpr, model.curve_recall, clip_on=False, label=named[-1], **style)  # type: ignore[arg-type]
    axes.legend(loc="lower right", frameon=False, handlelength=2.6, labelspacing=0.3)  # close curves have no room
    return f"The ROC curves of the models: {'; '.join(named)}."


def _alternatives(axes: Axes, result: Result) -> str:
    search = result.alternatives
    assert search and search.aim
    audited, unit = 100 * abs(search.aim.gap), "Ratio, in points under 1" if search.aim.favourable else "Gap, in points"
    places = [(100 * abs(each.gap), 100 * each.cost_change.value) for each in search.candidates]
    gaps, costs = zip(*places, strict=True)
    top = max(
        2.5 * 100 * search.allowance, sorted(costs)[int(0.8 * len(costs))] * 1.2
    )  # a wrecked model would flatten it
    axes.set(xlabel=unit, ylabel="Change in cost, %", xlim=(0, 1.12 * max(audited, *gaps) or 1))
    axes.set_ylim(min(-0.15 * top, 1.15 * min(costs)), top)
    axes.xaxis.set_label_coords(0.5, -0.13)
    axes.yaxis.set_label_coords(-0.135, 0.5)
    axes.axhline(100 * search.allowance, **_GUIDE)
    shown = {at + 1: place for at, place in enumerate(places) if place[1] <= top}
    marked = [each.name for each in search.candidates].index(search.effects_of or "") + 1
    for number, place in sorted(shown.items(), key=lambda item: item[0] == marked):
        _dot(axes, *place, filled=number == marked)
    axes.plot(audited, 0, "s", markersize=6, color=INK, clip_on=False, zorder=5)
    labels = Labels(axes)
    labels.at_dot("Audited", audited, 0, INK)
    labels.along_level("Allowance", 100 * search.allowance, MUTED, from_right=True)
    for number, (gap, cost) in shown.items():  # only those that nothing beats in both
        if number == marked or (gap < 0.9 * audited and not any(g < gap and c < cost for g, c in places)):
            labels.at_dot(str(number), gap, cost, INK)
    if len(shown) < len(places):
        axes.text(
            0.98,
            0.98,
            f"{len(places) - len(shown)} dearer, off the chart",
            transform=axes.transAxes,
            color=MUTED,
            ha="right",
            va="top",
        )
    return f"Change in cost against the gap, for {len(places)} candidates and the audited model. The tables give each."


def _decision_curve(axes: Axes, result: Result) -> str:
    assert result.ranking
    curve = result.ranking.decision_curve
    thresholds, ticks = [each.threshold for each in curve], _round_top(1.15 * result.ranking.chance)
    _percent_axes(axes, "Threshold probability", "Net benefit", _round_top(thresholds[-1]), ticks)
    axes.set_ylim(-ticks[1] / 2, ticks[-1])
    axes.set_yticks(ticks, [f"{100 * tick:g}" for tick in ticks])
    lows, highs = [each.low for each in curve], [each.high for each in curve]
    axes.fill_between(thresholds, lows, highs, color=RULE, linewidth=0)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.plot(thresholds, [each.everybody for each in curve], **_GUIDE)
    axes.plot(thresholds, [each.net_benefit for each in curve], color=ACCENT)
    key = "Dashed: flag everybody\nZero: flag nobody"
    axes.text(0.98, 0.98, key, transform=axes.transAxes, color=MUTED, ha="right", va="top")
    return f"Net benefit against the threshold. {sentences.net_benefit(result)}."


def _calibration(axes: Axes, result: Result) -> str:
    assert result.ranking and result.ranking.calibration
    calibration = result.ranking.calibration
    scores, rates = calibration.bin_scores, calibration.bin_rates
    ticks = _round_top(max(*scores, *(rate.high for rate in rates)))
    _percent_axes(axes, "Mean score", "Outcome rate", ticks, ticks)
    axes.plot(ticks[::4], ticks[::4], **_GUIDE)
    axes.vlines(scores, [rate.low for rate in rates], [rate.high for rate in rates], color=ACCENT, linewidth=1)
    _dot(axes, scores, [rate.value for rate in rates])
    axes.text(0.04, 0.94, "Dashed: a perfect match", transform=axes.transAxes, color=MUTED)
    return (
        f"Outcome rate against mean score in {len(scores)} bands. Scores average "
        f"{phrases.percent(calibration.mean_score)} and outcomes {phrases.percent(calibration.outcome_rate)}."
    )


def _cost(axes: Axes, result: Result) -> str:
    economics, point = result.economics, result.operating_point
    assert economics and point
    unit = economics.cost_without_model
    nobody, everybody = economics.cost_flag_nobody / unit, economics.cost_flag_everybody / unit
    top = next((top for top in (1.2, 1.6, 2, 3, 4) if max(nobody, everybody, point.cost / unit) * 1.12 <= top), 4)
    step = 0.4 if top < 2 else 0.5 if top == 2 else 1
    _percent_axes(
        axes,
        "Rows flagged",
        "Cost, against no model",
        _QUARTERS,
        [round(step * at, 1) for at in range(round(top / step) + 1)],
    )
    axes.plot(economics.curve_flagged, [cost / unit for cost in economics.curve_cost], color=ACCENT)
    cheapest = economics.alternatives[0]
    marks = {"Lowest cost": cheapest} | ({} if cheapest.threshold == point.threshold else {"Audited": point})
    dots = {name: (mark.selection, mark.cost / unit) for name, mark in marks.items() if mark.cost / unit <= top}
    levels = {"Flag nobody": nobody, "Flag everybody": everybody}
    for name, place in dots.items():
        _dot(axes, *place, filled=name == list(marks)[-1])
    for level in levels.values():
        axes.axhline(level, **_GUIDE)
    labels = Labels(axes)
    if len(dots) > 1:  # they can be too close for a label to tell which is its own
        labels.along_level("Filled: audited. Open: lowest cost", 0, INK)
    else:
        for name, place in dots.items():
            labels.at_dot(name, *place, INK)
    for name, level in levels.items():
        text = name if level <= top else f"{name}: {level:,.0%}, off the chart"
        labels.along_level(text, min(level, top), MUTED, from_right=name == "Flag everybody")
    return (
        "Cost against the share of rows flagged. The threshold chosen as cheapest flags "
        f"{phrases.percent(cheapest.selection)}."
    )


def _strategies(axes: Axes, result: Result) -> str:
    assert result.economics
    unit = result.economics.cost_without_model
    rows = [
        (s.name, s.at_half.cost / unit, s.expected_cost.value / unit)
        for s in result.strategies
        if s.at_half and s.expected_cost
    ]
    names, at_half, tuned = zip(*rows, strict=True)
    right = next(
        (right for right in (0.4, 0.8, 1.2, 2, 4, 8) if max(*at_half, *tuned) <= right),
        4 * (max(*at_half, *tuned) // 4 + 1),
    )
    ticks, places = [round(right * quarter, 2) for quarter in _QUARTERS], range(len(rows))
    axes.set_position((0.27, 0.17, 0.68, 0.74))
    axes.set(xlabel="Cost, against no model", xlim=(0, right), ylim=(len(rows) - 0.4, -0.6))
    axes.set_xticks(ticks, [f"{tick:.0%}" for tick in ticks])
    axes.set_yticks(places, names, color=INK)
    axes.xaxis.set_label_coords(0.5, -0.14)
    axes.hlines(places, at_half, tuned, color=RULE, linewidth=1.6)
    _dot(axes, at_half, places, filled=False)
    _dot(axes, tuned, places)
    for x, text, filled in ((0.03, "Tuned threshold", True), (0.55, "Threshold 0.5", False)):
        _dot(axes, x * right, -0.6 - 0.06 * len(rows), filled)
        axes.text((x + 0.035) * right, -0.6 - 0.06 * len(rows), text, va="center", color=MUTED)
    return (
        f"Each strategy's cost. Tuned, they range from {min(tuned):.0%} to {max(tuned):.0%} of the cost of no model; "
        f"at 0.5, from {min(at_half):.0%} to {max(at_half):.0%}."
    )
