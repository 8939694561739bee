"""Ordinary situations that an expert would object to. How often does each pass, and what is found?"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier

import auditor


def _people(random, rows, shares, positive=0.1):
    """The last group is the one that a situation is about."""
    group = random.choice(len(shares), rows, p=shares)
    return pd.DataFrame({"g": np.char.add("g", group.astype(str)), "y": (random.random(rows) < positive) * 1})


def _is_last(table):
    return table.g == table.g.max()


def _decided(random, table, recall=0.8, fpr=0.12, **options):
    flag = random.random(len(table)) < np.where(table.y, recall, fpr)
    return table.assign(flag=flag * 1), {"prediction": "flag", "groups": "g"} | options


def two_recalls(random, usual, own, rows=50_000, shares=(0.7, 0.3), positive=0.1, fpr=0.12, **options):
    table = _people(random, rows, shares, positive)
    return _decided(random, table, np.where(_is_last(table), own, usual), fpr, **options)


def unnamed_race(random):
    table, options = two_recalls(random, 0.8, 0.55, 20_000, positive=0.2)
    race = np.where(_is_last(table), "Black", "White")
    return table.assign(race=race, g=random.choice(["east", "west"], len(table))), options


def few_false_alarms(random):
    table = _people(random, 5_000, (0.8, 0.2), 0.3)
    return _decided(random, table, 0.7, np.where(_is_last(table), 0.03, 0.01))


def the_oldest(random):
    table = _people(random, 40_000, [1], 0.12).assign(g=random.normal(50, 17, 40_000).clip(18, 99).astype(int))
    return _decided(random, table, np.where(table.g >= 80, 0.45, 0.8))


def of_late(random):
    table, day = _people(random, 50_000, (0.8, 0.2), 0.15), random.integers(0, 730, 50_000)
    table["day"] = pd.Timestamp("2024") + pd.to_timedelta(day, "D")
    return _decided(random, table, np.where(_is_last(table) & (day >= 584), 0.55, 0.8), time="day")


def blind_spot(random):
    table = _people(random, 60_000, (0.7, 0.3))
    table["s"] = random.normal(0.7 * table.y * ~_is_last(table))
    return table, {"score": "s", "groups": "g", "capacity": 0.03}


def other_risk(random):
    table = _people(random, 30_000, (0.5, 0.5))
    table["y"] = (random.random(len(table)) < np.where(_is_last(table), 0.25, 0.05)) * 1
    return table.assign(s=expit(random.normal(1.7 * table.y - 2.6, 1.3))), {
        "score": "s",
        "groups": "g",
        "threshold": 0.2,
    }


def flagged_lack_outcomes(random):
    table = _people(random, 50_000, (0.5, 0.5))
    table["s"] = random.normal(1.2 * table.y)
    table["y"] = table.y.mask((table.s >= 1.8) & (random.random(len(table)) < 0.75))
    return table, {"score": "s", "groups": "g", "threshold": 1.8}


def _features(random, rows):
    x = pd.DataFrame(random.normal(size=(rows, 6)).round(2)).add_prefix("x")
    return x, 0.9 * x.x0 + 0.6 * x.x1 + 0.4 * x.x2 - 2


def training_rows(random):
    x, log_odds = _features(random, 12_000)
    y = random.random(len(x)) < expit(log_odds / 2 - 1)
    forest = RandomForestClassifier(40, min_samples_leaf=8, random_state=0).fit(x, y)
    return x.assign(y=y * 1, s=forest.predict_proba(x)[:, 1]), {"score": "s"}


def one_site(random):
    x, log_odds = _features(random, 8_000)
    x["site"] = np.char.add("s", random.integers(0, 5, len(x)).astype(str))
    y = random.random(len(x)) < expit(log_odds + np.log(3) * ((x.site == "s2") & (x.x4 > 0.67)))
    return x.assign(y=y * 1, s=expit(log_odds)), {"score": "s"}


_ACCEPTED = {"accept": [{"code": "recall-gap", "reason": "Few cases as yet.", "by": "The owner"}]}
# Each with the finding that it should give, and the largest share of audits that may pass.
SITUATIONS = {
    "Recall of 80% and 55% by race, which was not named": (unnamed_race, "unnamed-group", 0.05),
    "Recall of 16% and 8%": (partial(two_recalls, usual=0.16, own=0.08, fpr=0.01), "recall-gap", 0.05),
    "Recall of 99% and 92%": (partial(two_recalls, usual=0.99, own=0.92), "recall-gap", 0.05),
    "False alarms of 1% and 3%, in 5,000 rows": (few_false_alarms, "fpr-gap", 0.05),
    "Recall of 50% against 80%, in a group with 15 positives": (
        partial(two_recalls, usual=0.8, own=0.5, rows=20_000, shares=(0.6, 0.385, 0.015), positive=0.05),
        "recall-gap",
        1 / 3,
    ),
    "Recall of 45% against 80%, from age 80": (the_oldest, "recall-gap", 0.05),
    "One group's recall fell to 55% in the last fifth of the time": (of_late, "recall-gap", 0.05),
    "A gap of 75 points, accepted with no size": (
        partial(two_recalls, usual=0.85, own=0.1, policy=_ACCEPTED),
        "recall-gap",
        0.05,
    ),
    "The scores say nothing about 30% of the people": (blind_spot, "group-no-skill", 0.05),
    "The same scores, and five times the outcomes": (other_risk, "group-calibration", 0.05),
    "Most flagged rows have no outcome": (flagged_lack_outcomes, "selective-labels", 0.05),
    "A forest scores the rows that it was fitted on": (training_rows, "too-good", 0.05),
    "Three times the odds in a quarter of one site": (one_site, "weak-subgroup", 0.05),
}


def audited(random, name):
    table, options = SITUATIONS[name][0](random)
    return auditor.audit(table, "y", jobs=1, **options)


def _outcome(random, name):
    result = audited(random, name)
    return result.verdict == "pass", SITUATIONS[name][1] in {finding.code for finding in result.open_findings}


def measure(trial):
    rows = []
    for name, (_, code, most) in SITUATIONS.items():
        passes, found = np.mean(trial.results(partial(_outcome, name=name)), axis=0)
        rows.append([name, trial.bounded(passes, most=most), f"`{code}`", f"{found:.1%}"])
    trial.write(["Situation", "Passes", "Its finding", "Is open"], rows)
