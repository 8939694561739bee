"""Findings about the operating point: whether it pays, and whether it is the one that was asked for."""

from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import Benefit, MissedAim
from auditor.results.model import Costs, Economics, OperatingPoint, Ranking


def benefit_finding(
    point: OperatingPoint, ranking: Ranking, economics: Economics, costs: Costs, currency: str, selective_labels: bool
) -> RawFinding:
    if selective_labels:
        return RawFinding("no-benefit", "skipped", Skipped("fair_labels"))
    if not ranking.skill:
        return RawFinding("no-benefit", "skipped")
    cheaper = economics.expected_cost.value < economics.cost_without_model * (1 - 1e-9)
    within_noise = economics.saving and economics.saving.low <= 0
    nobody = economics.cost_flag_nobody <= economics.cost_flag_everybody * (1 + 1e-9)
    benefit = Benefit(
        outcome="no_cheaper" if not cheaper else "within_noise" if within_noise else "saves",
        without_model="nobody" if nobody else "everybody",
        economics=economics,
        selection=point.selection,
        costs_assumed=costs.assumed,
        currency=currency,
    )
    return RawFinding("no-benefit", "pass" if benefit.outcome == "saves" else "review", benefit)


def assumed_costs_finding(costs: Costs) -> RawFinding:
    return RawFinding("assumed-costs", "note", costs)


def missed_aim_findings(point: OperatingPoint, on_later_rows: bool) -> list[RawFinding]:
    """Tied scores, or a threshold that was set on earlier rows, can leave the point far from what was asked."""
    aim, flagged, recall = point.rule_value or 0, point.intervals["selection"], point.intervals["recall"]
    if point.rule == "capacity" and flagged.high < aim / 2:
        missed = MissedAim("under_capacity", flagged.value, aim, by_ties=not on_later_rows)
    elif point.rule == "capacity" and flagged.low > aim:
        missed = MissedAim("over_capacity", flagged.value, aim)
    elif point.rule == "target_recall" and recall.high < aim:
        missed = MissedAim("under_recall", recall.value, aim)
    else:
        return []
    return [RawFinding("missed-aim", "review", missed)]
