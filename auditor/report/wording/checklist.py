"""The eight steps, each with a status, a figure and a sentence."""

from collections.abc import Callable

from auditor import words
from auditor.report import basis, harms, lead, phrases
from auditor.results import Result
from auditor.results.basics import LEAST_LIFT, Finding, Section, Status, Step, worst

Line = tuple[Status, str, str]
_WEIGHTS = ("balanced", "cost-weighted")


def walk_checklist(result: Result) -> list[Step]:
    steps = []
    for number, (name, section, describe) in enumerate(_STEPS, start=1):
        if result.imbalance is None:
            why = "No row has an outcome." if result.data.target else "No target was named."
            line: Line = ("skipped", words.UNDEFINED, why)
        elif result.operating_point is None and number > 1:
            line = ("skipped", words.UNDEFINED, "No model was audited.")
        elif result.selective_labels and describe not in (_ratios, _groups, _cost):
            line = ("skipped", words.UNDEFINED, "The rows that have an outcome are no fair test of the model.")
        else:
            line = describe(result)
        steps.append(Step(number=number, name=name, status=line[0], figure=line[1], sentence=line[2], section=section))
    return steps


def _finding(result: Result, code: str) -> Finding:
    return next(finding for finding in result.findings if finding.code == code)


def _ratios(result: Result) -> Line:
    imbalance, costs = result.imbalance, result.costs
    assert imbalance
    figure = f"{phrases.ratio(imbalance.ratio)}, {imbalance.severity}"
    rows = "rows with an outcome" if basis.partly_labelled(result) else "rows"
    weighted = ", by weight" if basis.is_weighted(result) else ""
    sentence = f"{phrases.percent(imbalance.positive_rate, 1)} of {rows} are positive{weighted}."
    if costs and not result.selective_labels:
        source = "It is assumed that" if costs.assumed else "As given,"
        advice = f", which calls first for {costs.first_move}" * bool(result.recommendation)
        sentence += f" {source} {phrases.dearer(costs.fn / costs.fp)}{advice}."
    return "note", figure, sentence


def _baselines(result: Result) -> Line:
    assert result.ranking and result.operating_point
    dummy, model = result.ranking.dummy, result.ranking.beside_dummy(result.operating_point)
    missed = "finds no positives" if not dummy.tp else "clears no negatives"
    subject = (
        "The model"
        if model is result.operating_point
        else "At 0.5 the model"
        if result.subject != "reference_model"
        else "At 0.5 the plain model"
    )
    sentence = (
        f"Always giving the commoner answer is right {phrases.percent(dummy.accuracy, 1)} of the time and {missed}. "
        f"{subject} is right "
        f"{phrases.percent(model.accuracy, 1)} of the time, with recall of {phrases.percent(model.recall)} for "
        f"positives and {phrases.percent(model.specificity)} for negatives."
    )
    return ("note", f"Accuracy {phrases.percent(model.accuracy)}, dummy {phrases.percent(dummy.accuracy)}", sentence)


def _ranking(result: Result) -> Line:
    assert result.ranking and result.operating_point
    area, skill = result.operating_point.auc_pr, _finding(result, "no-skill")
    if area is None:
        sentence = f"Decisions alone have no ranking, so AUC-PR needs --score. {skill.title}"
        return "skipped" if result.ranking.skill else skill.status, words.UNDEFINED, sentence
    figure = f"{phrases.figure(area.value)}, chance {phrases.figure(result.ranking.chance)}"
    return (
        skill.status,
        figure,
        f"{skill.title} The 95% interval is {phrases.figure(area.low)} to {phrases.figure(area.high)}.",
    )


def _threshold(result: Result) -> Line:
    point, economics = result.operating_point, result.economics
    assert point and economics and result.costs
    break_even = (
        f"A flag pays when its chance of being right is over {phrases.percent(result.costs.break_even_precision)}."
    )
    if not economics.alternatives:
        return (
            "skipped",
            words.UNDEFINED,
            f"Decisions alone have no threshold to move; that needs --score. {break_even}",
        )
    cheapest = economics.alternatives[0]
    sentence = (
        f"It flags {phrases.percent(cheapest.selection)} of rows and finds {phrases.percent(cheapest.recall)} of "
        f"positives. {break_even}"
    )
    figure = words.exact(cheapest.threshold)
    if point.rule != "lowest_cost":
        figure += "" if point.threshold is None else f", audited at {words.exact(point.threshold)}"
        sentence += (
            f" The audit uses {'your decisions' if point.threshold is None else words.exact(point.threshold)} instead."
        )
    return "note", figure, sentence


