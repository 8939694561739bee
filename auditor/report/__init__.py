"""From a result to charts, HTML and PDF. Nothing here computes a statistic."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.report.tracker import changes_csv, findings_csv
from auditor.results import Result
from auditor.results.followups import Comparison
from auditor.runtime import fewer_collections

if TYPE_CHECKING:
    from auditor.report.house_style import HouseStyle


@fewer_collections()
def render(result: Result, formats: Iterable[str], template: Path | None = None) -> dict[str, bytes]:
    """Each format's file content. The libraries that a format needs are loaded only for it."""
    plain: dict[str, Callable[[Result], bytes]] = {"json": Result.to_json, "csv": findings_csv}
    wanted = set(formats)
    files = {kind: plain[kind](result) for kind in wanted & plain.keys()}
    if drawn := wanted - plain.keys():
        from auditor.report.house_style import HouseStyle
        from auditor.report.public import public_files

        draw = public_files if result.public else _full_files
        files |= draw(result, drawn, HouseStyle(template) if template else None)
    return files


def _full_files(result: Result, formats: set[str], style: "HouseStyle | None") -> dict[str, bytes]:
    from auditor.report import pages

    if formats & {"pdf", "summary.pdf"}:
        from auditor.report import pdf

    figures = pages.figures(result) if formats & {"html", "pdf"} else {}
    posted = partial(pages.fill, "posted.html", style, r=result)
    draw: dict[str, Callable[[], bytes]] = {
        "md": lambda: pages.markdown(result).encode(),
        "html": lambda: pages.report_html(result, figures, False, style).encode(),
        "pdf": lambda: pdf.report_pdf(result, figures, style),
        "summary.html": lambda: posted(for_print=False).encode(),
        "summary.pdf": lambda: pdf.plain_pdf(posted(for_print=True)),
    }
    return {kind: draw[kind]() for kind in formats}


def render_comparison(comparison: Comparison, formats: Iterable[str]) -> dict[str, bytes]:
    from auditor.report import pages, pdf

    def page(template: str, for_print: bool = False) -> str:
        return pages.fill(template, c=comparison, r=comparison.new, for_print=for_print)

    draw: dict[str, Callable[[], bytes]] = {
        "json": comparison.to_json,
        "csv": lambda: changes_csv(comparison),
        "md": lambda: page("comparison.md").encode(),
        "html": lambda: page("comparison.html").encode(),
        "pdf": lambda: pdf.plain_pdf(page("comparison.html", for_print=True)),
    }
    return {kind: draw[kind]() for kind in formats}
