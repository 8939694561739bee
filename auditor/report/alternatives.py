"""Sentences about the search for a model with a smaller gap."""

from auditor import words
from auditor.report import phrases
from auditor.results import Result
from auditor.results.alternatives import Aim, Alternatives, Candidate, Effect
from auditor.results.basics import Estimate

OBJECTIONS = {
    "within_noise": "no clear narrowing",
    "too_little": "narrows too little",
    "too_costly": "over the allowance",
    "worse_off": "harms the worse off",
    "other_gap": "opens another gap",
}
_NOT_RUN = {
    "no_groups": "there are no two groups to compare",
    "no_features": "no column can serve as a feature",
    "selective_labels": "the rows that have an outcome are no fair basis for another model",
    "no_decisions": "the model flags everybody or nobody",
}


def gap_name(aim: Aim) -> str:
    return phrases.gap_name(aim.attribute, aim.metric, bool(aim.favourable))


def in_units(aim: Aim, value: float, signed: bool = False) -> str:
    return phrases.gap_change(value, bool(aim.favourable), signed)


def stated(aim: Aim, gap: float) -> str:
    return phrases.gap_as_stated(gap, bool(aim.favourable))


def opening(result: Result) -> str:
    search = result.alternatives
    assert search
    if not (aim := search.aim):
        return conclusion(result)
    pair = f"{words.quoted(aim.worse_group)} and {words.quoted(aim.better_group)}"
    size = f"a ratio of {stated(aim, aim.gap)}" if aim.favourable else phrases.points(aim.gap)
    return (
        f"{words.counted(len(search.candidates), 'model was', 'models were')} tried against the {gap_name(aim)}, "
        f"between {pair}: {size}."
    )


def conclusion(result: Result) -> str:
    search = result.alternatives
    assert search
    allowance, chosen, aim = (
        phrases.percent(search.allowance, 0 if round(100 * search.allowance, 6) % 1 == 0 else 1),
        search.chosen,
        search.aim,
    )
    if not aim:
        return f"No alternative was sought, as {_NOT_RUN[str(search.objection)]}."
    if search.objection == "no_gap":
        return f"No alternative was confirmed, as the {gap_name(aim)} is itself within chance."
    none = f"No alternative was found within the allowance of {allowance} more cost"
    if not chosen:
        return f"{none}{_beyond_the_allowance(search, aim)}."
    changes = _changes(aim, chosen)
    if search.confirmed:
        return f"An alternative is confirmed on rows that did not choose it: the model {chosen.name} {changes}."
    why = {
        "within_noise": "which could be chance",
        "too_little": "which is under a tenth of the gap",
        "too_costly": "which is over the allowance",
        "worse_off": f"but leaves {words.quoted(aim.worse_group)} worse off",
        "other_gap": "but takes another gap beyond its tolerance",
    }[str(search.objection)]
    return f"{none}: on rows that did not choose it, the most promising, the model {chosen.name}, {changes}, {why}."


def _changes(aim: Aim, candidate: Candidate) -> str:
    gap, cost = candidate.gap_change, candidate.cost_change
    way = -1 if gap.value <= 0 else 1
    low, high = sorted((way * gap.low, way * gap.high))
    size = in_units(aim, abs(gap.value)) if aim.favourable else phrases.points(abs(gap.value))
    turned = ", turning it round," * (candidate.gap < -0.005)
    return (
        f"{'narrows' if way < 0 else 'widens'} the {gap_name(aim)} by {size} (95% interval {in_units(aim, low)} to "
        f"{in_units(aim, high)}){turned} and changes the cost by {phrases.change(cost.value)} ({cost_range(cost)})"
    )


def cost_range(cost: Estimate) -> str:
    return f"{phrases.change(cost.low)} to {phrases.change(cost.high)}"


def _beyond_the_allowance(search: Alternatives, aim: Aim) -> str:
    """What can be had at a higher price."""
    halving = [each for each in search.candidates if abs(each.gap) <= aim.gap / 2 and each.gap_change.high < 0]
    if not halving:
        return f", and no candidate clearly halves the {gap_name(aim)} at any price"
    cheapest = min(halving, key=lambda each: each.cost_change.value)
    cost = phrases.change(cheapest.cost_change.value)
    also = f", and {OBJECTIONS[cheapest.objection]}" if cheapest.objection in ("worse_off", "other_gap") else ""
    return f"; unconfirmed, the cheapest that halves the {gap_name(aim)} changes the cost by {cost}{also}"


def drivers_title(search: Alternatives) -> str:
    removals = [each for each in search.candidates if each.kind == "without" and each.gap_change.high < 0]
    removals = [each for each in removals if each.size == 1] or removals
    if not removals:
        return "Leaving a feature out does not clearly narrow the gap"
    return (
        f"Of the features left out, the gap narrows most {min(removals, key=lambda each: each.gap_change.value).name}"
    )


def shown_effects(search: Alternatives, most: int) -> list[Effect]:
    assert search.aim
    pair = search.aim.worse_group, search.aim.better_group
    return sorted(search.effects, key=lambda each: each.group not in pair)[:most]


def method(result: Result) -> str:
    search = result.alternatives
    assert search
    rows = words.counted(search.rows, "row") + " of a sample" * bool(result.data.sample_rows)
    own = " The candidates are trained on the table's features, which may not be all that your model reads." * (
        not result.recommendation
    )
    return (
        "Each candidate flags as many rows as the audited model, reads no group when it decides, and is judged on "
        f"{rows} that it was not trained on. One is chosen on {words.count(search.rows - search.rows_confirming)} of "
        f"them, and must hold up on the other {words.count(search.rows_confirming)}.{own} Training with weights by "
        "group may itself be restricted by law."
    )
