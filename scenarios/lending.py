"""A scorecard two years after it was built, beside the model that may replace it."""

import numpy as np
import pandas as pd
from scipy.special import expit

CONFIG = """\
target = "defaulted"
score = "champion_pd"
versus = ["challenger_points"]
train = "lending-train.csv"
weight = "sample_weight"
time = "quarter"
groups = ["sex"]
favourable = "negative"
threshold = 0.12
cost_fn = 6000
cost_fp = 800
currency = "$"
outcome = "defaults"
model_name = "Personal loan scorecard"
purpose = "Decline the applications that are most likely to default."
data_note = "The loans are simulated, and each has an outcome whatever its score, but for the latest quarter."
"""

_QUARTERS = [f"{year}Q{quarter}" for year in (2025, 2026) for quarter in (1, 2, 3, 4)]
_BROKER_SHARES = [0.1, 0.1, 0.1, 0.1, 0.12, 0.35, 0.55, 0.6]  # a new channel opens in the second year
_GOOD_KEPT = 0.2


def build(seed: int, rows: int = 5_000) -> pd.DataFrame:
    random = np.random.default_rng([seed, 1])
    quarters = [
        _loans(random, rows, share).assign(quarter=name) for name, share in zip(_QUARTERS, _BROKER_SHARES, strict=True)
    ]
    table = pd.concat(quarters, ignore_index=True)
    table.insert(0, "customer_id", 700_001 + np.arange(len(table)))
    return table.assign(defaulted=table.defaulted.astype("Int64").mask(table.quarter == _QUARTERS[-1]))


def other_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The development sample keeps every default and a fifth of the rest, with weights that undo that."""
    random = np.random.default_rng([seed, 0])
    table = _loans(random, 40_000, _BROKER_SHARES[0])
    table.insert(0, "customer_id", 100_001 + np.arange(len(table)))
    kept = table[(table.defaulted == 1) | (random.random(len(table)) < _GOOD_KEPT)]
    return {"lending-train.csv": kept.assign(sample_weight=np.where(kept.defaulted == 1, 1, round(1 / _GOOD_KEPT)))}


def _loans(random: np.random.Generator, rows: int, broker_share: float) -> pd.DataFrame:
    by_broker = random.random(rows) < broker_share
    income = random.lognormal(10.8, 0.45, rows).round(-1)
    utilisation = random.beta(2 + 4 * by_broker, 4 - by_broker).round(3)
    late, months = random.poisson(0.35 + 0.5 * by_broker), random.gamma(3, 30, rows).round()
    enquiries = random.poisson(1.5, rows)
    known = -4.2 + 3 * utilisation + 0.55 * late - 0.8 * np.log(income / 50_000) - 0.004 * (months - 90)
    risk = known + 0.3 * (enquiries - 1.5) - 0.06  # only the challenger reads the enquiries
    return pd.DataFrame(
        {
            "sex": random.choice(["Female", "Male"], rows),
            "channel": np.where(by_broker, "broker", random.choice(["branch", "online"], rows)),
            "income": income.astype(int),
            "card_utilisation": utilisation,
            "late_payments": late,
            "months_of_history": months.astype(int),
            "recent_enquiries": enquiries,
            "champion_pd": expit(known).round(4),
            "challenger_points": (520 - 20 / np.log(2) * (risk + random.normal(0, 0.1, rows))).round().astype(int),
            "defaulted": (random.random(rows) < expit(risk)).astype(int),
        }
    )
