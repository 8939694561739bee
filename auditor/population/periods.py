"""Cutting a timeline into periods."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import dates
from auditor.reading.column import Column
from auditor.spec import Spec

PERIODS = 5
HELD_OUT = PERIODS + 1  # the period of the rows from --test-from on


@dataclass(frozen=True)
class Periods:
    starts: list[float]  # of all but the first
    test_from: float  # infinity without it

    @classmethod
    def learn(cls, time: Column, spec: Spec) -> "Periods":
        test_from = _split_moment(spec, time)
        earlier = time.values < test_from
        return cls(period_starts(time.values[earlier], time.counts[earlier], PERIODS).tolist(), test_from)

    def of(self, time: Column) -> Array:
        """From 1. A row without a time is in the first."""
        periods = np.where(
            time.values < self.test_from, 1 + np.searchsorted(self.starts, time.values, "right"), HELD_OUT
        )
        return np.append(periods, 1).astype(np.int8)[time.codes]


def period_starts(moments: Array, rows: Array, periods: int) -> Array:
    """For periods of about equal size that never split a moment. `moments` are distinct and in order."""
    at = np.unique(np.searchsorted(np.cumsum(rows), np.arange(1, periods) * rows.sum() // periods, side="right"))
    return np.asarray(moments[at[(at > 0) & (at < len(moments))]])


def _split_moment(spec: Spec, time: Column) -> float:
    if not spec.test_from or not len(time.values):
        return np.inf
    text = spec.test_from.strip()
    if time.kind == "date":
        spelled = pa.array([f"{text}-01-01" if text.isdigit() else text])
        proved, doubtful = dates.order_used(spelled)
        dayfirst = spec.dayfirst if proved is None else proved
        moment = dates.parse_dates(spelled, bool(dayfirst))[0][0]
        if np.isnan(moment) or (doubtful and dayfirst is None):
            raise InputError(f"--test-from {words.quoted(text)} is not a clear date. Write it as year-month-day.")
        return float(moment)
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{words.quoted(time.name)} holds numbers, so --test-from must be one too.") from None
