"""How often is a planted fault found, and how often does a clean table raise an alarm?"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import auditor
from benchmarks.faults import FAULTS, plant

# Each public table's target, positive value and a group column.
REAL = {
    "telco.csv": ("Churn", "Yes", "gender"),
    "adult.csv": ("income-per-year", ">50K", "sex"),
    "german.csv": ("credit", "2", "housing"),
    "stroke.csv": ("stroke", "1", "Residence_type"),
    "law_school.csv": ("pass_bar", "1.0", "race"),
}


def real_table(folder, name):
    target, positive, group = REAL[name]
    table = pd.read_csv(folder / name, dtype={target: str, group: str}, na_values=[" "])
    return table.assign(y=(table.pop(target) == positive).astype(int), g=table.pop(group)).drop(
        columns=[target, group, "id", "fnlwgt"],  # faults are planted in features, and adult's weight is none
        errors="ignore",
    )


def reports(table, code, **options):
    findings = auditor.check(table, "y", groups="g", jobs=1, **options).findings
    return {f.message for f in findings if f.code == code and f.status not in ("pass", "skipped")}


def is_found(fault, table, random):
    """Found means that the check says something that it did not say of the table before."""
    code = FAULTS[fault][0]
    planted, options = plant(fault, table, random)
    return bool(reports(planted, code, **options) - reports(table, code))


def clean_table(random):
    """Any size, balance and mix of columns, with honest signal that is often strong."""
    rows, rate = int(random.choice([1_000, 3_000, 10_000])), random.choice([0.05, 0.1, 0.25, 0.5, 0.85])
    shared, columns, risk = random.normal(size=rows), {}, np.zeros(rows)
    for at in range(random.integers(4, 25)):
        latent = 0.5 * shared + random.normal(size=rows)
        risk += latent * random.normal(0, 1.2 if at < 3 else 0.15)
        shapes = [
            latent,
            np.exp(latent),
            random.poisson(np.exp(latent / 2)),
            latent > 0.5,
            np.char.add("v", np.digitize(latent, [-1, 0, 0.7, 1.5]).astype(str)),
        ]
        columns[f"x{at}"] = pd.Series(shapes[random.integers(5) if at else 0]).mask(
            random.random(rows) < random.choice([0, 0, 0.1])
        )
    risk += random.logistic(size=rows)
    columns["opened"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(900, size=rows), unit="D")
    return pd.DataFrame(columns).assign(
        g=random.choice(list("abcd"), rows, p=[0.55, 0.22, 0.18, 0.05]),
        y=(risk > np.quantile(risk, 1 - rate)).astype(int),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real_data", type=Path, help="a folder with " + ", ".join(REAL))
    parser.add_argument("--runs", type=int, default=4, help="samples of each real table, for each fault")
    parser.add_argument("--clean", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    tables = [real_table(arguments.real_data, name) for name in REAL]
    print("| Planted fault | Code | Found |\n|---|---|---|")
    for fault, (code, _) in FAULTS.items():
        samples = [
            t.sample(min(len(t), 5_000), random_state=random, ignore_index=True) for t in tables * arguments.runs
        ]
        print(
            f"| {fault} | `{code}` | {np.mean([is_found(fault, sample, random) for sample in samples]):.0%} |",
            flush=True,
        )
    alarms = [auditor.check(clean_table(random), "y", groups="g", jobs=1).open_findings for _ in range(arguments.clean)]
    codes = pd.Series([finding.code for found in alarms for finding in found]).value_counts().to_dict()
    print(f"\nClean tables with a review or a fail: {np.mean(list(map(bool, alarms))):.1%} {codes}")


if __name__ == "__main__":
    main()
