"""Rare machine failures, where a miss costs a hundred inspections."""

import numpy as np
import pandas as pd

from .simulate import outcomes, standard

CONFIG = """\
target = "failure"
groups = ["line"]
cost_fn = 500_000
cost_fp = 5_000
currency = "$"
outcome = "failures"
model_name = "Predictive maintenance"
purpose = "Choose machines to stop and inspect."
cost_source = "Invented for this example: an inspection costs $5,000, and one in time saves $500,000 net."
data_note = "The readings are simulated."
"""
# Five sensors of each kind: the usual reading and its spread.
_SENSORS = {
    "temperature": (70, 6),
    "vibration": (3, 0.5),
    "pressure": (6, 0.4),
    "current": (40, 4),
    "acoustic": (78, 3),
}


def build(seed: int, rows: int = 100_000) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table = pd.DataFrame()
    level = {}
    for kind, (usual, spread) in _SENSORS.items():
        shared = random.normal(size=rows)
        for number in range(1, 6):
            level[kind, number] = 0.7 * shared + 0.71 * random.normal(size=rows)
            table[f"{kind}_{number}"] = (usual + spread * level[kind, number]).round(3)
    # A worn bearing shakes and runs hot; a leak drops the pressure while the motor works harder.
    strain = (
        1.2 * level["vibration", 1] + level["temperature", 2] - 0.6 * level["pressure", 3] + 0.4 * level["current", 1]
    )
    table["line"] = random.choice(["A", "B", "C"], rows, p=[0.4, 0.35, 0.25])
    return table.assign(failure=outcomes(2.4 * standard(strain), 0.004, random))
