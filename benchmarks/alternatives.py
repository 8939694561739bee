"""How often does the search confirm a fairer model that is there, and one that is not?"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import auditor

OPTIONS = {"groups": "g", "cost_fn": 3, "cost_fp": 1, "strategy": "plain", "metric": "recall", "jobs": 1}


def population(random, rows, cause):
    """Group "b" has 30% of the rows. A `cause` other than "none" gives it a lower recall."""
    in_b, x = random.random(rows) < 0.3, random.normal(size=(rows, 5))
    log_odds = x[:, :3] @ [1.2, 0.8, 0.5] - 1.6
    area = np.where(random.random(rows) < 0.95, in_b, ~in_b)  # which nearly gives the group away
    if cause == "stand-in":  # it has a weak effect of its own
        log_odds -= 0.55 * area
    if cause in ("unrecorded", "dear"):  # some of the group's outcomes have a cause that no column holds
        log_odds += 6 * (in_b & (random.random(rows) < 0.1)) if cause == "unrecorded" else -1.8 * in_b
        area = random.random(rows) < 0.3 if cause == "unrecorded" else area
    table = (
        pd.DataFrame(x.round(3)).add_prefix("x").assign(area=np.where(area, "east", "west"), g=np.where(in_b, "b", "a"))
    )
    return table.assign(y=(random.random(rows) < expit(log_odds)) * 1)


def gap_and_cost(model, fresh):
    flagged, y = pd.Series(model.predict(fresh) == 1), fresh.y == 1
    return np.ptp(flagged[y].groupby(fresh.g).mean()), 3 * (y & ~flagged).sum() + (flagged & ~y).sum()


def search(random, rows, cause):
    """Whether one is confirmed; and then on fresh rows, the share of the gap that is left and the extra cost."""
    with tempfile.TemporaryDirectory() as folder:
        files = {option: Path(folder, option) for option in ("save_model", "save_alternative")}
        if not auditor.audit(population(random, rows, cause), "y", **OPTIONS, **files).alternatives.confirmed:
            return False, np.nan, np.nan
        fresh = population(random, 300_000, cause)
        (gap, cost), (left, dearer) = (gap_and_cost(auditor.load_model(file), fresh) for file in files.values())
    return True, left / gap, dearer / cost - 1


SETTINGS = {
    "A weak feature stands in for the group: 30,000 rows": (30_000, "stand-in"),
    "No gap: 10,000 rows": (10_000, "none"),
    "A gap from a cause that no column holds: 10,000 rows": (10_000, "unrecorded"),
    "A gap that can be narrowed, and is dear to halve: 10,000 rows": (10_000, "dear"),
}


def measure(trial):
    lines = []
    for name, (rows, cause) in SETTINGS.items():
        confirmed, left, extra = np.array(trial.results(partial(search, rows=rows, cause=cause)), float).T
        halves, wrong = (left <= 0.5) & (extra <= 0.03), (left >= 1) | (extra > 0.03)
        lines.append([name, *(f"{each.mean():.1%}" for each in (confirmed, halves, wrong))])
    header = [
        "Table",
        "Confirmed",
        "And on fresh rows halves the gap within 3%",
        "Confirmed, and is no better or over 3%",
    ]
    trial.write(header, lines)
