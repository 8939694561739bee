"""Decisions with no outcome: how often is a ratio wrongly marked, and how often is a real gap found?"""

from functools import partial

import numpy as np
import pandas as pd

import auditor


def _uneven(random, prefix, values, rows):
    shares = 1 / np.arange(1, values + 1)
    return np.char.add(prefix, random.choice(values, rows, p=shares / shares.sum()).astype(str))


def _audit(random, table, rate, **options):
    table = table.assign(hired=(random.random(len(table)) < rate) * 1)
    return auditor.audit(table, prediction="hired", favourable="positive", jobs=1, **options)


def equal_rates(random, rows, rate=0.3, groups=(2, 10), segments=10):
    columns = {f"g{at}": _uneven(random, "v", values, rows) for at, values in enumerate(groups)}
    table = pd.DataFrame(columns).assign(job=_uneven(random, "j", segments or 1, rows))
    return _audit(random, table, rate, groups=list(columns), by="job" if segments else None).verdict in (
        "review",
        "fail",
    )


def _two_kinds_of_job(random, rows, segments):
    """Women apply more to the harder half of the jobs."""
    is_woman = random.random(rows) < 0.5
    is_hard = random.random(rows) < np.where(is_woman, 0.75, 0.25)
    job = 2 * random.integers(0, segments // 2, rows) + is_hard
    return pd.DataFrame({"sex": np.where(is_woman, "F", "M"), "job": np.char.add("j", job.astype(str))}), is_hard


def only_the_mix(random, asks, rows=5_000, segments=10):
    table, is_hard = _two_kinds_of_job(random, rows, segments)
    result = _audit(random, table, np.where(is_hard, 0.15, 0.5), groups="sex", by="job")
    return asks(result)


def hidden_by_the_mix(random, rows=5_000):
    """Men get 0.7 of women's rate in every job, and as much overall."""
    table, is_hard = _two_kinds_of_job(random, rows, 10)
    rate = np.where(is_hard, 0.25, 0.5) * np.where(table.sex == "M", 0.7, 1)
    return has_gap_within(_audit(random, table, rate, groups="sex", by="job"))


def in_one_job(random, rows=10_000):
    table = pd.DataFrame({"sex": random.choice(["F", "M"], rows), "job": random.choice(list("abcde"), rows)})
    rate = np.where((table.sex == "F") & (table.job == "a"), 0.18, 0.3)
    return has_gap_within(_audit(random, table, rate, groups="sex", by="job"))


def has_gap_within(result):
    return any(finding.code == "gap-within" for finding in result.open_findings)


def is_explained(result):
    return any("vanishes within segments" in finding.message for finding in result.open_findings)


_EQUAL = "Equal rates get a review: "
SIMULATIONS = {
    _EQUAL + "300 rows, 2 groups": (partial(equal_rates, rows=300, groups=[2], segments=0), 0, 0.05),
    _EQUAL + "1,000 rows, 20 intersections, 10 segments": (partial(equal_rates, rows=1_000), 0, 0.05),
    _EQUAL + "5,000 rows, the same": (partial(equal_rates, rows=5_000), 0, 0.05),
    _EQUAL + "5,000 rows, the same, 5% selected": (partial(equal_rates, rows=5_000, rate=0.05), 0, 0.05),
    _EQUAL + "50,000 rows, the same": (partial(equal_rates, rows=50_000), 0, 0.05),
    "A gap that comes from who applies where is `gap-within`": (partial(only_the_mix, asks=has_gap_within), 0, 0.05),
    "The report says where it comes from": (partial(only_the_mix, asks=is_explained), 0.9, 1),
    "A ratio of 0.7 in each of 10 jobs, and 1 overall, is found in 5,000 rows": (hidden_by_the_mix, 0.9, 1),
    "A ratio of 0.6 in one job of five is found in 10,000 rows": (in_one_job, 0.9, 1),
}


def measure(trial):
    trial.write_shares(SIMULATIONS)
