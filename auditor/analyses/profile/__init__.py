"""What a result says about the data itself."""

from collections.abc import Iterator

from auditor.analyses.profile.characteristics import characteristics
from auditor.analyses.profile.columns import describe_column
from auditor.population.dataset import Dataset
from auditor.population.in_engine import coarse_bins
from auditor.results.basics import Unworded
from auditor.results.data import DataSummary, Weighting
from auditor.results.facts.reasons import Notation, NotationKind, ReadAsMissing, ReadingNote, SkippedEmpty


def describe_data(data: Dataset) -> DataSummary:
    source, people = data.summary, (data.people, data.population.people())
    repeating = [round(each.surely_enough) for each in people if each.person is not None and each.most_rows > 1]
    return DataSummary(
        name=source.name,
        sha256=source.sha256,
        size_bytes=source.size_bytes,
        rows=source.rows_audited + sum(source.rows_left_out.values()),
        rows_audited=source.rows_audited,
        rows_left_out={str(reason): rows for reason, rows in source.rows_left_out.items()},
        exclusions=source.exclusions,
        flow=data.flow,
        expectations=data.expectations,
        characteristics=characteristics(data),
        sample_rows=len(data) if data.is_sample else None,
        enough_rows=max(repeating, default=None),
        weighting=_weighting(data),
        target=data.spec.target,
        positives=source.positives,
        positive_values=data.target.positive_values if data.target else [],
        features=[column.name for column in data.features],
        left_out=data.left_out,
        columns=data.for_each(lambda column: describe_column(data, column), data.columns),
        reading=[*source.notes, *_reading_notes(data)],
    )


def _weighting(data: Dataset) -> Weighting | None:
    if not (column := data.spec.weight or data.spec.count):
        return None
    rows = data.population
    total, squares = (float(amount[rows.audited].sum()) for amount in (rows.weight, rows.squared_weight))
    return Weighting(
        kind="weight" if data.spec.weight else "count",
        column=column,
        lines=data.summary.lines,
        total=total,
        effective_rows=total**2 / squares,
    )


def _reading_notes(data: Dataset) -> Iterator[Unworded]:
    by_notation: dict[NotationKind, list[str]] = {}
    for name, written in ((c.name, data.types[c.name]) for c in data.columns if c.name in data.types):
        used: dict[NotationKind, bool] = {
            "decimal_point": written.decimal == ".",
            "decimal_comma": written.decimal == ",",
            "day_first": written.dayfirst is True,
            "month_first": written.dayfirst is False,
            "percent": written.in_percent,
        }
        for kind in filter(used.get, used):
            by_notation.setdefault(kind, []).append(name)
    yield from (Notation(kind, tuple(names)) for kind, names in by_notation.items())
    if data.summary.empty_rows or data.summary.empty_columns:
        yield SkippedEmpty(data.summary.empty_rows, data.summary.empty_columns)
    if data.spec.missing:
        yield ReadAsMissing(tuple(data.spec.missing))
    if len(coarse_bins(data.population, None)):
        yield ReadingNote.COARSE_BINS
