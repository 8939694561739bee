"""Findings about the operating point: whether it pays, and whether it is the one that was asked for."""

from auditor import words
from auditor.results.basics import Finding
from auditor.results.model import Costs, Economics, OperatingPoint, Ranking


def benefit_finding(
    point: OperatingPoint, ranking: Ranking, economics: Economics, costs: Costs, currency: str
) -> Finding:
    if not ranking.skill:
        message = "A model without skill has no benefit to measure; any saving would be luck."
        return Finding(
            code="no-benefit", status="skipped", title="The benefit was not judged.", message=message, section="cost"
        )
    cost, without = economics.expected_cost.value, economics.cost_without_model
    alternative = (
        "flagging nobody"
        if economics.cost_flag_nobody <= economics.cost_flag_everybody * (1 + 1e-9)
        else "flagging everybody"
    )
    cheaper = cost < without * (1 - 1e-9)
    if costs.assumed:
        message = (
            f"Under the assumed costs, the model is {'cheaper' if cheaper else 'no cheaper'} than flagging nobody or "
            "everybody."
        )
    else:
        message = (
            f"The model is expected to cost {words.amount(cost, currency)}, against "
            f"{words.amount(without, currency)} for {alternative}, the cheaper way to use no model."
        )
    if cheaper and economics.saving and economics.saving.low <= 0:
        message += " The saving is within noise."
        action = "Confirm the saving on more rows before relying on it."
        return Finding(
            code="no-benefit",
            status="review",
            title="The saving against no model is within noise.",
            message=message,
            action=action,
            section="cost",
        )
    if cheaper:
        return Finding(
            code="no-benefit",
            status="pass",
            title="The model costs less than no model.",
            message=message,
            section="cost",
        )
    title = f"The model is no cheaper than {alternative}."
    action = "Check the costs. If they are right, the model does not pay at this operating point."
    if within := economics.saving_within_capacity:
        title = "Flagging everybody would cost less, but is beyond the capacity."
        message = (
            f"{title} The model is expected to cost {words.amount(cost, currency)}, against "
            f"{words.amount(cost + within.value, currency)} for flagging {words.percent(point.selection)} at random "
            f"and {words.amount(without, currency)} for flagging everybody."
        )
        action = "At these costs it pays to flag many more rows. Raise the capacity, or accept the difference."
    return Finding(code="no-benefit", status="review", title=title, message=message, action=action, section="cost")


def assumed_costs_finding(costs: Costs) -> Finding:
    return Finding(
        code="assumed-costs",
        status="note",
        title="The costs are an assumption.",
        message=(
            "No costs were given, so all misses together are taken to cost as much as all false alarms together: "
            f"{words.dearer(costs.fn / costs.fp)}."
        ),
        action="Give the real ones with --cost-fn and --cost-fp.",
        section="cost",
    )


def missed_aim_findings(point: OperatingPoint, on_later_rows: bool) -> list[Finding]:
    """Tied scores, or a threshold that was set on earlier rows, can leave the point far from what was asked."""
    aim, flagged, recall = point.rule_value or 0, point.intervals["selection"], point.intervals["recall"]
    action = "The scores have shifted since the threshold was set. Set it on more recent rows, and keep watching it."
    if point.rule == "capacity" and flagged.high < aim / 2:
        title = (
            f"The model flags {words.percent(flagged.value)} of rows, far under the capacity of {words.percent(aim)}."
        )
        if not on_later_rows:
            action = "Too many rows share the next score to fit. Break the ties with a finer score, or set --threshold."
    elif point.rule == "capacity" and flagged.low > aim:
        title = (
            f"The model flags {words.percent(flagged.value)} of later rows, beyond the capacity of "
            f"{words.percent(aim)}."
        )
    elif point.rule == "target_recall" and recall.high < aim:
        title = f"Recall on later rows is {words.percent(recall.value)}, short of the target of {words.percent(aim)}."
    else:
        return []
    return [Finding(code="missed-aim", status="review", title=title, message=title, action=action, section="cost")]
