"""From a result to charts, HTML and PDF. Nothing here computes a statistic."""

from collections.abc import Callable, Iterable
from pathlib import Path

from auditor.report.tracker import changes_csv, findings_csv
from auditor.results import Result
from auditor.results.followups import Comparison
from auditor.runtime import fewer_collections


@fewer_collections()
def render(result: Result, formats: Iterable[str], template: Path | None = None) -> dict[str, bytes]:
    """Each format's file content. The libraries that a format needs are loaded only for it."""
    wanted = set(formats)
    files = {"json": result.to_json()} if "json" in wanted else {}
    if "csv" in wanted:
        files["csv"] = findings_csv(result)
    if not wanted - {"json", "csv"}:
        return files
    from auditor.report.house_style import HouseStyle

    style = HouseStyle(template) if template else None
    if result.public:
        from auditor.report.public import public_files

        files |= public_files(result, wanted, style)
    else:
        from auditor.report import pages

        if "summary.html" in wanted:
            files["summary.html"] = pages.fill("posted.html", style, r=result, for_print=False).encode()
        if "summary.pdf" in wanted:
            from auditor.report.pdf import plain_pdf

            files["summary.pdf"] = plain_pdf(pages.fill("posted.html", style, r=result, for_print=True))
        if "md" in wanted:
            files["md"] = pages.markdown(result).encode()
        if wanted & {"html", "pdf"}:
            figures = pages.figures(result)
        if "html" in wanted:
            files["html"] = pages.report_html(result, figures, False, style).encode()
        if "pdf" in wanted:
            from auditor.report.pdf import report_pdf

            files["pdf"] = report_pdf(result, figures, style)
    return files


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
