"""What each column holds: its quartiles and a histogram, or its commonest values."""

import math

import numpy as np

from auditor.arrays import Array, total_by_code
from auditor.population.dataset import Dataset
from auditor.reading.column import Column
from auditor.reading.sentinels import find_sentinels
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.data import ColumnSummary, Histogram, Point, Quartiles, ValueShare

MOST_VALUES = 5
_MOST_BARS = 20
_TAIL = 0.01  # of the rows, at each end, which a histogram's end bars take in


def describe_column(data: Dataset, column: Column) -> ColumnSummary:
    summary = ColumnSummary(
        name=column.name,
        kind=column.kind,
        distinct=len(column.values),
        missing_share=data.share(column.missing) if column.present < len(data) else 0.0,
        placeholder_share=data.share(column.absent & ~column.missing) if column.placeholders.any() else None,
    )
    if column.name in data.private_columns or not len(column.values):
        return summary
    shares = column.totals(data.weights) / (len(data) if data.weights is None else data.weights.sum())
    shown: dict[str, object] = {}
    if is_scale(column):
        shown = {"quartiles": quartiles(data, column), "histogram": _histogram(data, column, shares)}
    if not is_scale(column) or len(column.values) <= MOST_VALUES:
        named = np.flatnonzero(data.may_name(column) & ~column.placeholders)
        commonest = named[np.argsort(-shares[named], kind="stable")[:MOST_VALUES]]
        shown["commonest"] = [ValueShare(value=column.spell(code), share=shares[code]) for code in commonest]
    return summary.model_copy(update=shown)


def is_scale(column: Column) -> bool:
    return column.is_ordered and len(column.values) > 2


def quartiles(data: Dataset, column: Column, rows: Array | None = None) -> Quartiles | None:
    """As pandas has them; or with weights, as SAS and statsmodels do. `rows` are places in the sample."""
    codes = column.codes if rows is None else column.codes[rows]
    counts = column.counts if rows is None else total_by_code(codes, len(column.values))
    if (present := counts.sum()) < SMALLEST_SHOWN:
        return None
    ranks = np.cumsum(counts)
    chosen = slice(None) if rows is None else rows
    totals = ranks if data.weights is None else np.cumsum(total_by_code(codes, len(counts), data.weights[chosen]))

    def are_enough(of_chosen: Array) -> bool:
        marked = np.zeros(len(data), bool)
        marked[chosen] = of_chosen
        return data.people.are_enough(marked)

    def quartile(share: float) -> Point | None:
        if data.weights is None:
            place = share * (present - 1)
            (low, high), part = np.searchsorted(ranks, [math.floor(place), math.ceil(place)], "right"), place % 1
        else:
            (low, high), part = np.searchsorted(totals, share * totals[-1] * np.array([1 - 1e-12, 1 + 1e-12])), 0.5
        is_inside = min(ranks[low], present - ranks[high] + counts[high]) >= data.people.surely_enough
        if not (is_inside or all(map(are_enough, ((codes >= 0) & (codes <= low), codes >= high)))):
            return None
        value = column.values[low] if low == high else (1 - part) * column.values[low] + part * column.values[high]
        # A value that stands out by one person's many rows is that person's.
        is_personal = low == high and data.people.most_rows > 1 and _is_of_a_few(data, column, low)
        return as_point(column, float(value), rough=is_personal)

    q1, median, q3 = map(quartile, (0.25, 0.5, 0.75))
    return None if median is None else Quartiles(q1=q1, median=median, q3=q3)


def _is_of_a_few(data: Dataset, column: Column, code: int) -> bool:
    rows = column.counts[code]
    return bool(
        rows < data.people.surely_enough and data.people.count(column.codes == code) < min(rows, SMALLEST_SHOWN)
    )


def as_point(column: Column, value: float, rough: bool = False) -> Point:
    if column.kind == "date":
        return column.spell_value(math.floor(value))[: 7 if rough else None]
    return float(f"{value:.2g}") if rough else value


def _histogram(data: Dataset, column: Column, shares: Array) -> Histogram | None:
    """Without stand-ins such as 999, which would be the whole picture."""
    codes, real = column.codes, shares.copy()
    if stand_ins := find_sentinels(column.values, column.counts):
        codes, real[stand_ins] = np.where(np.isin(codes, stand_ins), -1, codes), 0
    if not (inner := data.people.inner_codes(codes)):
        return None
    bulk = np.searchsorted(np.cumsum(real), np.array([_TAIL, 1 - _TAIL]) * real.sum()).clip(*inner)
    low, high = column.values[bulk if bulk[0] < bulk[1] else list(inner)].tolist()
    if not 1e-12 * max(abs(low), abs(high), 1e-200) < high - low < 1e300:
        return None
    step = round_step((high - low) / (_MOST_BARS - 1))
    is_whole = column.is_integer or column.kind == "date"
    step = max(1, step) if is_whole else step
    edges = np.arange(math.floor(low / step + 1e-9), math.floor(high / step + 1e-9) + 2) * step
    bar = np.searchsorted(edges[1:-1] - step * 1e-9, column.values, "right")
    people = data.people.by(np.append(bar, -1)[codes], len(edges) - 1)
    first, last = (as_point(column, float(f"{end:.12g}")) for end in (edges[0], edges[-1] - is_whole))
    heights = _levelled(np.bincount(bar, real, len(people)), people)
    return Histogram(low=first, high=last, shares=heights.round(6).tolist())


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10 and so on that is as large."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= least * (1 - 1e-9))


def _levelled(shares: Array, people: Array) -> Array:
    """A bar of too few people shares its height with the next ones."""
    run, runs, held = np.full(len(shares), -1), 0, 0
    for at in range(len(shares)):
        if held or people[at]:
            run[at], held = runs, held + people[at]
        if held >= SMALLEST_SHOWN:
            runs, held = runs + 1, 0
    if held and runs:
        run[(run == runs - 1).argmax() :] = runs - 1
    return np.asarray((np.bincount(run + 1, shares) / np.maximum(np.bincount(run + 1), 1))[run + 1])
