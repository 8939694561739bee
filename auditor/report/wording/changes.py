"""The lines of a comparison."""

from collections.abc import Callable
from functools import partial
from typing import Any

from auditor import words
from auditor.report import phrases
from auditor.results.basics import METRIC_NAMES
from auditor.results.facts.changes import RawChange, Standing
from auditor.results.followups import Change


def word_change(raw: RawChange, currency: str, flags_deny: bool = False) -> Change:
    name, spell = _name_and_spelling(raw, currency)
    if flags_deny and raw.metric == "selection":  # a rise in the "selection rate" would read as more approvals
        name = name.replace("Selection rate", "Share flagged", 1)
    old, new = spell(raw.old), spell(raw.new)
    # A figure that moved by less than its last digit would read as a misprint.
    unseen = raw.reading == "noise" and old == new
    return Change(
        section=raw.section,
        name=name,
        old=old,
        new=new,
        reading="same" if unseen else raw.reading,
        severity=raw.severity,
        column=raw.column,
        metric=raw.metric if raw.column else None,
    )


def _gap(gap: tuple[float, tuple[float, float] | None]) -> str:
    value, change = gap
    interval = f", a change of {' to '.join(map(phrases.in_points, change))}" if change else ""
    return phrases.points(value) + interval


def _checks(checks: list[tuple[str, str]]) -> str:
    named = (f"{code} by {words.short(column)}" if column else code for code, column in checks)
    return words.listing(named, 6) or "not checked"


def _name_and_spelling(raw: RawChange, currency: str) -> tuple[str, Callable[[Any], str]]:
    about, metric = words.short(raw.about), METRIC_NAMES[raw.metric].capitalize() if raw.metric else ""
    percent, area = partial(phrases.percent, decimals=1), partial(phrases.figure, decimals=3)
    lines: dict[str, tuple[str, Callable[[Any], str]]] = {
        "data": ("Data", lambda file: f"{file[0]} ({file[1][:8]})"),
        "subject": ("Audited", lambda subject: subject.replace("_", " ")),
        "positive": ("Positive", _positive),
        "rows": ("Rows audited", words.count),
        "weighting": ("Weighting", lambda how: f"{words.short(how[1])}, as a {how[0]}" if how else "none"),
        "looser_policy": ("Looser than the default", lambda ways: "; ".join(ways) or "no"),
        "positive_rate": ("Positive rate", percent),
        "column": (f"Column {about}", lambda use: f"{use[0]}, {use[1] or 'in use'}" if use else "absent"),
        "missing": (f"Missing in {about}", percent),
        "option": (
            f"Option {raw.about}",
            lambda value: "not set" if value in (None, []) else words.short(str(value), 80),
        ),
        "auc_pr": ("AUC-PR", area),
        "roc_auc": ("ROC AUC", area),
        "calibration": ("Outcomes over expected", phrases.figure),
        "gap": (f"{metric} gap, {words.short(raw.column or '')} ({about})", _gap),
        "checks": ("Checks that no longer run", _checks),
        "threshold": ("Threshold", words.exact),
        "rate": (metric, percent),
        "cost": ("Cost for 1,000 rows", partial(phrases.amount, currency=currency)),
        "group_rate": (f"{metric}, {words.short(raw.column or '')}: {about}", percent),
        "ratio": (f"Ratio, {words.short(raw.column or '')}: {about}", phrases.impact_ratio),
        "groups": (f"Groups of {about} in one report only", lambda names: words.listing(names) or words.UNDEFINED),
        "finding": (raw.about, _standing),
    }
    return lines[raw.kind]


def _positive(outcome: tuple[str | None, list[str]]) -> str:
    target, values = outcome
    return f"{target} is {words.listing(values, last='or')}" if target else words.UNDEFINED


def _standing(standing: Standing) -> str:
    return "not checked" if standing == "unchecked" else standing
