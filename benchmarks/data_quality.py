"""How often is a planted fault found, and how often does a clean table raise an alarm?"""

import os
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import auditor
from benchmarks.faults import FAULTS, plant

CLEAN_TABLES = 20  # for each run
# Each public table's target, positive value and a group column.
REAL = {
    "telco.csv": ("Churn", "Yes", "gender"),
    "adult.csv": ("income-per-year", ">50K", "sex"),
    "german.csv": ("credit", "2", "housing"),
    "stroke.csv": ("stroke", "1", "Residence_type"),
    "law_school.csv": ("pass_bar", "1.0", "race"),
}


@cache
def real_table(name):
    target, positive, group = REAL[name]
    table = pd.read_csv(Path(os.environ["AUDITOR_REAL_DATA"], name), dtype={target: str, group: str}, na_values=[" "])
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


def found_in_sample(random, fault):
    table = real_table(random.choice(list(REAL)))
    return is_found(fault, table.sample(min(len(table), 5_000), random_state=random, ignore_index=True), random)


def alarms(random):
    return {finding.code for finding in auditor.check(clean_table(random), "y", groups="g", jobs=1).open_findings}


def measure(trial):
    found = defaultdict(list)
    for line, (fault, (code, _)) in enumerate(FAULTS.items()):
        found[code].append(np.mean(trial.results(partial(found_in_sample, fault=fault), line)))
    raised = replace(trial, runs=CLEAN_TABLES * trial.runs).results(alarms)

    def row(name, shares, alarmed):
        return [name, len(shares), f"{np.mean(shares):.0%}" if shares else "", f"{np.mean(alarmed):.1%}"]

    rows = [
        row(f"`{code}`", found[code], [code in each for each in raised]) for code in sorted(set(found).union(*raised))
    ]
    rows.append(row("All", np.concatenate(list(found.values())).tolist(), list(map(bool, raised))))
    trial.write(["Check", "Kinds of fault", "Found", f"Open on {len(raised):,} clean tables"], rows)
