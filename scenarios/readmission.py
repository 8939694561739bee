"""Thirty-day readmission, where part of what brings Medicaid patients back is not in the chart."""

import numpy as np
import pandas as pd
from scipy.special import expit

from .simulate import outcomes, standard

CONFIG = """\
target = "readmitted"
groups = ["insurance"]
cost_fn = 3000
cost_fp = 600
currency = "$"
outcome = "readmissions"
model_name = "30-day readmission"
purpose = "Choose patients for a nurse-led follow-up after discharge."
population = "Adults discharged from one hospital's medical wards."
cost_source = "Invented for this example: a follow-up costs $600, and saves $3,000 net for a patient who would return."
data_note = "The patients are simulated."
"""
# Each insurer's share of patients and readmission rate.
INSURERS = {"medicare": (0.55, 0.21), "medicaid": (0.18, 0.31), "private": (0.22, 0.16), "self_pay": (0.05, 0.28)}


def build(seed: int, rows: int = 4_200) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    sizes = [round(share * rows) for share, _ in INSURERS.values()]
    insurance = random.permutation(np.resize(np.repeat(list(INSURERS), sizes), rows))
    illness = random.normal(size=rows) + 0.2 * (insurance == "self_pay") - 0.15 * (insurance == "private")

    def reading(mean: float, spread: float, link: float) -> np.ndarray:
        return np.asarray(mean + spread * (link * illness + np.sqrt(1 - link**2) * random.normal(size=rows)))

    chart = pd.DataFrame(
        {
            "patient_id": [f"P{number:07d}" for number in random.choice(10_000_000, rows, replace=False)],
            "age": np.clip(reading(0, 11, 0.2) + np.where(insurance == "medicare", 74, 52), 18, 99).round().astype(int),
            "sex": random.choice(["female", "male"], rows),
            "admission_type": np.where(reading(0, 1, 0.4) > -0.4, "emergency", "planned"),
            "diagnosis": random.choice(
                ["heart failure", "COPD", "pneumonia", "diabetes", "kidney disease", "other"],
                rows,
                p=[0.2, 0.15, 0.15, 0.15, 0.1, 0.25],
            ),
            "length_of_stay": 1 + random.poisson(np.exp(1.2 + 0.35 * illness)),
            "prior_admissions": random.poisson(np.exp(-0.3 + 0.65 * illness)),
            "emergency_visits": random.poisson(np.exp(-0.4 + 0.5 * illness)),
            "comorbidity_index": random.binomial(12, expit(-1.1 + 0.6 * illness)),
            "medications": random.poisson(np.exp(2.2 + 0.25 * illness)),
            "haemoglobin": reading(12.4, 1.7, -0.5).round(1),
            "sodium": reading(138, 3.5, -0.35).round(),
            "hba1c": np.where(random.random(rows) < 0.3, np.nan, np.exp(reading(1.85, 0.17, 0.25)).round(1)),
            "discharged_to": np.array(["home", "home care", "nursing facility"])[
                np.digitize(reading(0, 1, 0.5), [0.3, 1.1])
            ],
            "follow_up_booked": random.random(rows) < 0.6,
            "insurance": insurance,
        }
    )
    clinical = 2.2 * standard(
        0.9 * np.sqrt(chart.prior_admissions) + 0.3 * chart.comorbidity_index + 0.25 * chart.emergency_visits
        + 0.1 * chart.length_of_stay - 0.18 * chart.haemoglobin - 0.5 * chart.follow_up_booked
        + 0.6 * chart.diagnosis.isin(["heart failure", "COPD"]) + 0.4 * (chart.discharged_to == "nursing facility")
    )  # fmt: skip
    # Unstable housing or no way to reach a pharmacy: strong, and recorded nowhere.
    unrecorded = 8.0 * ((insurance == "medicaid") & (random.random(rows) < 0.19))
    chart["readmitted"] = 0
    for name, (_, rate) in INSURERS.items():
        insured = insurance == name
        chart.loc[insured, "readmitted"] = outcomes((clinical + unrecorded)[insured], rate, random)
    return chart
