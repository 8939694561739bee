"""The keyword arguments of `audit` and `check`, for editors and type checkers. A test holds them to the spec."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict

from auditor.results.basics import Metric
from auditor.results.groups import Side
from auditor.spec.options import Format, Period

File = str | os.PathLike[str]
Names = str | Sequence[str]


class Options(TypedDict, total=False):
    config: File | None
    positive: Any
    groups: Names | None
    group: Names | None
    id: str | None
    time: str | None
    period: Period | None
    weight: str | None
    count: str | None
    exclude: Names | None
    ignore: Names | None
    keep: Names | None
    score: Any
    prediction: str | None
    model: Any
    trust_model: bool | None
    versus: Any
    train: Any
    per_id: bool | None
    lower_is_positive: bool | None
    cost_fn: float | str | None
    cost_fp: float | str | None
    threshold: float | None
    target_recall: float | str | None
    capacity: float | str | None
    best_f1: bool | None
    learner: Any
    learner_settings: Mapping[str, Any] | None
    strategy: Names | None
    strategies: Names | None
    test_from: str | date | float | None
    seed: int | None
    jobs: int | None
    metric: Metric | Sequence[Metric] | None
    metrics: Metric | Sequence[Metric] | None
    tolerance: float | str | None
    favourable: Side | None
    reference: Mapping[str, Any] | Names | None
    by: str | None
    bins: Mapping[str, Sequence[float] | str] | Names | None
    no_screen: bool | None
    no_group_thresholds: bool | None
    alternatives: bool | None
    allowance: float | str | None
    sheet: str | None
    encoding: str | None
    columns: Names | None
    missing: Any
    decimal: Literal[".", ","] | None
    dayfirst: bool | None
    out: File | None
    format: Format | Names | None
    formats: Format | Names | None
    public: bool | None
    template: File | None
    save_scores: File | None
    save_model: File | None
    save_alternative: File | None
    fail_on: Literal["fail", "review"] | None
    allow_inconclusive: bool | None
    quiet: bool | None
    framework: Names | None
    frameworks: Names | None
    expect: Mapping[str, Mapping[str, Any]] | None
    policy: Mapping[str, Any] | None
    title: str | None
    model_name: str | None
    model_version: str | float | None
    owner: str | None
    purpose: str | None
    population: str | None
    limitations: Names | None
    cost_source: str | None
    outcome: str | None
    data_note: str | None
    favoured: str | None
    audit_date: str | date | None
    distribution_date: str | date | None
    data_source: str | None
    exclusion_reason: str | None
    currency: str | None
    paper: Literal["a4", "letter"] | None
    logo: File | None
    signers: Names | None