def _tried(result: Result, wanted: Callable[[str], bool], kind: str, need: str) -> Line:
    if not result.recommendation:
        return "skipped", words.UNDEFINED, "Your own model was audited, so nothing was trained."
    asked = [strategy for strategy in result.strategies if wanted(strategy.name)]
    ran = [(strategy.expected_cost.value, strategy.name) for strategy in asked if strategy.expected_cost]
    if not ran:
        return ("skipped", words.UNDEFINED, f"{need} {asked[0].reason if asked else 'No such strategy was asked for.'}")
    plain = next((s.expected_cost.value for s in result.strategies if s.name == "plain" and s.expected_cost), None)
    if plain is None:
        return ("note", words.UNDEFINED, f"{need} The plain model was not among the strategies to compare with.")
    helped = [name for name in result.recommendation.cheaper_beyond_noise if wanted(name)]
    cost, _ = min(entry for entry in ran if entry[1] in helped or not helped)
    figure = f"Cost {phrases.change(cost / plain - 1)}" if plain else words.UNDEFINED
    outcome = f"cost less, beyond noise, with {words.listing(helped)}" if helped else "saved nothing beyond noise"
    return "note", figure, f"{need} Against a tuned threshold alone, {kind} {outcome}."


def _weights(result: Result) -> Line:
    lift = result.recommendation.rare_class_lift if result.recommendation else None
    rarer = "for the rarer class, " if result.imbalance and result.imbalance.positive_rate > 0.5 else ""
    earlier = "on the earlier rows, " if result.validation and result.validation.scheme == "split" else ""
    need = (
        ""
        if lift is None
        else (
            f"The ranking {'calls' if lift < LEAST_LIFT else 'does not call'} for them: {earlier}{rarer}the "
            "plain model's AUC-PR is "
            f"{phrases.figure(lift, 2 if 1.9 < lift < 2.1 else 1)} times chance."
        )
    )
    return _tried(result, _WEIGHTS.__contains__, "weighting", need)


def _resampling(result: Result) -> Line:
    need = ""
    if advice := result.recommendation:
        weak = (advice.rare_class_lift or 0) < LEAST_LIFT
        helped = any(name in _WEIGHTS for name in advice.cheaper_beyond_noise)
        need = "Called for: ranking is weak and weights did not help." if weak and not helped else "Not called for."
    return _tried(result, lambda name: name not in ("plain", *_WEIGHTS), "resampling", need)


def _groups(result: Result) -> Line:
    findings = [finding for finding in result.findings if finding.section == "groups"]
    counted = [finding for finding in findings if len(finding.columns) < 2 or finding.is_open]
    counted = [finding for finding in counted if finding.code != "four-fifths" or finding.status != "note"]
    status = worst(finding.status for finding in counted)
    figure = words.UNDEFINED
    if (leading := lead.gap(result)) and (gap := leading[1]).value is not None:
        figure = (
            f"{harms.rate_name(leading[0], gap.metric).capitalize()} gap {phrases.points(gap.value, gap.tolerance)}"
        )
        if result.selective_labels and gap.metric != "selection":
            figure = words.UNDEFINED
    if lead.ratio_leads(result) and (lowest := lead.selection(result)) and (table := lowest[1]):
        figure = f"Lowest ratio {phrases.impact_ratio(table.lowest_ratio, table.least_ratio)}"
    if status == "pass":
        return status, figure, "Every gap that was judged is within the tolerance."
    texts = [
        f.message if status == "skipped" else "Accepted: " * bool(f.accepted) + f.title
        for f in counted
        if f.status == status
    ]
    more = f" And {len(texts) - 2} more." if len(texts) > 2 else ""
    return status, figure, " ".join(texts[:2]) + more


def _cost(result: Result) -> Line:
    economics, benefit = result.economics, _finding(result, "no-benefit")
    assert economics
    if result.selective_labels:
        return "skipped", words.UNDEFINED, benefit.message
    if economics.stated_saving is None:
        status = "note" if benefit.status == "pass" else benefit.status
        return status, "Costs assumed", f"{benefit.message} No saving is stated without real costs."
    saving = economics.stated_saving.value
    figure = f"{'Saves' if saving >= 0 else 'Loses'} {phrases.rounded(abs(saving), result.review.currency)}"
    return benefit.status, words.UNDEFINED if benefit.status == "skipped" else figure, benefit.message


_STEPS: tuple[tuple[str, Section, Callable[[Result], Line]], ...] = (
    ("Imbalance and cost ratio", "data", _ratios),
    ("Baselines", "ranking", _baselines),
    ("AUC-PR against chance", "ranking", _ranking),
    ("Cheapest threshold", "cost", _threshold),
    ("Class or cost weights", "strategies", _weights),
    ("SMOTE and resampling", "strategies", _resampling),
    ("Rates by group", "groups", _groups),
    ("Cost against no model", "cost", _cost),
)
