"""Cutting a timeline into months, quarters or years."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from auditor import words
from auditor.arrays import Array, ratio_of
from auditor.errors import InputError
from auditor.population.groups import Grouping
from auditor.population.periods import period_starts
from auditor.reading.column import Column
from auditor.results.basics import SMALLEST_SHOWN
from auditor.spec.options import Period

_MONTHS: dict[Period, int] = {"month": 1, "quarter": 3, "year": 12}
_MOST_BY_DEFAULT = 20
_MOST_PERIODS = 240
_STRETCHES = 8  # of a timeline that is no calendar


class Notation(NamedTuple):
    """Between a column's values and the months since the year 0."""

    month_of: Callable[[Array], Array]
    start_of: Callable[[Array], Array]


_DATE = Notation(
    lambda days: np.floor(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) + 1970 * 12,
    lambda months: (months - 1970 * 12).astype("datetime64[M]").astype("datetime64[D]").astype(float),
)
# By the digits of a whole number: 2024, 202403 and 20240331.
_WHOLE: dict[int, Notation] = {
    4: Notation(lambda years: years * 12, lambda months: months // 12),
    6: Notation(lambda n: n // 100 * 12 + n % 100 - 1, lambda months: months // 12 * 100 + months % 12 + 1),
    8: Notation(lambda n: _WHOLE[6].month_of(n // 100), lambda months: _WHOLE[6].start_of(months) * 100),
}


@dataclass(frozen=True)
class Calendar:
    names: list[str]
    starts: list[float]  # of all but the first

    @classmethod
    def learn(cls, time: Column, period: Period | None) -> "Calendar":
        if not (notation := _notation(time)):
            if period:
                raise InputError(f"--period needs dates, and {words.quoted(time.name)} holds plain numbers. Drop it.")
            return cls._of_numbers(time)
        months = notation.month_of(time.values).astype(np.int64)
        length = _MONTHS[period] if period else _usual_length(months, time)
        length = 12 if notation is _WHOLE[4] else length
        firsts = np.unique(months // length * length)
        if len(firsts) > _MOST_PERIODS:
            raise InputError(
                f"{words.quoted(time.name)} spans {len(firsts):,} periods, and the limit is {_MOST_PERIODS}. Choose a "
                "longer --period, or --exclude the earliest rows."
            )
        names = [_name(month, length) for month in firsts.tolist()]
        return cls(names, notation.start_of(firsts[1:]).astype(float).tolist())

    @classmethod
    def _of_numbers(cls, time: Column) -> "Calendar":
        if len(time.values) <= _MOST_BY_DEFAULT:
            return cls([words.exact(value) for value in time.values] or [""], time.values[1:].tolist())
        starts = period_starts(time.values, time.counts, _STRETCHES).tolist()
        return cls([f"part {at + 1}" for at in range(len(starts) + 1)], starts)

    def of(self, time: Column) -> Grouping:
        """A row without a time has a code past the names."""
        codes = np.append(np.searchsorted(self.starts, time.values, "right"), len(self.names))[time.codes]
        return Grouping((time.name,), [*self.names, "no time"], codes)


def _notation(time: Column) -> Notation | None:
    if time.kind == "date":
        return _DATE
    digits = len(f"{time.values[0]:.0f}") if time.is_integer else 0
    if digits not in _WHOLE:
        return None
    years, months = time.values // 10 ** (digits - 4), time.values // 10 ** max(digits - 6, 0) % 100
    is_calendar = years[0] >= 1900 and years[-1] < 2100 and (digits == 4 or 1 <= months.min() <= months.max() <= 12)
    return _WHOLE[digits] if is_calendar else None


def _usual_length(months: Array, time: Column) -> int:
    """The shortest that gives few enough periods, and no shorter than the steps between the values."""
    first, last = np.quantile(months, [0.01, 0.99], weights=time.counts, method="inverted_cdf")  # without stray dates
    step = np.gcd.reduce(np.diff(months)) if len(np.unique(months)) == len(months) else 1
    return next((n for n in (1, 3) if n >= step and (last - first) // n < _MOST_BY_DEFAULT), 12)


def _name(month: int, length: int) -> str:
    year, within = divmod(month, 12)
    return {1: f"{year}-{within + 1:02}", 3: f"{year}Q{within // 3 + 1}", 12: str(year)}[length]


def awaiting_outcomes(period: Array, rows: Array, labelled: Array) -> Array:
    """Marks the latest periods, in which few outcomes are known yet. A few early ones are no fair sample."""
    sizes, known = np.bincount(period, rows), np.bincount(period, rows * labelled)
    shares = ratio_of(known, sizes, 0) * (sizes >= SMALLEST_SHOWN)
    return np.asarray(period > np.flatnonzero(shares >= shares.max() / 2)[-1])
