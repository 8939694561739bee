"""Findings about the operating point: whether it pays, and whether it is the one that was asked for."""

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.metrics.rates import rates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import Estimate, Metric, Status
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import Benefit, MissedAim
from auditor.results.model import Costs, Economics
from auditor.stats import intervals

_WORTH_SAVING = 0.02  # of the cost without a model
_LEAST_MISS = 0.02  # of the aim


def benefit_finding(evidence: Evidence, economics: Economics, costs: Costs, saving: Estimate) -> RawFinding:
    if evidence.selective_labels:
        return RawFinding("no-benefit", "skipped", Skipped("fair_labels"))
    if not evidence.sections["ranking"].skill:
        return RawFinding("no-benefit", "skipped")
    without = economics.cost_without_model
    cheaper = saving.value > 1e-9 * without
    status: Status = "review" if not cheaper and saving.high < _WORTH_SAVING * without else "inconclusive"
    if cheaper and (costs.assumed or saving.low > 0):  # assumed costs only ask again whether there is skill
        status = "pass"
    benefit = Benefit(
        outcome="saves" if status == "pass" else "no_cheaper" if status == "review" else "within_noise",
        without_model="nobody"
        if economics.cost_flag_nobody <= economics.cost_flag_everybody * (1 + 1e-9)
        else "everybody",
        economics=economics,
        selection=evidence.sections["operating_point"].selection,
        costs_assumed=costs.assumed,
        currency=evidence.data.spec.currency,
        saving=saving,
        growth=intervals.growth_to_settle(saving.value, saving.low if cheaper else saving.high, 0),
    )
    return RawFinding("no-benefit", status, benefit)


def assumed_costs_finding(costs: Costs) -> RawFinding:
    return RawFinding("assumed-costs", "note", costs)


def missed_aim_findings(scored: ThresholdedScores) -> list[RawFinding]:
    """Tied scores, or a threshold that was set on earlier rows, can leave the point far from what was asked."""
    rule, aim = scored.rule.name, scored.rule.value or 0
    if rule not in ("capacity", "target_recall"):
        return []
    metric: Metric = "selection" if rule == "capacity" else "recall"
    reached, level = rates(scored.judged, metric, scored.flagged), 1 - 2 * budget.MISSED_AIM
    value, worth = float(reached.values[0]), reached.effective
    # The earlier rows place the threshold only as well as they measure the rate.
    placed = rates(scored.tuning, metric, scored.tuning.flagged_at(scored.threshold)).effective
    earlier = intervals.wilson_with_exact_ends(np.array([aim]), placed, level)
    excess = intervals.difference(intervals.wilson_with_exact_ends(reached.values, worth, level), earlier)
    unused = excess.high[0] < -aim / 2 if scored.holdout else intervals.wilson(value, worth[0]).high < aim / 2
    if rule == "capacity" and unused:
        missed = MissedAim("under_capacity", value, aim, by_ties=not scored.holdout)
    elif rule == "capacity" and excess.low[0] > 0 and value > (1 + _LEAST_MISS) * aim:
        missed = MissedAim("over_capacity", value, aim)
    elif rule == "target_recall" and excess.high[0] < 0 and value < (1 - _LEAST_MISS) * aim:
        missed = MissedAim("under_recall", value, aim)
    else:
        return []
    return [RawFinding("missed-aim", "review", missed)]
