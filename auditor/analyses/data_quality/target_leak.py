"""Columns that give the outcome away."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.population.dataset import Dataset
from auditor.population.leaks import Leak


def find(data: Dataset) -> Iterator[Problem]:
    for kept in (False, True):
        leaks = {name: leak for name, leak in data.leaks.items() if (name in data.spec.keep) == kept}
        if not leaks:
            continue
        it, gives, was = ("it", "gives", "was") if len(leaks) == 1 else ("they", "give", "were")
        title = f"{words.names(leaks, 8)} {gives} the outcome away"
        action = "Find out when each value is recorded. If it is known before the decision, put it back with --keep."
        if kept:
            title += f", and {was} kept on request"
            action = "Confirm that each value is known before the decision. If not, the model's figures are too good."
        elif data.spec.supplied:
            action = "Confirm that your model did not use what is only known after the outcome."
        else:
            title += f", so {it} {was} left out"
        evidence = " ".join(_evidence(name, leak) for name, leak in list(leaks.items())[:8])
        yield Problem("review", list(leaks), f"{title}.", evidence, action)


def _evidence(name: str, leak: Leak) -> str:
    column, side = words.quoted(name), "positive" if leak.label else "negative"
    if leak.kind == "copy":
        return f"{column} matches the target in {words.percent(leak.agreeing / leak.rows)} of rows."
    where = {"value": words.quoted(leak.value or ""), "filled": "filled in", "empty": "empty", "nonzero": "not zero"}[
        leak.kind
    ]
    return f"Where {column} is {where}, {leak.agreeing:,} of {leak.rows:,} rows are {side}."


CHECK = Check(
    "target-leak",
    "columns that give the outcome away",
    "No column gives the outcome away.",
    find,
    ("target",),
    needs_labels=False,
)
