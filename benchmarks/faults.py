"""One way to plant each kind of fault in a clean table.

The table has a 0/1 target `y`, a group column `g`, and at least one continuous and one text feature.
Each function returns the faulty table and any options that the audit needs.
"""

import numpy as np
import pandas as pd


def _some(table, random, share):
    chosen = np.zeros(len(table), bool)
    chosen[random.choice(len(table), max(1, round(share * len(table))), replace=False)] = True
    return chosen


def _rare(table):
    return table.y == int(table.y.mean() <= 0.5)


def _number(table):
    return table.drop(columns=["y", "g"]).select_dtypes("number").nunique().idxmax()


def _days(table, random):
    return pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1_000, size=len(table)), unit="D"))


def _grade(table, random):
    return pd.Series(random.choice(["gold", "silver", "light blue"], len(table)))


def _spoil(table, rows, value):
    name = _number(table)
    return table.assign(**{name: table[name].astype(object).mask(rows, value)})


def _second_group(table):
    return table.g == table.g.value_counts().index[1]


def _drifting(table, random):
    later = random.random(len(table)) + 0.25 * _rare(table)
    return table.assign(opened=pd.Timestamp("2020-01-01") + pd.to_timedelta((800 * later).round(), unit="D"))


def _shifting(table, random):
    days = _days(table, random)
    return table.assign(opened=days, fee=random.normal(size=len(table)) + 1.5 * (days > days.median())), {
        "time": "opened"
    }


def _conflicting(table, random):
    return pd.concat([table, table[_some(table, random, 0.03)].assign(y=lambda t: 1 - t.y)], ignore_index=True)


def _strayed(marked, random):
    """With 1% of all rows the other way."""
    return marked ^ _some(marked, random, 0.01)


def _coded(table, random):
    codes = pd.Series(random.integers(1, 29, len(table))).replace(11, 12)
    return table.assign(disposition=codes.mask(~_rare(table) & _some(table, random, 0.2), 11))


def _words(table, random):
    vocabulary = ["called", "late", "about", "the", "unpaid", "bill", "asked", "for", "more", "time"]
    return [" ".join(words) for words in random.choice(vocabulary, (len(table), 7))]


