"""Filling the templates."""

import base64
import json
import math
import re
from collections.abc import Callable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import font_source_sans_pro
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from auditor import words
from auditor.report import (
    alternatives,
    basis,
    comparisons,
    group_gaps,
    layout,
    lead,
    markup,
    outline,
    page_one,
    phrases,
    posting,
    profile,
    rivals,
    screening,
    segments,
    selection,
    sentences,
    stability,
    subgroups,
    trends,
)
from auditor.report.explorer import explorer_states
from auditor.report.house_style import HouseStyle
from auditor.report.key_figures import key_figures
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, SMALLEST_SHOWN
from auditor.results.seal import HOUSE_STYLE

_FILTERS: tuple[Callable[..., str], ...] = (
    markup.code,
    phrases.amount,
    phrases.change,
    phrases.expectation,
    words.count,
    words.counted,
    words.exact,
    phrases.figure,
    phrases.gap_as_stated,
    phrases.gap_change,
    phrases.impact_ratio,
    phrases.in_points,
    words.listing,
    words.names,
    phrases.p_value,
    phrases.percent,
    phrases.points,
    phrases.psi,
    phrases.thousandths,
    words.quoted,
    phrases.ratio,
    phrases.rounded,
    phrases.rule,
    words.short,
)
_APPENDIX_HEIGHT = 6_000  # in points: about nine pages
_MARKDOWN = re.compile(r"([\\`*_\[\]<>|#~$&!@]|:(?=//|\S+:))")


def figures(result: Result) -> dict[str, Markup]:
    if (
        result.operating_point is None
        or not (result.operating_point.auc_pr or result.versus or result.alternatives)
        or result.selective_labels
    ):
        return {}
    from auditor.report.charts import draw_charts

    return draw_charts(result)


def report_html(
    result: Result,
    charts: dict[str, Markup],
    for_print: bool,
    style: HouseStyle | None = None,
    squeeze: int = 0,
    room: float = math.inf,
) -> str:
    """`squeeze` tightens page 1, by up to two steps. `room` is the height that the body's sections may take."""
    context = _context(result) | {"charts": charts, "for_print": for_print}
    sections = [outline.Section(anchor, title) for anchor, title in outline.titles(result).items()]
    for section in sections:
        own = {"part": section.add, "findings": outline.findings_in(result, section.anchor)}
        section.opening = Markup(_environment().get_template(f"{section.anchor}.html").render(context | own))
    outline.fit(sections, room, _APPENDIX_HEIGHT if for_print else math.inf)
    return fill("report.html", style, **context, sections=sections, squeeze=squeeze)


def first_page_html(result: Result, for_print: bool = False, style: HouseStyle | None = None, squeeze: int = 0) -> str:
    return fill("first_page.html", style, **_context(result), for_print=for_print, squeeze=squeeze)


def markdown(result: Result) -> str:
    return fill("summary.md", **_context(result))


def fill(template: str, style: HouseStyle | None = None, **values: Any) -> str:
    house = style.blocks(page_one.for_house_style(values["r"])) | {"css": style.css} if style else {}
    text = _environment().get_template(template).render(values, house=house)
    if not template.endswith(".html"):
        return text
    text = markup.left_to_right(text)
    if values["for_print"]:
        return markup.recoloured(text, style.colours) if style else text
    return markup.with_labelled_cells(markup.recoloured(text, {name: f"var(--{name})" for name in markup.COLOURS}))


def compile_templates() -> None:
    for name in _environment().list_templates(extensions=["html", "css", "js"]):
        _environment().get_template(name)


def _context(result: Result) -> dict[str, Any]:
    return {
        "r": result,
        "point": result.operating_point,
        "money": lambda value: phrases.amount(value, sentences.currency(result)),
    }


def font_files() -> dict[str, Path]:
    matplotlib = Path(str(metadata.distribution("matplotlib").locate_file("matplotlib")))  # importing it is slow
    return {
        "400": Path(font_source_sans_pro.SourceSansPro),
        "600": Path(font_source_sans_pro.SourceSansProSemibold),
        "mono": matplotlib / "mpl-data/fonts/ttf/DejaVuSansMono.ttf",
    }


def _font_source(name: str, embedded: bool) -> str:
    if not embedded:
        return f"font:{name}"
    return "data:font/ttf;base64," + base64.b64encode(font_files()[name].read_bytes()).decode()


def _visible(value: Any) -> Any:
    return words.printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("auditor.templates", ""),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {spell.__name__: spell for spell in _FILTERS}
    environment.filters["md"] = lambda text: _MARKDOWN.sub(r"\\\1", " ".join(words.printable(str(text)).split()))
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    environment.globals |= {
        "say": sentences,
        "comparisons": comparisons,
        "group_gaps": group_gaps,
        "basis": basis,
        "selection": selection,
        "profile": profile,
        "key_figures": key_figures,
        "layout": layout,
        "lead": lead,
        "screening": screening,
        "segments": segments,
        "posting": posting,
        "subgroups": subgroups,
        "rivals": rivals,
        "alternatives": alternatives,
        "stability": stability,
        "trends": trends,
        "page_one": page_one,
        "explorer_states": explorer_states,
        "font": _font_source,
        "outline": outline,
        **outline.Rank.__members__,
        "HOUSE_STYLE": HOUSE_STYLE,
        "SIDES": phrases.SIDES,
        "METRIC_NAMES": METRIC_NAMES,
        "SMALLEST_SHOWN": SMALLEST_SHOWN,
    }
    return environment
