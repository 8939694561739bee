"""The pages of a public result."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from auditor import words
from auditor.report import layout, page_one, pages, phrases
from auditor.report.house_style import HouseStyle
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Estimate, Metric
from auditor.results.groups import Attribute, FourFifths, Group

_MOST_FIGURES = 5
# The heads of a rate's two counts, the names of its hits and its misses, and its meaning.
_ERROR_RATES: dict[Metric, tuple[list[str], str, str, str]] = {
    "recall": (["Positives", "Found"], "tp", "fn", "The share of positives that are flagged."),
    "fpr": (["Negatives", "Flagged"], "fp", "tn", "The share of negatives that are wrongly flagged."),
    "precision": (["Flagged", "Right"], "tp", "fp", "The share of flags that are right."),
}


class Figure(NamedTuple):
    label: str
    value: str
    note: str


class Line(NamedTuple):
    """One group. Without a rate, it is withheld."""

    name: str
    rows: int | None
    hits: int | None
    rate: Estimate | None
    ratio: str | None = None


class Table(NamedTuple):
    title: str
    heads: list[str]  # of the rows, the count and the rate; and then of any ratio
    lines: list[Line]
    overall: float | None
    note: str

    @property
    def withheld(self) -> list[str]:
        return [line.name for line in self.lines if not line.rate]

    @property
    def scale(self) -> layout.Scale:
        return layout.scale((line.rate for line in self.lines), self.overall or 0)


def public_files(result: Result, formats: set[str], style: HouseStyle | None) -> dict[str, bytes]:
    values = {
        "r": result,
        "subject": subject(result),
        "notes": list(_notes(result)),
        "figures": list(_figures(result))[:_MOST_FIGURES],
        "columns": [(column, list(_tables(result, column))) for column in result.fairness],
        "sizes": partial(_sizes, result),
        "facts": _facts(result),
    }

    def page(template: str, for_print: bool = False) -> str:
        return pages.fill(template, style, **values, for_print=for_print)

    files = {kind: page(f"public.{kind}").encode() for kind in formats & {"html", "md"}}
    if "pdf" in formats:
        from auditor.report import archive, pdf

        files["pdf"] = archive.sealed(pdf.lay_out(page("public.html", for_print=True)), result)
    return files


def subject(result: Result) -> str:
    """The full report speaks to the model's owner, and this one does not."""
    return page_one.subject(result).replace("your own", "the owner's").replace("your production", "a production")


def _facts(result: Result) -> list[tuple[str, str]]:
    assert result.public
    review, provenance = result.review, result.provenance
    facts = {
        "Owner": review.owner,
        "Purpose": review.purpose,
        "Population": review.population,
        "Limitations": " ".join(review.limitations),
        "Full report SHA-256": result.public.full_digest,
        "This result SHA-256": result.digest,
        "Data SHA-256": result.data.sha256,
        "Run": f"{provenance.created:%Y-%m-%d}, with auditor {provenance.versions.get('auditor')}",
    }
    return [(label, text) for label, text in facts.items() if text]


def _sizes(result: Result, column: Attribute) -> str:
    sizes = [
        f"{words.short(group.name, 80)} ({rows:,})" for group in column.groups if (rows := group.decided or group.n)
    ]
    return f"{_unit(result).capitalize()} by group: {', '.join(sizes)}." if sizes else ""


def _unit(result: Result) -> str:
    is_counted = result.data.weighting and result.data.weighting.kind == "count"
    return "cases" if is_counted or (result.validation and result.validation.unit == "person") else "rows"


def _figures(result: Result) -> Iterator[Figure]:
    assert result.public
    point, selection = result.operating_point, result.selection
    if rows := result.public.rows:
        has = "a decision" if result.public.leads_with == "decisions" else "an outcome"
        yield Figure(
            _unit(result), words.count(rows), f"with {has}" if result.public.partly_labelled else "counted here"
        )
    if result.ranking and point and point.auc_pr:
        area = result.ranking.roc_auc
        yield Figure("ROC AUC", f"{area.value:.3f}", f"{area.low:.3f} to {area.high:.3f}")
    flagged = {"flagged": selection and selection.rate}
    errors = {METRIC_NAMES[name]: point.intervals.get(name) for name in ("recall", "fpr", "precision") if point}
    for label, rate in (flagged | errors if result.public.leads_with == "decisions" else errors | flagged).items():
        if rate:
            interval = f"{phrases.percent(rate.low)} to {phrases.percent(rate.high)}"
            yield Figure(label, phrases.percent(rate.value), interval)
    if result.imbalance:
        yield Figure("positive", phrases.percent(result.imbalance.positive_rate), f"of {_unit(result)}")


