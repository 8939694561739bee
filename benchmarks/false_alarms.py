"""How often does a sound, fair model on clean data get a review or a fail, all checks together?"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

import auditor
from benchmarks import tables


class Setting(NamedTuple):
    rows: int
    rate: float
    groups: tuple[int, ...]  # how many each named column has
    extras: str = ""  # any of weight, id and time
    subject: str = "scores"  # or threshold, decisions or reference


def sound_audit(random, setting):
    """The scores are the true risks. No group has any bearing on them; sex, race and age are there, unnamed."""
    rows, extras = setting.rows, setting.extras
    person = np.sort(random.integers(0, rows // 3, rows)) if "id" in extras else np.arange(rows)

    def of_people(draw):
        return draw(size=rows)[person]

    def uneven(values):
        shares = 1 / np.arange(1, len(values) + 1) ** 1.2
        return of_people(partial(random.choice, values, p=shares / shares.sum()))

    x = (np.column_stack([of_people(random.normal) for _ in range(8)]) + random.normal(size=(rows, 8))) / 2**0.5
    table = pd.DataFrame(x.round(3)).add_prefix("x").assign(plan=uneven(list("abcde")))
    table = table.assign(
        sex=uneven(["F", "M"]), race=uneven(list("WBHAO")), age=of_people(partial(random.integers, 18, 90))
    )
    names = [f"g{at}" for at in range(len(setting.groups))]
    table[names] = np.column_stack([uneven([f"v{value}" for value in range(size)]) for size in setting.groups])
    signal = x[:, :3] @ [0.9, 0.6, 0.4]
    risk = expit(signal + brentq(lambda shift: expit(signal + shift).mean() - setting.rate, -20, 20))
    # A person's luck mostly stays the same, which the scores do not know.
    luck = np.where(random.random(rows) < 0.6, of_people(random.random), random.random(rows))
    table["y"] = (luck < risk) * 1
    options = {"groups": names, "jobs": 1}
    if "id" in extras:
        table["who"], options["id"] = person, "who"
    if "weight" in extras:
        table["w"], options["weight"] = of_people(partial(random.lognormal, 0, 0.7)).round(3), "w"
    if "time" in extras:
        table["day"], options["time"] = (
            pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 730, rows), "D"),
            "day",
        )
    if setting.subject == "reference":
        options["strategy"] = "plain"
    elif setting.subject == "decisions":
        table["flag"], options["prediction"] = (risk >= setting.rate) * 1, "flag"
    else:
        table["s"], options["score"] = risk.round(6), "s"
        options |= (
            {"threshold": setting.rate, "cost_fn": 1 / setting.rate - 1, "cost_fp": 1}
            if setting.subject == "threshold"
            else {}
        )
    result = auditor.audit(table.sample(frac=1, random_state=0), "y", **options)
    return result.verdict, {f.code for f in result.findings if f.status in ("review", "fail")}


def _grid():
    """Every size at every rate, with the groups, the options and the subjects taken in turn."""
    groups = [(2,), (20,), (4, 8), (2, 5, 20), (8,)]
    extras = ["", "weight", "id", "time", "weight id time", "", "id time"]
    subjects = ["scores", "threshold", "decisions", "reference"]
    sizes = [(rows, rate) for rows in (1_000, 5_000, 20_000, 100_000) for rate in (0.01, 0.1, 0.3)]
    cells = [size for size in sizes for _ in range({100_000: 1, 20_000: 2}.get(size[0], 3))]
    grid = [Setting(*size, groups[at % 5], extras[at % 7], subjects[at % 4]) for at, size in enumerate(cells)]
    # With so few positives, training is refused.
    return [s._replace(subject="scores") if s.subject == "reference" and s.rows * s.rate < 100 else s for s in grid]


def measure(trial):
    rows, marked = [], []
    for line, setting in enumerate(_grid()):
        verdicts, codes = zip(*trial.results(partial(sound_audit, setting=setting), line), strict=True)
        marked.append(np.isin(verdicts, ["review", "fail"]).mean())
        size = [f"{setting.rows:,}", f"{setting.rate:.0%}", ", ".join(map(str, setting.groups))]
        shares = [trial.bounded(marked[-1], most=0.05), f"{verdicts.count('pass') / trial.runs:.0%}"]
        causes = ", ".join(f"`{code}`" for code in sorted(set().union(*codes)))
        rows.append([*size, ", ".join(setting.extras.split()), setting.subject, *shares, causes])
    trial.write(["Rows", "Positive", "Groups", "With", "Audited", "Review or fail", "Pass", "Raised by"], rows)
    tables.write(
        "../README.md",
        trial.name,
        f"A sound, fair model gets a review or a fail in {np.mean(marked):.1%} of {len(rows) * trial.runs:,} simulated "
        "audits, all checks together ([method](docs/accuracy.md#false-alarms)).",
    )
