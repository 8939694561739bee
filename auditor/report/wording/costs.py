"""Findings about the operating point: whether it pays, and whether it is the one that was asked for."""

from auditor.report import phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.results.facts import Skipped
from auditor.results.facts.model import Benefit, MissedAim
from auditor.results.model import Costs

FAMILY = Family()


@FAMILY.finding("no-benefit")
def benefit(facts: Benefit | Skipped | None) -> Text:
    if isinstance(facts, Skipped):
        return Text("The benefit was not judged.", "Outcomes depend on the decision, so the errors cannot be costed.")
    if facts is None:
        return Text(
            "The benefit was not judged.", "A model without skill has no benefit to measure; any saving would be luck."
        )
    economics, alternative = facts.economics, f"flagging {facts.without_model}"
    cost = phrases.rounded(economics.expected_cost.value, facts.currency)
    without = phrases.rounded(economics.cost_without_model, facts.currency)
    if facts.costs_assumed:
        cheaper = "cheaper" if facts.outcome == "saves" else "no cheaper"
        message = f"Under the assumed costs, the model is {cheaper} than flagging nobody or everybody."
    else:
        message = (
            f"The model is expected to cost {cost}, against {without} for {alternative}, the cheaper way to use no "
            "model."
        )
    if facts.outcome == "saves":
        return Text("The model costs less than no model.", message)
    if facts.outcome == "within_noise" and not economics.saving_within_capacity:
        loss, gain = (
            phrases.percent(abs(end) / economics.cost_without_model) for end in (facts.saving.low, facts.saving.high)
        )
        return Text(
            "The saving against no model is within noise.",
            f"{message} It could cost {loss} more, or {gain} less. {phrases.more_rows(facts.growth)}",
            "Confirm the saving on more rows before relying on it.",
        )
    if within := economics.saving_within_capacity:
        at_random = phrases.rounded(economics.expected_cost.value + within.value, facts.currency)
        return titled(
            "Flagging everybody would cost less, but is beyond the capacity.",
            f"The model is expected to cost {cost}, against {at_random} for flagging "
            f"{phrases.percent(facts.selection)} at random and {without} for flagging everybody.",
            "At these costs it pays to flag many more rows. Raise the capacity, or accept the difference.",
        )
    return Text(
        f"The model is no cheaper than {alternative}.",
        message,
        "Check the costs. If they are right, the model does not pay at this operating point.",
    )


@FAMILY.finding("assumed-costs")
def assumed_costs(costs: Costs) -> Text:
    return Text(
        "The costs are an assumption.",
        "No costs were given, so all misses together are taken to cost as much as all false alarms together: "
        f"{phrases.dearer(costs.fn / costs.fp)}.",
        "Give the real ones with --cost-fn and --cost-fp.",
    )


@FAMILY.finding("missed-aim")
def missed_aim(facts: MissedAim) -> Text:
    reached, aim = phrases.percent(facts.reached), phrases.percent(facts.aim)
    title = {
        "under_capacity": f"The model flags {reached} of rows, far under the capacity of {aim}.",
        "over_capacity": f"The model flags {reached} of later rows, beyond the capacity of {aim}.",
        "under_recall": f"Recall on later rows is {reached}, short of the target of {aim}.",
    }[facts.kind]
    action = (
        "Too many rows share the next score to fit. Break the ties with a finer score, or set --threshold."
        if facts.by_ties
        else "The scores have shifted since the threshold was set. Set it on more recent rows, and keep watching it."
    )
    return Text(title, title, action)
