"""An outcome rate that changes over time, whether or not the user named the timeline."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import LEVEL, Check, Problem
from auditor.analyses.data_quality.comparisons import extremes, rate_test, sample_rates
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.population.dataset import Dataset
from auditor.reading import names
from auditor.reading.column import Column
from auditor.results.facts.data import OutcomeDrift, Period

PERIODS = 5
LEAST_CHANGE = 0.2  # of the rarer class's rate


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    declared, timelines = data.sample.time, _timelines(data)
    rate, drifts = data.share(data.labels), {}
    for column in timelines:
        period = column.bands(PERIODS)
        if not (inner := data.people.inner_codes(column.codes)):
            continue
        spans = [_span(column, column.codes[period == at].clip(*inner)) for at in range(period.max() + 1)]
        spread = extremes(sample_rates(data, data.labels, period, len(spans)), spans)
        if (
            not spread
            or spread.width < LEAST_CHANGE * min(rate, 1 - rate)
            or rate_test(data, data.labels, period) >= LEVEL / len(timelines)
        ):
            continue
        drifts[column.name] = spread
    if columns := sorted(drifts, key=lambda name: -drifts[name].width):
        yield Problem("review", columns, OutcomeDrift(columns[0], drifts[columns[0]], bool(declared), columns[1:]))


def _timelines(data: Dataset) -> list[Column]:
    return [data.sample.time] if data.sample.time else [c for c in data.columns if _looks_like_time(c, data)]


def _looks_like_time(column: Column, data: Dataset) -> bool:
    if (
        data.left_out.get(column.name) not in (None, "identifier", "ignored")
        or len(column.values) < 3
        or "birth" in column.name.lower()
        or "dob" in names.tokens(column.name)
    ):
        return False
    return column.kind == "date" or (
        column.is_integer and names.names_a_moment(column.name) and column.values[0] >= 1900
    )


def _span(column: Column, codes: Array) -> Period:
    """To the month at most, so that no single row's date is shown."""
    first, last = (column.spell(code)[: 7 if column.kind == "date" else None] for code in (codes.min(), codes.max()))
    return Period(first, last)


CHECK = Check(
    "outcome-drift",
    find,
    ("outcomes",),
    follows=("score-drift", "calibration-drift"),
    lacks=lambda data: None if _timelines(data) else "time",
)
