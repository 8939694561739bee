"""Applicants screened by a tool, where nobody knows how those turned away would have done."""

import numpy as np
import pandas as pd

CONFIG = """\
score = "screen_score"
prediction = "advanced"
groups = ["sex", "race_ethnicity"]
by = "job_family"
favourable = "positive"
framework = ["nyc-ll-144"]
model_name = "Application screen"
purpose = "Choose applicants for a first interview."
data_note = "The applicants are simulated."
audit_date = 2027-01-04
distribution_date = 2026-01-05
data_source = "Simulated applications to three job families, with sex and race or ethnicity as applicants stated them."
exclusion_reason = "Their rates rest on too few applicants to compare."
"""

# Each family's share of the applicants, its share of women, and the score that advances.
_FAMILIES = {"Engineering": (0.25, 0.3, 64), "Sales": (0.35, 0.5, 62), "Support": (0.4, 0.62, 58)}
_RACES = {
    "White": 0.39,
    "Hispanic or Latino": 0.2,
    "Black or African American": 0.18,
    "Asian": 0.13,
    "Two or More Races": 0.03,
    "Native American or Alaska Native": 0.006,
    "Native Hawaiian or Pacific Islander": 0.004,
    "Declined to state": 0.06,
}


def build(seed: int, rows: int = 12_000) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    shares, women, cut_offs = np.array(list(_FAMILIES.values())).T
    family = random.choice(len(_FAMILIES), rows, p=shares)
    is_woman, years = random.random(rows) < women[family], random.gamma(2, 3, rows).round()
    # The tool marks women down in engineering alone. Most women apply elsewhere, so the totals hide it.
    score = (56 + 0.6 * years + random.normal(0, 12, rows) - 6 * (is_woman & (family == 0))).clip(0, 100).round(1)
    return pd.DataFrame(
        {
            "applicant_id": 100_001 + np.arange(rows),
            "job_family": np.array(list(_FAMILIES))[family],
            "years_of_experience": years.astype(int),
            "sex": np.where(random.random(rows) < 0.04, "", np.where(is_woman, "Female", "Male")),
            "race_ethnicity": random.choice(list(_RACES), rows, p=list(_RACES.values())),
            "screen_score": score,
            "advanced": (score >= cut_offs[family]).astype(int),
        }
    )
