"""From scores to the sections of a result, whoever's scores they are."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from auditor.arrays import Array
from auditor.data.dataset import Dataset
from auditor.errors import InputError
from auditor.evaluation import estimates, model_findings
from auditor.evaluation.economics import describe_economics
from auditor.evaluation.fairness import describe_fairness, describe_outcomes
from auditor.evaluation.gap_findings import gap_findings
from auditor.evaluation.imbalance import describe_costs, error_costs
from auditor.evaluation.points import point_at
from auditor.evaluation.skill import describe_ranking, refuse_backwards
from auditor.evaluation.thresholds import Policy
from auditor.evaluation.trial import Trial
from auditor.pipeline.describe import group_background
from auditor.results.basics import Finding
from auditor.results.model import OperatingPoint, Validation
from auditor.tally.aggregate import tally
from auditor.training.folds import Folds, make_folds

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Judgement:
    sections: dict[str, Any]
    findings: list[Finding] = field(default_factory=list)
    scores_csv: bytes | None = None


@dataclass(frozen=True)
class Bench:
    """The rows, folds and costs on which every set of scores is judged."""

    data: Dataset
    folds: Folds
    error_costs: Array

    @classmethod
    def of(cls, data: Dataset) -> "Bench":
        folds = make_folds(data)
        # Assumed costs come from the rows that choose the threshold.
        tuning = (folds.of_row > 0) & (folds.of_row != folds.holdout)
        return cls(data, folds, error_costs(data.spec, data.cases, float(data.labels[tuning].mean())))

    def trial(self, scores: Array, policy: Policy, probabilities: bool, decisions: Array | None = None) -> Trial:
        spec = self.data.spec
        cases = self.data.cases if decisions is None else replace(self.data.cases, decisions=decisions)
        counts = tally(cases, scores, self.folds.of_row, self.error_costs, self.data.units)
        return Trial(
            counts, policy, self.folds.holdout, probabilities, -1 if spec.lower_is_positive else 1, not spec.supplied
        )

    def cross_fitted_decisions(self, scores: Array, trial: Trial) -> Array:
        thresholds = np.array([trial.fold_thresholds.get(fold, np.inf) for fold in range(self.folds.count + 1)])
        return np.asarray(scores >= thresholds[self.folds.of_row], np.int8)


def judge_outcomes(data: Dataset, wanted_model: bool) -> Judgement:
    """No model: only the groups' sizes and outcome rates."""
    if wanted_model and data.spec.save_scores:
        raise InputError("There are no scores to save, as no column can serve as a feature. Put one back with --keep.")
    nothing = np.zeros(len(data), np.int8)
    cases = replace(data.cases, labels=data.labels if data.target else nothing, decisions=None)
    counts = tally(cases, nothing, nothing + 1, nothing, data.units)
    findings = [model_findings.nothing_to_train_finding()] if wanted_model else []
    return Judgement(
        {"subject": "data_only", "fairness": describe_outcomes(counts, data.spec, group_background(data))}, findings
    )


def judge_supplied(data: Dataset) -> Judgement:
    spec, cases, bench = data.spec, data.cases, Bench.of(data)
    scores = cases.scores if cases.scores is not None else np.asarray(cases.decisions, float)
    probabilities = bool(
        spec.score and not spec.lower_is_positive and scores.min() >= 0 and scores.max() <= 1 and (scores % 1).any()
    )
    value = -spec.threshold if spec.threshold is not None and spec.lower_is_positive else spec.rule_value
    trial = bench.trial(scores, Policy(spec.rule, value), probabilities)
    if spec.score:
        refuse_backwards(trial, spec.score)
    judgement = judge(bench, scores, trial, "supplied", plain=trial if probabilities else None)
    subject = "supplied_predictions" if spec.prediction else "supplied_scores"
    return replace(judgement, sections=judgement.sections | {"subject": subject})


def judge(
    bench: Bench,
    scores: Array,
    trial: Trial,
    strategy: str,
    plain: Trial | None,
    reliance: dict[str, float] | None = None,
    other_strategies: dict[str, Trial] | None = None,
) -> Judgement:
    data, spec, counts = bench.data, bench.data.spec, trial.judged
    has_scores = bool(spec.score or not spec.prediction)
    point = OperatingPoint(
        **dict(point_at("As audited", trial, trial.threshold)),
        strategy=strategy,
        rule=spec.rule,
        rule_value=spec.rule_value,
        lower_is_positive=spec.lower_is_positive,
        intervals=estimates.overall_rates(counts, trial.flagged),
        auc_pr=estimates.auc_pr(counts) if has_scores else None,
    )
    costs = describe_costs(spec, counts)
    ranking = describe_ranking(trial, point.auc_pr, plain, reliance or {})
    economics = describe_economics(trial, costs, has_scores)
    fairness = describe_fairness(
        trial, point, spec, group_background(data), (other_strategies or {}) if ranking.skill else None
    )

    set_by_user = spec.supplied and (spec.rule != "lowest_cost" or not costs.assumed)
    findings = [
        model_findings.skill_finding(point, ranking),
        *gap_findings(fairness, may_fail=set_by_user),
        model_findings.benefit_finding(point, ranking, economics, costs, spec.currency),
        *([model_findings.calibration_finding(ranking.calibration)] if ranking.calibration else []),
        *([model_findings.assumed_costs_finding(costs)] if costs.assumed else []),
    ]
    sections = {
        "costs": costs,
        "validation": _validation(bench, point),
        "operating_point": point,
        "ranking": ranking,
        "economics": economics,
        "fairness": fairness,
    }
    return Judgement(sections, findings, _scores_csv(bench, scores, trial) if spec.save_scores else None)


def _validation(bench: Bench, point: OperatingPoint) -> Validation:
    data, folds = bench.data, bench.folds
    return Validation(
        scheme=folds.scheme,
        folds=folds.count - bool(folds.holdout),
        rows_judged=point.tp + point.fp + point.fn + point.tn,
        positives_judged=point.tp + point.fn,
        id_column=data.subject_column.name if data.subject_column else None,
        time_column=data.spec.time,
        test_from=data.spec.test_from,
        train_rows=int((~folds.judged).sum()) if folds.holdout else None,
        train_positives=int(data.labels[~folds.judged].sum()) if folds.holdout else None,
    )


def _scores_csv(bench: Bench, scores: Array, trial: Trial) -> bytes:
    cases, spec, judged = bench.data.cases, bench.data.spec, bench.folds.judged
    flagged = cases.decisions if trial.threshold is None else scores >= trial.threshold
    shown = pa.nulls(len(scores), pa.float64()) if spec.prediction and not spec.score else trial.sign * scores + 0.0
    columns = {
        "row": cases.row_numbers,
        "label": cases.labels,
        "score": shown,
        "flagged": np.asarray(flagged, np.int8),
        "fold": bench.folds.of_row,
    }
    written = io.BytesIO()
    written.write(",".join(columns).encode() + b"\n")
    pyarrow.csv.write_csv(pa.table(columns).filter(judged), written, pyarrow.csv.WriteOptions(include_header=False))
    return written.getvalue()