def _notes(result: Result) -> Iterator[str]:
    """What is needed to read the figures at all."""
    assert result.public
    data, selection, validation = result.data, result.selection, result.validation
    if data.target and data.positive_values:
        values = words.listing(map(words.quoted, data.positive_values), 4, "or")
        yield f"A positive is a row where {words.quoted(data.target)} is {values}."
    if selection and selection.flagged_values:
        values = words.listing(map(words.quoted, selection.flagged_values), 4, "or")
        yield f"A row is flagged when its decision is {values}."
    elif selection and selection.threshold is not None:
        side = "less" if selection.lower_is_positive else "more"
        yield f"A row is flagged when its score is {words.exact(selection.threshold)} or {side}."
    if result.public.partly_labelled and result.operating_point:
        yield "Error rates are over the rows that have an outcome."
    if data.rows != result.public.rows:
        yield "The figures are not over every row that was read."
    if validation and validation.unit == "row":
        yield "The figures count rows, not people, and some people have several."
    if data.weighting and data.weighting.kind == "weight":
        yield f"Rates are weighted by {words.quoted(data.weighting.column)}, and counts are not."
    if result.public.estimated:
        yield "Counts are estimated from a sample."


def _tables(result: Result, column: Attribute) -> Iterator[Table]:
    """A table that would have no rate is left out."""
    assert result.public
    errors = list(_errors(result, column)) if result.operating_point else []
    selection = _selection(result, column, result.provenance.options.get("favourable"))
    if result.public.leads_with == "decisions" or not errors:
        tables = [selection, *errors]
    else:
        has_low_ratio = any(f.code == "four-fifths" and f.attribute == column.attribute for f in result.findings)
        tables = errors + [selection] * bool(has_low_ratio or column.gap("selection"))
    return (table for table in tables if any(line.rate for line in table.lines))


def _errors(result: Result, column: Attribute) -> Iterator[Table]:
    assert result.operating_point
    overall = result.operating_point.intervals
    for metric, (heads, hits, misses, note) in _ERROR_RATES.items():
        if metric != "precision" or column.gap("precision"):
            defined = [group for group in column.groups if (getattr(group, hits), getattr(group, misses)) != (0, 0)]
            lines = [_line(group, group.rate(metric), hits, misses) for group in defined]
            name, rate = METRIC_NAMES[metric].capitalize(), overall.get(metric)
            yield Table(name, [*heads, "Rate"], lines, rate.value if rate else None, note)


def _line(group: Group, rate: Estimate | None, hits: str, misses: str) -> Line:
    count, others = getattr(group, hits), getattr(group, misses)
    return Line(group.name, count + others, count, rate) if rate else Line(group.name, None, None, None)


def _selection(result: Result, column: Attribute, side: object) -> Table:
    """Who gets the favourable side, or else is flagged. Without a model, the outcome stands for the decision."""
    selection, unit = result.selection, _unit(result).capitalize()
    overall = result.imbalance.positive_rate if result.imbalance else None
    if selection:
        overall = selection.rate.value if selection.rate else None
    ratios = next(
        (each for each in column.allocations if each.favourable == (side or "positive") and each.impacts), None
    )
    if ratios:
        word = phrases.favoured(ratios, bool(side))
        lines = [_impact(group, ratios) for group in column.groups]
        overall = 1 - overall if overall is not None and ratios.favourable == "negative" else overall
        note = f"A ratio is a group's rate over the reference's. The limit is {ratios.least_ratio:g}."
        return Table(
            f"Share {word}, and impact ratio", [unit, word.capitalize(), "Rate", "Ratio"], lines, overall, note
        )
    if selection:
        lines = [Line(group.name, group.decided, group.flagged, group.selection) for group in column.groups]
        return Table("Selection rate", [unit, "Flagged", "Rate"], lines, overall, "The share that is flagged.")
    lines = [Line(group.name, group.n, group.positives, group.outcome_rate) for group in column.groups]
    return Table("Outcome rate", [unit, "Positive", "Rate"], lines, overall, "The share that is positive.")


def _impact(group: Group, ratios: FourFifths) -> Line:
    if not (impact := next((each for each in ratios.impacts if each.group == group.name), None)):
        return Line(group.name, group.decided or group.n, None, None)
    ratio = phrases.impact_ratio(impact.ratio.value, ratios.least_ratio) if impact.ratio else "not known"
    ratio = "reference" if group.name == ratios.reference_group else ratio
    return Line(group.name, impact.rows, impact.favoured, impact.rate, ratio)
