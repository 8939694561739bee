"""Subscribers who leave, where a retention offer is cheap and a lost customer dear."""

import numpy as np
import pandas as pd

from .simulate import outcomes, standard

CONFIG = """\
target = "churned"
groups = ["region"]
cost_fn = 180
cost_fp = 5
currency = "$"
outcome = "leavers"
model_name = "Subscriber churn"
purpose = "Choose subscribers for a retention offer."
cost_source = "Invented for this example: an offer costs $5, and saves $180 net for a subscriber who would leave."
data_note = "The subscribers are simulated."
"""


def build(seed: int, rows: int = 20_000) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    interest, trouble = random.normal(size=(2, rows))

    def noise(spread: float) -> np.ndarray:
        return random.normal(0, spread, rows)

    plan = random.choice(3, rows, p=[0.45, 0.35, 0.2])
    table = pd.DataFrame(
        {
            "tenure_months": 1 + random.gamma(1.6, 15, rows).astype(int),
            "plan": np.array(["basic", "standard", "premium"])[plan],
            "contract": random.choice(["monthly", "yearly", "two-year"], rows, p=[0.55, 0.3, 0.15]),
            "monthly_fee": (np.array([12, 22, 35])[plan] + random.gamma(2, 2, rows)).round(2),
            "payment_method": random.choice(["card", "direct debit", "invoice"], rows, p=[0.5, 0.35, 0.15]),
            "auto_renew": random.random(rows) < 0.65,
            "discount_percent": random.choice([0, 10, 20], rows, p=[0.7, 0.2, 0.1]),
            "price_rises": random.poisson(0.6, rows),
            "logins_last_month": random.poisson(np.exp(2.4 + 0.6 * interest)),
            "hours_used": np.exp(2.6 + 0.6 * interest + noise(0.4)).round(1),
            "days_since_login": np.exp(1.4 - 0.7 * interest + noise(0.5)).astype(int),
            "usage_trend": (0.15 * interest + noise(0.2)).round(3),
            "features_used": np.clip(6 + 2 * interest + noise(1.5), 0, 15).astype(int),
            "devices": 1 + random.poisson(1.1, rows),
            "emails_opened": random.poisson(np.exp(0.8 + 0.3 * interest)),
            "support_tickets": random.poisson(np.exp(-0.6 + 0.7 * trouble)),
            "outage_minutes": np.exp(2 + 0.5 * trouble + noise(0.7)).round(),
            "late_payments": random.poisson(0.3, rows),
            "satisfaction": np.where(
                random.random(rows) < 0.4, np.nan, np.clip(7 + interest - trouble + noise(1), 0, 10).round()
            ),
            "referrals": random.poisson(0.25, rows),
            "region": random.choice(["north", "south", "east", "west"], rows, p=[0.3, 0.3, 0.22, 0.18]),
        }
    )
    risk = (
        1.3 * (table.contract == "monthly") - 0.6 * np.log(table.tenure_months) - 0.9 * table.auto_renew
        + 0.7 * np.log1p(table.days_since_login) - 0.6 * np.log1p(table.logins_last_month) - 2 * table.usage_trend
        + 0.5 * table.support_tickets + 0.5 * table.late_payments
        + 0.5 * table.price_rises * (table.discount_percent == 0)
    )  # fmt: skip
    return table.assign(churned=outcomes(2.1 * standard(risk), 0.082, random))