# The fault, the code that must report it, and how to plant it.
FAULTS = {
    "A copy of the target, 3% flipped": ("target-leak", lambda t, r: t.assign(status=t.y ^ _some(t, r, 0.03))),
    "The target plus a little noise": ("target-leak", lambda t, r: t.assign(level=t.y + r.normal(0, 0.02, len(t)))),
    "A value that implies the outcome": (
        "target-leak",
        lambda t, r: t.assign(step=_grade(t, r).mask(_rare(t) & _some(t, r, 0.3), "closed")),
    ),
    "A date only for positives": ("target-leak", lambda t, r: t.assign(closed=_days(t, r).where(t.y == 1))),
    "A date for a tenth of the rarer class": (
        "target-leak",
        lambda t, r: t.assign(closed=_days(t, r).where(_rare(t) & _some(t, r, 0.1))),
    ),
    "A value for half of the commoner class": (
        "target-leak",
        lambda t, r: t.assign(renewal=pd.Series(r.normal(size=len(t))).where(~_rare(t) & _some(t, r, 0.5))),
    ),
    "An amount that is zero for the commoner class": (
        "target-leak",
        lambda t, r: t.assign(refund=r.gamma(2, 50, len(t)) * (_rare(t) & _some(t, r, 0.4))),
    ),
    "An amount that is zero for the rarer class": (
        "target-leak",
        lambda t, r: t.assign(spent=r.gamma(2, 50, len(t)) * (~_rare(t) & _some(t, r, 0.97))),
    ),
    "A date for positives, with 1% strays": (
        "target-leak",
        lambda t, r: t.assign(closed=_days(t, r).where(_strayed(t.y == 1, r))),
    ),
    "An amount for negatives, with 1% strays": (
        "target-leak",
        lambda t, r: t.assign(spent=r.gamma(2, 50, len(t)) * _strayed(t.y == 0, r)),
    ),
    "A value for the rarer class, with 1% strays": (
        "target-leak",
        lambda t, r: t.assign(step=_grade(t, r).mask(_strayed(_rare(t), r), "closed")),
    ),
    "A code among many that rules the outcome out": ("outcome-ruled-out", _coded),
    "A scale that the target was cut from": (
        "near-perfect-predictor",
        lambda t, r: t.assign(level=t.y + r.random(len(t))),
    ),
    "A value that rules the outcome out": (
        "outcome-ruled-out",
        lambda t, r: t.assign(step=_grade(t, r).mask(~_rare(t) & _some(t, r, 0.2), "exempt")),
    ),
    "A model's output": ("model-output", lambda t, r: t.assign(predicted_prob=0.3 * t.y + 0.7 * r.random(len(t)))),
    "Missing labels": ("missing-labels", lambda t, r: t.assign(y=t.y.mask(_some(t, r, 0.02)))),
    "Outcomes not yet known": (
        "mixed-negatives",
        lambda t, r: (t.assign(y=t.y.astype(str).mask(_some(t, r, 0.05), "pending")), {"positive": 1}),
    ),
    "Group codes that look like a quantity": ("banded-groups", lambda t, r: t.assign(g=r.integers(20, size=len(t)))),
    "A weight that was not named": (
        "unused-weights",
        lambda t, r: t.assign(sample_weight=np.where(_rare(t), 1, 10) * r.uniform(0.9, 1.1, len(t))),
    ),
    "Missing times": (
        "rows-left-out",
        lambda t, r: (t.assign(opened=_days(t, r).mask(_some(t, r, 0.02))), {"time": "opened"}),
    ),
    "Copied rows": ("duplicate-rows", lambda t, r: pd.concat([t, t[_some(t, r, 0.03)]], ignore_index=True)),
    "Copies with the other label": ("conflicting-labels", _conflicting),
    "Twenty of the rarer class": ("few-positives", lambda t, r: t[~_rare(t) | (_rare(t).cumsum() <= 20)]),
    "Missing values": ("missing-values", lambda t, r: _spoil(t, _some(t, r, 0.05), None)),
    "Missing for one group": (
        "missing-by-group",
        lambda t, r: _spoil(t, _some(t, r, 0.05) | (_second_group(t) & _some(t, r, 0.3)), None),
    ),
    "Missing for one class": (
        "missing-by-class",
        lambda t, r: _spoil(t, _some(t, r, 0.05) | (_rare(t) & _some(t, r, 0.25)), None),
    ),
    "A question mark for missing": (
        "hidden-missing",
        lambda t, r: t.assign(grade=_grade(t, r).mask(_some(t, r, 0.05), "?")),
    ),
    "999 for missing": (
        "hidden-missing",
        lambda t, r: t.assign(visits=np.where(_some(t, r, 0.05), 999, r.poisson(4, len(t)))),
    ),
    "-1 for missing": (
        "hidden-missing",
        lambda t, r: t.assign(visits=np.where(_some(t, r, 0.05), -1, r.poisson(4, len(t)))),
    ),
    "999 for missing, in 2% of rows": (
        "hidden-missing",
        lambda t, r: t.assign(weeks=np.where(_some(t, r, 0.02), 999, r.integers(0, 300, len(t)))),
    ),
    "365243 for missing, in 2% of rows": (
        "hidden-missing",
        lambda t, r: t.assign(days=np.where(_some(t, r, 0.02), 365_243, -r.integers(20, 15_000, len(t)))),
    ),
    "97, 98 and 99 for missing": (
        "hidden-missing",
        lambda t, r: t.assign(visits=np.where(_some(t, r, 0.02), r.integers(97, 100, len(t)), r.poisson(4, len(t)))),
    ),
    "1900-01-01 for missing, in 2% of rows": (
        "hidden-missing",
        lambda t, r: t.assign(seen=_days(t, r).mask(_some(t, r, 0.02), pd.Timestamp("1900-01-01"))),
    ),
    "One row that breaks a rule": (
        "broken-expectation",
        lambda t, r: (
            t.assign(age=np.where(_some(t, r, 0), 17, r.integers(18, 90, len(t)))),
            {"expect": {"age": {"min": 18}}},
        ),
    ),
    "An identifier with a glued name": (
        "identifier-column",
        lambda t, r: t.assign(MEMBERNO=r.choice(10**6, len(t), replace=False)),
    ),
    "Account numbers under any name": (
        "identifier-column",
        lambda t, r: t.assign(konto=r.choice(10**8, len(t), replace=False) + 7 * 10**8),
    ),
    "Stray marks around three values": (
        "category-spellings",
        lambda t, r: t.assign(grade=_grade(t, r).mask(_some(t, r, 3 / len(t)), "_gold*")),
    ),
    "An identifier": ("identifier-column", lambda t, r: t.assign(token=r.permutation(len(t)) + 50_000)),
    "Repeated people": ("repeated-subjects", lambda t, r: t.assign(client_id=r.integers(len(t) // 3, size=len(t)))),
    "A constant": ("constant-column", lambda t, r: t.assign(country="PT")),
    "A column in other units": ("near-copy-columns", lambda t, r: t.assign(converted=t[_number(t)] * 2.54)),
    "Categories under other names": (
        "near-copy-columns",
        lambda t, r: t.assign(grade=_grade(t, r)).assign(letter=lambda g: g.grade.str[1:3]),
    ),
    "Free text": ("free-text", lambda t, r: t.assign(log=_words(t, r))),
    "Stray text among numbers": ("stray-text", lambda t, r: _spoil(t, _some(t, r, 0.01), "see file")),
    "Another letter case": (
        "category-spellings",
        lambda t, r: t.assign(grade=_grade(t, r).mask(_some(t, r, 0.03), "Gold")),
    ),
    "Other punctuation": (
        "category-spellings",
        lambda t, r: t.assign(grade=_grade(t, r).mask(_some(t, r, 0.03), "light-blue")),
    ),
    "Infinities": ("infinite-values", lambda t, r: _spoil(t, _some(t, r, 0.002), "inf")),
    "A value a thousand times too large": (
        "extreme-values",
        lambda t, r: _spoil(t, _some(t, r, 0.001), 1_000 * t[_number(t)].max()),
    ),
    "A small group": ("small-groups", lambda t, r: t.assign(g=t.g.mask(_some(t, r, 15 / len(t)), "few"))),
    "Outcome rates that differ": (
        "outcome-rates-differ",
        lambda t, r: t.assign(g=np.where(r.random(len(t)) < 0.3 + 0.25 * _rare(t), "p", "q")),
    ),
    "A stand-in for the group": (
        "group-proxy",
        lambda t, r: t.assign(height=r.normal(size=len(t)) + 2 * _second_group(t)),
    ),
    "Sorted by the target": ("sorted-by-target", lambda t, r: t.sort_values("y")),
    "A drifting outcome rate": ("outcome-drift", _drifting),
    "A drifting feature": ("feature-drift", _shifting),
}


def plant(fault, table, random):
    planted = FAULTS[fault][1](table, random)
    return planted if isinstance(planted, tuple) else (planted, {})
