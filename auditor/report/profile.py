"""Showing the data: small pictures, and the sentences over its tables."""

from itertools import accumulate

from markupsafe import Markup

from auditor import words
from auditor.report import basis, phrases
from auditor.report.markup import COLOURS, drawing
from auditor.results import Result
from auditor.results.basics import WORST_FIRST, Status, worst
from auditor.results.data import Characteristic, Characteristics, ColumnSummary, GroupFlow, Quartiles

_WIDTH, _HEIGHT = 100, 14
_INK, _PALE = (COLOURS["accent"], COLOURS["soft"]), COLOURS["faint"]


def worst_first(result: Result) -> list[ColumnSummary]:
    """By the worst finding about the column itself, and then by its gaps. The target leads."""
    data, statuses = result.data, dict[str, Status]()
    for finding in (f for f in result.findings if f.section == "data" and f.status not in ("pass", "skipped")):
        for name in finding.columns:
            statuses[name] = worst([statuses.get(name, "pass"), finding.status])
    return sorted(
        data.columns,
        key=lambda c: (c.name != data.target, WORST_FIRST.index(statuses.get(c.name, "pass")), -absent_share(c)),
    )


def absent_share(column: ColumnSummary) -> float:
    return column.missing_share + (column.placeholder_share or 0)


def picture(column: ColumnSummary) -> Markup:
    """It holds no text, and is written by hand since a chart would take a quarter second."""
    if column.histogram and not column.commonest:
        shares = column.histogram.shares
        step = _WIDTH / len(shares)
        heights = [max(_HEIGHT * share / max(shares), 0.5) if share else 0 for share in shares]
        bars = "".join(
            f"M{at * step:.1f} {_HEIGHT}v-{h:.1f}h{step - 0.6:.1f}v{h:.1f}z" for at, h in enumerate(heights) if h
        )
        paths = [(bars, _INK[0])]
    elif column.commonest:
        widths = [_WIDTH * value.share for value in column.commonest]
        blocks = [
            f"M{x:.1f} 3h{max(w - 0.6, 0.2):.1f}v8H{x:.1f}z"
            for x, w in zip(accumulate([0, *widths]), widths, strict=False)
        ]
        rest = _WIDTH * (1 - absent_share(column))
        paths = [(f"M0 3H{rest:.1f}v8H0z", _PALE), *(("".join(blocks[at::2]), ink) for at, ink in enumerate(_INK))]
    else:
        return Markup()
    shapes = "".join(f'<path d="{path}" style="fill:{fill}"/>' for path, fill in paths if path)
    span = picture_span(column)
    return drawing(
        "spark", f"Histogram from {span}" if span else "Shares of the commonest values", _WIDTH, _HEIGHT, shapes
    )


def picture_span(column: ColumnSummary) -> str:
    if not column.histogram or column.commonest:
        return ""
    ends = (column.histogram.low, column.histogram.high)
    return " to ".join(end[:7] if isinstance(end, str) else phrases.on_a_scale(end) for end in ends)


def middle(quartiles: Quartiles | None) -> str:
    if not quartiles:
        return words.UNDEFINED
    q1, median, q3 = (phrases.on_a_scale(value) for _, value in quartiles)
    return median if None in (quartiles.q1, quartiles.q3) else f"{median} ({q1} to {q3})"


def commonest(column: ColumnSummary, letters: int) -> list[tuple[str, str]]:
    """As many values with their shares as fit in about this many letters."""
    pairs = [(words.short(each.value, letters // 2), phrases.percent(each.share)) for each in column.commonest]
    fitting = sum(length <= letters for length in accumulate(len(value + share) + 3 for value, share in pairs))
    return pairs[: max(fitting, 1)]


def holds(column: ColumnSummary, letters: int) -> str:
    if column.commonest:
        return ", ".join(f"{value} ({share})" for value, share in commonest(column, letters))
    return f"median {middle(column.quartiles)}" if column.quartiles else ""


def shown_value(line: Characteristic) -> int:
    """Of a category's values, the one whose share differs most. Of two, the rarer."""
    spreads = [round(max(shares) - min(shares), 9) for shares in zip(*(s.shares for s in line.strata), strict=True)]
    return max(reversed(range(len(spreads))), key=spreads.__getitem__)


def smd(line: Characteristic) -> str:
    return "no overlap" if line.largest_smd is None else f"{abs(line.largest_smd):.2f}"


def differences(result: Result, table: Characteristics) -> str:
    by_outcome = table.by == result.data.target
    who = "Positive and negative rows" if by_outcome else f"The groups of {words.short(table.by)}"
    notable = [line.column for line in table.columns if line.stands_out][:3]
    return f"{who} differ most in {words.names(notable)}" if notable else f"{who} differ clearly in no column"


def flow(result: Result) -> list[tuple[str, int]]:
    """Each way in which rows were left out, in the order of its use."""
    steps = []
    for reason, rows in result.data.rows_left_out.items():
        if reason == "excluded":
            steps += [(f"Excluded: {words.short(each.rule, 80)}", each.rows) for each in result.data.exclusions]
        elif reason == "same id":
            steps.append(("Further rows of an id, which is judged once", rows))
        else:
            counts = " (still in selection rates)" * (reason == "no label" and basis.partly_labelled(result))
            steps.append((reason.capitalize() + counts, rows))
    return steps


def shown_flows(flows: list[GroupFlow], most: int) -> list[GroupFlow]:
    hit_hardest = sorted(flows, key=lambda group: group.audited / group.rows)[: most // 4]
    chosen = sorted(flows, key=lambda group: (group not in hit_hardest, -group.rows))[:most]
    return [group for group in flows if group in chosen]
