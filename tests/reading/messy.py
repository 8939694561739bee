"""Tables with the faults that real exports have, and options to audit them with."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import strategies as st


def clean(rows, random):
    risk = random.normal(size=rows)
    score = (1 / (1 + np.exp(1 - 1.4 * risk))).round(2)
    return pd.DataFrame(
        {
            "site": random.choice(["north", "south", "west", "isle"], rows, p=[0.5, 0.3, 0.185, 0.015]),
            "kind": random.choice(["a", "b", "c"], rows),
            "y": np.where(random.random(rows) < score, "yes", "no"),
            "s": score,
            "flag": (score + random.normal(0, 0.1, rows) > 0.35) * 1,
            "age": random.integers(18, 90, rows),
            "income": random.lognormal(10, 0.6, rows).round(),
            "x": (risk + random.normal(size=rows)).round(4),
            "z": random.normal(size=rows).round(4),
            "day": (pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(700, size=rows), "D")).astype(str),
            "who": [f"p{n}" for n in random.integers(rows // 2, size=rows)],
            "design": random.choice([0.5, 1, 4, 10], rows),
            "times": random.integers(0, 5, rows),
            "price": random.gamma(2, 30, rows).round(2),
        }
    ).astype(str)


def spoil(column, share, *values):
    def apply(table, random):
        rows = random.permutation(len(table))[: max(1, int(share * len(table)))]
        table.iloc[rows, table.columns.get_loc(column)] = random.choice(values, len(rows))
        return table

    return apply


def respell(column, how, share=1.0):
    def apply(table, random):
        chosen = (random.random(len(table)) < share) & table[column].str.fullmatch(r"[\w.-]+")
        return table.assign(**{column: table[column].mask(chosen, table[column][chosen].map(how))})

    return apply


def insert(at, *cells, times=1):
    def apply(table, _):
        row = list(table.columns) if cells == ("header",) else [*cells, *[""] * (table.shape[1] - len(cells))]
        cut = int(at * len(table))
        return pd.concat([table[:cut], pd.DataFrame([row] * times, columns=table.columns), table[cut:]])

    return apply


def number(how):
    return lambda text: how(float(text)) if text.replace(".", "").isdigit() else text


HARMLESS = {
    "no labels": spoil("y", 0.1, "", "NA", "?"),
    "labels only if flagged": lambda t, r: t.assign(y=t.y.mask((t.flag == "0") & (r.random(len(t)) < 0.9), "")),
    "label spellings": respell("y", lambda text: f" {text.upper()}", 0.3),
    "no scores": spoil("s", 0.1, "", "NA", "n/a"),
    "scores in percent": respell("s", number(lambda value: f"{100 * value:.0f}%")),
    "a code for no score": spoil("s", 0.03, "-1.00", "-1"),
    "no decisions": spoil("flag", 0.05, ""),
    "group spellings": respell("site", str.title, 0.4),
    "no groups": spoil("site", 0.1, "", "unknown"),
    "words among ages": spoil("age", 0.03, "90+", "999"),
    "money": respell("income", number("${:,.0f}".format)),
    "words among incomes": spoil("income", 0.04, "refused", "-1", ""),
    "no times": spoil("day", 0.05, "", "NA"),
    "day first": respell("day", lambda text: "/".join(text.split("-")[::-1])),
    "no people": spoil("who", 0.1, "", "NA"),
    "zero weights": spoil("design", 0.05, "0"),
    "copies": lambda t, r: pd.concat([t, t.sample(frac=0.3, random_state=r)]),
    "a few copies": lambda t, r: pd.concat([t, t[:3]]),
    "all twice": lambda t, r: pd.concat([t, t]),
    "relabelled copies": lambda t, r: pd.concat([t, t[:40].assign(y="no")]),
    "empty rows": insert(1, times=30),
    "a header again": insert(0.5, "header"),
    "totals": insert(1, "Total", "", "", "123.5"),
    "a row that starts Sum": lambda t, r: t.assign(site=t.site.mask(np.arange(len(t)) == 50, "Sum")),
    "a sparse row": insert(0.3, *[""] * 8, "0.5"),
    "a note of two lines": spoil("kind", 0.01, "a\nb"),
}
FATAL = {
    "an unreadable score": spoil("s", 0.004, "high", "inf"),
    "an unreadable decision": spoil("flag", 0, "maybe"),
    "no such date": spoil("day", 0, "2024-13-45"),
    "a third label": spoil("y", 0.004, "perhaps"),
    "a negative weight": spoil("design", 0.01, "-2", "-3"),
    "no weight": spoil("design", 0, ""),
    "half a case": spoil("times", 0.01, "1.5"),
    "no cost": spoil("price", 0.02, "", "-4"),
}
MODELS = [
    {"target": "y", "score": "s"},
    {"target": "y", "score": "s", "threshold": 0.3, "cost_fn": "price", "cost_fp": 20},
    {"target": "y", "score": "s", "prediction": "flag", "favourable": "negative"},
    {"target": "y", "prediction": "flag", "metric": "recall,precision,selection"},
    {"target": "y", "score": "s", "capacity": 0.2, "time": "day", "test_from": "2024-03-01"},
    {"target": "y", "score": "s", "cost_fn": 5, "cost_fp": 1, "time": "day", "missing": "-1"},
    {"target": "y", "positive": "no", "score": "s", "lower_is_positive": True, "threshold": 0.3},
    {"score": "s"},
    {"prediction": "flag", "favourable": "positive"},
    {"target": "y", "strategy": "plain", "learner": "logistic", "ignore": ["s", "flag"]},
    {"check": True, "target": "y", "score": "s"},
    {"check": True},
]
RULES = [
    {},
    {"exclude": ["site=north,unknown", "age<30"]},
    {"exclude": ["day<=2024-01-20", "who=", "income>=60000"], "expect": {"who": {"unique": True}}},
    {"expect": {"age": {"min": 25, "max": 70}, "site": {"values": ["north"], "max_missing": 0.05}}},
]
EXTRAS = [{}, {"weight": "design"}, {"count": "times"}, {"id": "who"}, {"id": "who", "weight": "design"}]


@dataclass
class Messy:
    seed: int
    faults: list[str]
    options: dict

    def table(self):
        """As text."""
        random = np.random.default_rng(self.seed)
        table = clean(700, random)
        if "id" not in self.options and self.seed % 2:
            table = table.drop(columns="who").assign(who="")
        for fault in sorted(self.faults, key=list(FATAL | HARMLESS).index):
            table = (FATAL | HARMLESS)[fault](table, random)
        return table.reset_index(drop=True)

    def text(self):
        return self.table().to_csv(index=False, quoting=csv.QUOTE_MINIMAL)

    def typed(self):
        """As pandas would read it."""
        return pd.read_csv(io.StringIO(self.text()))


@st.composite
def messy_tables(draw):
    faults = draw(st.lists(st.sampled_from(list(HARMLESS)), min_size=2, max_size=6, unique=True))
    faults += draw(st.sampled_from([[]] * 12 + [[name] for name in FATAL]))
    groups = draw(st.sampled_from([["site"], ["income"], ["site", "age"], []]))
    options = (
        draw(st.sampled_from(MODELS))
        | draw(st.sampled_from(EXTRAS))
        | draw(st.sampled_from(RULES))
        | {"groups": groups}
    )
    return Messy(draw(st.integers(0, 999)), faults, options)
