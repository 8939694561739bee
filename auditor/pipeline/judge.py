"""From scores to the sections of a result, whoever's scores they are."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from auditor import words
from auditor.analyses.costs import findings as cost_findings
from auditor.analyses.costs.economics import describe_economics
from auditor.analyses.costs.explorer import describe_explorer
from auditor.analyses.costs.ratios import describe_costs
from auditor.analyses.groups.fairness import describe_fairness, describe_outcomes
from auditor.analyses.groups.findings import gap_findings, unjudged_ratio_findings
from auditor.analyses.ranking import findings as model_findings
from auditor.analyses.ranking.skill import describe_ranking
from auditor.counting.aggregate import tally
from auditor.counting.counts import Counts
from auditor.errors import InputError
from auditor.metrics import estimates
from auditor.metrics.points import point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.pipeline.describe import group_background
from auditor.pipeline.refusals import refuse_free_errors
from auditor.population.dataset import Dataset
from auditor.results.facts import RawFinding
from auditor.results.facts.reasons import PointName
from auditor.results.model import OperatingPoint

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Judgement:
    sections: dict[str, Any]
    findings: list[RawFinding] = field(default_factory=list)
    scores_csv: bytes | None = None


def judge_outcomes(data: Dataset, whole: Counts | None, wanted_model: bool) -> Judgement:
    """No model: only the groups' sizes and outcome rates."""
    if wanted_model and data.spec.save_scores:
        raise InputError("There are no scores to save, as no column can serve as a feature. Put one back with --keep.")
    nothing = np.zeros(len(data), np.int8)
    cases = replace(data.cases, labels=nothing if data.cases.labels is None else data.labels, decisions=None)
    counts = whole or tally(cases, nothing, nothing + 1, nothing, data.clusters)
    findings = [model_findings.nothing_to_train_finding()] if wanted_model else []
    return Judgement(
        {"subject": "data_only", "fairness": describe_outcomes(counts, data.spec, group_background(data))}, findings
    )


def judge(
    data: Dataset,
    trial: ThresholdedScores,
    strategy: str,
    plain: ThresholdedScores | None,
    reliance: dict[str, float] | None = None,
    other_strategies: dict[str, ThresholdedScores] | None = None,
) -> Judgement:
    spec, counts = data.spec, trial.judged
    if trial.probabilities and spec.threshold is not None and not 0 <= spec.threshold <= 2:
        raise InputError(
            f"--threshold {words.exact(spec.threshold)} is outside the scores, which run from 0 to 1. For 20%, write "
            "0.2."
        )
    has_scores = bool(spec.score or not spec.prediction)
    point = OperatingPoint(
        **dict(point_at(PointName("audited"), trial, trial.threshold)),
        strategy=strategy,
        rule=spec.rule,
        rule_value=spec.rule_value,
        lower_is_positive=spec.lower_is_positive,
        intervals=estimates.overall_rates(counts, trial.flagged),
        auc_pr=estimates.auc_pr(counts) if has_scores else None,
    )
    refuse_free_errors(counts)
    costs = describe_costs(spec, counts)
    ranking = describe_ranking(trial, point.auc_pr, plain, reliance or {})
    economics = describe_economics(trial, costs, has_scores)
    fairness = describe_fairness(
        trial, point, spec, group_background(data), (other_strategies or {}) if ranking.skill else None
    )

    set_by_user = spec.supplied and (spec.rule != "lowest_cost" or not costs.assumed)
    findings = [
        model_findings.skill_finding(point, ranking),
        *(model_findings.decay_findings(trial) if spec.time and not trial.holdout else []),
        *model_findings.too_good_findings(ranking, point),
        *cost_findings.missed_aim_findings(point, on_later_rows=bool(trial.holdout)),
        *gap_findings(fairness, may_fail=set_by_user),
        *(unjudged_ratio_findings(fairness) if spec.favourable else []),
        cost_findings.benefit_finding(point, ranking, economics, costs, spec.currency),
        *([model_findings.calibration_finding(ranking.calibration)] if ranking.calibration else []),
        *([cost_findings.assumed_costs_finding(costs)] if costs.assumed else []),
    ]
    sections = {
        "costs": costs,
        "operating_point": point,
        "ranking": ranking,
        "economics": economics,
        "explorer": describe_explorer(trial, costs) if has_scores else None,
        "fairness": fairness,
    }
    return Judgement(sections, findings)
