"""Dates as people write them, turned into days since 1970."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Array
from auditor.reading.numbers import matches

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_TIME = r"(?:(?:[ T]|, )\d{1,2}:\d\d.{0,30})?$"
_YEAR_FIRST = rf"^\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|^(?:19|20)\d\d-(?:0\d|1[0-2])$"
_YEAR_LAST = rf"^(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.](?P<year>\d{{4}}|\d\d)(?P<time>{_TIME[:-1]})$"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_IN_WORDS = rf"^(?:[A-Za-z]{{3,9}},? )?(?:(?:{_DAY}[- /]?)?{_MONTH}[- /]?|{_MONTH} {_DAY},? )(?:\d{{4}}|\d\d){_TIME}"
# A quarter or a month, and its first day.
_PERIODS = {
    **{rf"(?i)^(\d{{4}})[-/ ]?Q{q}$|^(?:Q{q}|{q}Q)[-/ ]?(\d{{4}})$": rf"\1\2-{3 * q - 2:02}-01" for q in (1, 2, 3, 4)},
    r"(?i)^((?:19|20)\d\d)[-/M](0?[1-9]|1[0-2])$": r"\1-\2-01",
    r"^(0?[1-9]|1[0-2])[-/]((?:19|20)\d\d)$": r"\2-\1-01",
    rf"^({_MONTH})[- /]?(\d\d|\d{{4}})$": r"1 \1 \2",  # or Mar-24 would be read as a day
}


def periods_as_dates(texts: pa.Array) -> pa.Array:
    """Only a timeline is read so. Elsewhere 2024Q1 is a category."""
    if matches(texts, "|".join(f"(?:{pattern})" for pattern in _PERIODS)).any():
        for pattern, first_day in _PERIODS.items():
            texts = pc.replace_substring_regex(texts, pattern, first_day)
    return texts


def look_like_dates(texts: pa.Array) -> bool:
    sample = texts[:200]
    return bool(2 * _datelike(sample).sum() > len(sample))


def order_used(texts: pa.Array) -> tuple[bool | None, str | None]:
    """Whether these values prove that the day comes first; failing that, a value that reads either way."""
    year_last = texts.filter(pa.array(matches(texts, _YEAR_LAST)))
    if not len(year_last):
        return None, None
    parts = pc.extract_regex(year_last, _YEAR_LAST)
    first, second = (parts.field(name).cast(pa.int32()).to_numpy() for name in ("first", "second"))
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).sum() >= (second > 12).sum()), None
    if parts.field("mark")[0].as_py() == ".":  # nobody writes month.day.year
        return True, None
    either = np.flatnonzero(first != second)
    return None, year_last[int(either[0])].as_py() if len(either) else None


def has_day_order(texts: pa.Array) -> bool:
    return bool(matches(texts[:200], _YEAR_LAST).any())


def parse_dates(texts: pa.Array, dayfirst: bool, latest_year: int | None = None) -> tuple[Array, int | None]:
    """NaN for what is no date; and the latest year that two digits were taken for. Times with a zone go to UTC."""
    import pandas as pd

    texts = periods_as_dates(texts)
    # Rewritten as month/day/year, because pandas would swap the two silently, value by value.
    wrong_order = matches(texts, r"^(?:1[3-9]|[23]\d)[-/.]\d" if not dayfirst else r"^\d\d?[-/.](?:1[3-9]|[23]\d)[-/.]")
    spelled = pc.replace_substring_regex(texts, _YEAR_LAST, r"\3/\1/\4\5" if dayfirst else r"\1/\3/\4\5")
    days = np.full(len(texts), np.nan)
    candidates = _datelike(texts) & ~wrong_order
    for layout in ("ISO8601", "%m/%d/%Y", "%m/%d/%Y %H:%M", "%m/%d/%Y %H:%M:%S", "mixed"):
        unread = np.flatnonzero(candidates & np.isnan(days))
        if len(unread):
            parsed = pd.to_datetime(spelled.take(unread).to_pylist(), format=layout, errors="coerce", utc=True)
            moments = parsed.tz_localize(None).to_numpy().astype("datetime64[ms]")
            days[unread] = np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 86_400_000)
    two_digits = matches(texts, rf"(?:^\d\d?[-/.]\d\d?[-/.]|{_MONTH}[- /]|, )\d\d{_TIME}") & ~np.isnan(days)
    if two_digits.any():
        years = 1970 + np.floor(days[two_digits]).astype(int).astype("datetime64[D]").astype("datetime64[Y]").astype(
            int
        )
        latest_year = latest_year or _latest_year(np.unique(years % 100))
        days[two_digits] += (latest_year - years) // 100 * 36_525
    return days, latest_year


def _latest_year(seen: Array) -> int:
    """Two-digit years form the shortest run that ends before 2050: 40 to 99 are birth years, not the 2040s.

    The century ends halfway between that run and its start, so that a year which these values lack finds its place.
    """
    gaps = np.diff(seen, append=seen[0] + 100)
    last = int(seen[gaps.argmax()])
    return (2000 if last < 50 else 1900) + last + (int(gaps.max()) - 1) // 2


def _datelike(texts: pa.Array) -> Array:
    return matches(texts, f"{_YEAR_FIRST}|{_YEAR_LAST}|{_IN_WORDS}")
