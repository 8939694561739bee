"""Every finding code, and what the policy, `compare` and the report need to know about it."""

from dataclasses import dataclass
from typing import Literal

from auditor.results.basics import METRIC_NAMES, Finding, Metric, Section


@dataclass(frozen=True)
class Code:
    section: Section
    follows_figures: bool = False  # its status turns on the model's overall figures, so their noise can flip it
    on_request: bool = False  # an option asks for it, so where it is absent it was not checked
    per_column: bool = False  # each column that it names is a matter of its own
    has_size: bool = False  # an acceptance must say how large it may be
    since: int = 1  # the first format version whose audits looked for it
    one_for_each: Literal["column", "group column"] | None = None  # a data check that can raise several

    @property
    def about_model(self) -> bool:
        return self.section != "data"


GAP_CODES: dict[Metric, str] = {metric: f"{metric}-gap" for metric in METRIC_NAMES}
GAP_METRICS = {code: metric for metric, code in GAP_CODES.items()}

CODES: dict[str, Code] = {
    "selective-labels": Code("ranking", since=2),
    "train-overlap": Code("stability", on_request=True, since=2),
    "no-skill": Code("ranking", follows_figures=True),
    "no-benefit": Code("cost", follows_figures=True),
    "too-good": Code("ranking"),
    "skill-decay": Code("ranking"),
    "score-drift": Code("stability", on_request=True, since=2),
    "training-drop": Code("stability", on_request=True, since=2),
    "calibration-drift": Code("stability", since=2),
    "beaten": Code("versus", on_request=True, since=2),
    "four-fifths": Code("groups", has_size=True),
    "unnamed-group": Code("groups", has_size=True, since=2),
    "group-no-skill": Code("groups", since=2),
    "group-calibration": Code("groups", since=2),
    "withheld-gap": Code("groups", has_size=True, since=2),
    "segment-no-skill": Code("segments", since=2),
    "gap-within": Code("segments", has_size=True, since=2),
    "weak-subgroup": Code("subgroups", since=2),
    "missed-aim": Code("cost"),
    "no-features": Code("data"),
    "miscalibration": Code("ranking", follows_figures=True),
    "assumed-costs": Code("cost"),
    "learner-warning": Code("strategies"),
    **dict.fromkeys(GAP_CODES.values(), Code("groups", on_request=True, has_size=True)),
    **dict.fromkeys(
        ("min-recall", "min-precision", "min-auc-pr"),
        Code("ranking", follows_figures=True, on_request=True, has_size=True),
    ),
    "target-leak": Code("data", per_column=True),
    "unused-weights": Code("data", per_column=True, since=2, one_for_each="column"),
    "broken-expectation": Code("data", on_request=True, per_column=True, since=2, one_for_each="column"),
    "near-perfect-predictor": Code("data"),
    "model-output": Code("data", one_for_each="column"),
    "missing-labels": Code("data"),
    "mixed-negatives": Code("data"),
    "rows-left-out": Code("data"),
    "duplicate-rows": Code("data"),
    "conflicting-labels": Code("data"),
    "few-positives": Code("data"),
    "outcome-drift": Code("data"),
    "feature-drift": Code("data"),
    "repeated-subjects": Code("data"),
    "outcome-ruled-out": Code("data"),
    "missing-by-class": Code("data"),
    "missing-by-group": Code("data", one_for_each="group column"),
    "hidden-missing": Code("data"),
    "missing-values": Code("data"),
    "stray-text": Code("data"),
    "category-spellings": Code("data"),
    "infinite-values": Code("data"),
    "extreme-values": Code("data"),
    "outcome-rates-differ": Code("data", one_for_each="column"),
    "group-proxy": Code("data", one_for_each="group column"),
    "small-groups": Code("data", one_for_each="column"),
    "banded-groups": Code("data", one_for_each="column"),
    "identifier-column": Code("data"),
    "free-text": Code("data"),
    "constant-column": Code("data"),
    "near-copy-columns": Code("data"),
    "sorted-by-target": Code("data"),
}


def codes_after(format_version: int) -> set[str]:
    """The checks that audits of this format version did not have."""
    return {name for name, code in CODES.items() if code.since > format_version}


def identifiers(findings: list[Finding]) -> list[str]:
    """What names each finding in the next audit too: its code and its subject, never its figures or its status."""
    names = [_identifier(finding) for finding in findings]
    return [
        name if name not in names[:at] else f"{name}:{names[: at + 1].count(name)}" for at, name in enumerate(names)
    ]


def _identifier(finding: Finding) -> str:
    each = CODES[finding.code].one_for_each if finding.code in CODES else None
    is_of_columns = each == "column" or finding.section in ("groups", "segments")
    columns = sorted(finding.columns) if is_of_columns else finding.columns[-1:] * (each == "group column")
    metric = finding.metric if finding.section == "segments" else None
    return ":".join(filter(None, [finding.code, "+".join(columns), metric]))
