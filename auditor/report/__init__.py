"""From a result to charts, HTML and PDF. Nothing here computes a statistic."""

from collections.abc import Iterable

from auditor.results import Result


def render(result: Result, formats: Iterable[str]) -> dict[str, bytes]:
    """Each format's file content. The libraries that a format needs are loaded only for it."""
    wanted = set(formats)
    files = {"json": result.to_json()} if "json" in wanted else {}
    if wanted & {"html", "pdf", "md"}:
        from auditor.report import pages

        if "md" in wanted:
            files["md"] = pages.markdown(result).encode()
        if wanted & {"html", "pdf"}:
            figures = pages.figures(result)
        if "html" in wanted:
            files["html"] = pages.report_html(result, figures, for_print=False).encode()
        if "pdf" in wanted:
            from auditor.report.pdf import report_pdf

            files["pdf"] = report_pdf(result, figures)
    return files
