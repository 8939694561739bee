"""Will the index rise tomorrow? A model that looks accurate because it nearly always says yes."""

from pathlib import Path

import numpy as np
import pandas as pd

from auditor import words
from auditor.errors import InputError
from auditor.reading.header import name_key
from auditor.reading.schema import Schema
from auditor.reading.source import open_source
from auditor.spec import Spec

REAL_CONFIG = """\
target = "up"
time = "date"
test_from = 2017-01-01
cost_fn = 1
cost_fp = 1
learner = "forest"
strategy = ["plain", "balanced", "undersample", "smote"]
outcome = "up days"
model_name = "Next-day index direction"
purpose = "Say whether the index will close up, from its last 42 daily log returns."
cost_source = "A wrong call costs the same in either direction."
learner_settings = { n_estimators = 300, max_depth = 6, min_samples_split = 5, min_samples_leaf = 1 }
"""
CONFIG = REAL_CONFIG + 'data_note = "The index is simulated: these are not real prices."\n'
LAGS = 42
_FIRST_DAY = "1995-01-01"


def build(seed: int) -> pd.DataFrame:
    """A random walk with upward drift and calm and stormy spells. Its direction cannot be predicted."""
    random = np.random.default_rng(seed)
    days = pd.bdate_range("1994-09-01", "2021-12-31")
    storminess = pd.Series(random.normal(size=len(days))).ewm(span=60).mean().to_numpy()
    returns = 0.009 * np.exp(2.5 * storminess.clip(-0.4, 0.4)) * (random.standard_t(6, len(days)) + 0.09)
    return _lagged(pd.Series(450 * np.exp(np.cumsum(returns)), days))


def from_prices(path: Path) -> pd.DataFrame:
    table = open_source(path, Spec(time="date")).table
    by_name = {name_key(cells.name): cells for cells in table.columns}
    close = next(
        (by_name[name] for name in ("close", "close/last", "adj close", "adj.close", "price") if name in by_name), None
    )
    if close is None or "date" not in by_name:
        raise InputError(
            f"--prices needs the columns Date and Close, but has {words.names(c.name for c in table.columns)}."
        )
    schema = Schema(table, Spec())
    days, prices = schema.read(by_name["date"], must_be="time"), schema.read(close, must_be="number")
    if days.kind != "date" or days.stray or prices.stray or not len(prices.values) or prices.values[0] <= 0:
        raise InputError("--prices needs a date and a price above zero in each row. Mend or remove the other rows.")
    series = pd.Series(prices.numbers, pd.to_datetime(days.numbers, unit="D")).dropna()
    series = series[series.index.notna()].sort_index()
    if series.index.has_duplicates:
        raise InputError("--prices has two rows for one date. Keep one closing price a day.")
    return _lagged(series)


def _lagged(prices: pd.Series) -> pd.DataFrame:
    returns = np.log(prices).diff()
    table = pd.DataFrame({f"return_lag_{lag}": returns.shift(lag).round(6) for lag in range(1, LAGS + 1)})
    table = table.assign(up=(returns >= 0).astype(int)).dropna()
    return table[table.index >= _FIRST_DAY].rename_axis("date").reset_index()
