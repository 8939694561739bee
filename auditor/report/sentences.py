"""The sentences that open the report and its sections. Each must be true for every result."""

from typing import NamedTuple

from auditor import words
from auditor.report import layout
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Finding, Metric, Step
from auditor.results.followups import Comparison
from auditor.results.groups import Attribute, Gap

VERDICTS = {"pass": "Pass", "review": "Needs review", "fail": "Fail"}
GAP_VERDICTS = {
    "pass": "within tolerance",
    "too_little_data": "too little data",
    "gap_detected": "gap detected",
    "fail": "beyond tolerance",
}
RATE_MEANINGS: dict[Metric, str] = {
    "recall": "share of positives found",
    "fpr": "share of negatives wrongly flagged",
    "precision": "share of flags that are right",
    "selection": "share of rows flagged",
}
ROLES = {"free_text": "free text", "leak": "likely leak", "ignored": "on request"}


class KeyFigure(NamedTuple):
    value: str
    label: str
    note: str


def currency(result: Result) -> str:
    return "" if result.costs and result.costs.assumed else result.review.currency


def subject(result: Result) -> str:
    options = result.provenance.options
    score, decisions = (words.quoted(str(options.get(name))) for name in ("score", "prediction"))
    return {
        "reference_model": "Audited: a reference model trained on this data. It is not your production model.",
        "supplied_scores": f"Audited: your own model, from its scores in {score}.",
        "supplied_predictions": f"Audited: your own model, from its decisions in {decisions}"
        + (f" and its scores in {score}." if options.get("score") else "."),
        "data_only": "Checked: the data alone. No model was trained or audited.",
    }[result.subject]


def positives(result: Result) -> str:
    values = words.listing(map(words.quoted, result.data.positive_values), 4, "or")
    return f"A positive is a row where {words.quoted(result.data.target)} is {values}." if result.data.target else ""


def operating_point(result: Result) -> str:
    point = result.operating_point
    assert point
    return {
        "lowest_cost": "At the cheapest threshold",
        "best_f1": "At the threshold with the best F1",
        "target_recall": f"At the threshold set for {words.percent(point.rule_value)} recall",
        "capacity": f"At the threshold set for a capacity of {words.percent(point.rule_value)}",
        "threshold": f"At your threshold of {words.exact(point.threshold)}",
        "decisions": "With the decisions as supplied",
    }[point.rule]


def headline(result: Result) -> list[str]:
    point, ranking = result.operating_point, result.ranking
    if point is None or ranking is None:
        return [data(result)]
    if not ranking.skill:
        against = (
            f"AUC-PR is {words.figure(point.auc_pr.value)} where guessing scores {words.figure(ranking.chance)}"
            if point.auc_pr
            else f"its balanced accuracy is {ranking.roc_auc.value:.2f} where guessing scores 0.50"
        )
        return [
            f"The model is not shown to do better than chance: {against}.",
            "Its threshold, costs and rates by group should not be relied on.",
        ]
    outcome = result.review.outcome
    if point.selection in (0, 1):
        found = (
            f"flags {'every row' if point.selection else 'no row'}, so it finds "
            f"{'all' if point.selection else 'none'} of the {outcome}"
        )
    else:
        found = (
            f"finds {words.percent(point.recall)} of {outcome} (recall), and {words.percent(point.precision)} of its "
            "flags are right"
        )
    return [f"{operating_point(result)} the model {found}.", groups(result)]


def groups(result: Result) -> str:
    if not result.fairness:
        return "No group column was named, so groups were not compared."
    leading = layout.leading_gap(result)
    if leading is None:
        return (
            f"Groups of {words.listing(words.short(a.attribute) for a in result.fairness if len(a.columns) == 1)} "
            "were counted; there is no model to compare them on."
        )
    attribute, gap = leading
    column = words.short(attribute.attribute)
    if gap.verdict == "pass":
        columns = words.listing(words.short(a.attribute) for a in result.fairness if len(a.columns) == 1)
        metrics = words.listing(METRIC_NAMES[g.metric] for g in attribute.gaps if g.verdict)
        return f"By {columns}, the gaps in {metrics} between the groups assessed are within the tolerance."
    if gap.obstacle:
        return f"Gaps by {column} cannot be judged. {gap.obstacle}"
    if gap.verdict == "too_little_data":
        return (
            f"There is too little data to judge {METRIC_NAMES[gap.metric]} by {column}: a gap of up to "
            f"{words.points(gap.largest_not_ruled_out)} is not ruled out."
        )
    return _gap(attribute, gap)


def _gap(attribute: Attribute, gap: Gap) -> str:
    lower, higher = (attribute.group(name) for name in (gap.lower_group, gap.higher_group))
    first, second = (
        f"{words.percent(rate.value)}{{}} for {words.quoted(group.name)}"
        for group in (lower, higher)
        if (rate := group.rate(gap.metric))
    )
    verb, of = {
        "recall": ("finds", ""),
        "fpr": ("wrongly flags", " of negatives"),
        "precision": ("is right in", " of its flags"),
        "selection": ("flags", " of rows"),
    }[gap.metric]
    return (
        f"By {words.short(attribute.attribute)}, the model {verb} {first.replace('{}', of, 1)} and "
        f"{second.replace('{}', '', 1)}: a gap of {words.points(gap.value)} "
        f"(95% interval {words.in_points(gap.low)} to {words.in_points(gap.high)})."
    )


def caveats(result: Result) -> list[str]:
    """What a reader of page 1 alone must not miss."""
    notes = [result.review.data_note] if result.review.data_note else []
    if result.costs and result.costs.assumed:
        notes.append(
            "Costs are an assumption: none were given, so a miss against a false alarm is taken as "
            f"{words.ratio(result.costs.fn / result.costs.fp)}."
        )
    if (
        (validation := result.validation)
        and validation.rows_judged < result.data.rows_audited
        and validation.time_column
    ):
        notes.append(
            f"The model's figures are for the {validation.rows_judged:,} latest rows; the earlier ones "
            f"{'trained it' if validation.learner else 'chose the threshold'}."
        )
    if result.data.sample_rows:
        notes.append(sample(result))
    if left_out := sum(result.data.rows_left_out.values()):
        notes.append(
            f"{words.counted(left_out, 'row')} of {result.data.rows:,} {words.agree(left_out, 'was', 'were')} left out."
        )
    unassessed = {
        name: None
        for attribute in result.fairness
        if len(attribute.columns) == 1
        for gap in attribute.gaps
        for name in gap.not_assessed + [g.name for g in attribute.groups if g.positives is None]
    }
    if unassessed:
        notes.append(f"Too small to assess: {words.names(unassessed, 6)}.")
    return notes


def sample(result: Result) -> str:
    rows = f"a random sample of {words.count(result.data.sample_rows)} rows"
    if result.subject == "reference_model":
        return (
            f"The checks and the reference model used {rows}; the model's counts and costs are weighted back to the "
            "whole table."
        )
    return f"The data-quality checks used {rows}; counts and rates are for the whole table."


def looser_policy(result: Result) -> str:
    return (
        f"The policy is looser than the default: {words.listing(result.looser_policy, 4)}."
        if result.looser_policy
        else ""
    )


def key_figures(result: Result) -> list[KeyFigure]:
    data, imbalance, point = result.data, result.imbalance, result.operating_point
    width = (
        words.counted(len(data.features), "feature")
        if result.subject == "reference_model"
        else words.counted(len(data.columns), "column")
    )
    figures = [KeyFigure(words.count(data.rows_audited), "rows", width)]
    if imbalance:
        figures.append(
            KeyFigure(
                words.percent(imbalance.positive_rate),
                "positive",
                f"{words.ratio(imbalance.ratio)}, {imbalance.severity}",
            )
        )
    if not (point and result.ranking and result.economics and result.costs):
        counted = [sum(f.status == status for f in result.findings) for status in ("note", "pass")]
        return [
            *figures,
            KeyFigure(words.count(len(result.open_findings)), "open findings", words.counted(counted[0], "note")),
            KeyFigure(words.count(counted[1]), "checks passed", "listed under Data"),
        ]
    if point.auc_pr:
        figures.append(
            KeyFigure(words.figure(point.auc_pr.value), "AUC-PR", f"chance: {words.figure(result.ranking.chance)}")
        )
    else:
        figures.append(KeyFigure(words.percent(point.recall), "recall", f"false alarms: {words.percent(point.fpr)}"))
    if point.threshold is not None:
        costs = "costs assumed" if result.costs.assumed else f"costs {words.ratio(result.costs.fn / result.costs.fp)}"
        figures.append(
            KeyFigure(words.exact(point.threshold), "or lower" if point.lower_is_positive else "threshold", costs)
        )
    rows = point.tp + point.fp + point.fn + point.tn
    base = next((base for base in (100, 1_000) if base * point.tp >= 3 * rows or not point.tp), 10_000)
    figures.append(
        KeyFigure(
            f"{base * point.selection:,.0f}", f"flags in {base:,}", f"{base * point.tp / rows:,.0f} of them right"
        )
    )
    if (saving := result.economics.saving) and result.ranking.skill:
        figures.append(
            KeyFigure(
                rounded(abs(saving.value), currency(result)),
                "saved" if saving.value >= 0 else "lost",
                "against no model",
            )
        )
    return figures


def rounded(value: float, symbol: str) -> str:
    """Three digits are all that a cost's interval supports."""
    size, suffix = next(((size, suffix) for size, suffix in ((1e9, "bn"), (1e6, "m")) if size <= value < 1e15), (1, ""))
    figure = float(f"{value / size:.3g}")
    if not suffix:
        return words.amount(figure, symbol)
    digits = f"{figure:,.{2 if figure < 10 else 1 if figure < 100 else 0}f}{suffix}"
    return f"{digits} {symbol}" if symbol[-1:].isalpha() else f"{symbol}{digits}"


def data(result: Result) -> str:
    findings = [finding for finding in result.findings if finding.section == "data"]
    opened, notes = sum(f.is_open for f in findings), sum(f.status == "note" for f in findings)
    size = f"{words.counted(result.data.rows_audited, 'row')} and {words.counted(len(result.data.columns), 'column')}"
    need = (
        f"{words.counted(opened, 'finding')} that {words.agree(opened, 'needs', 'need')} review"
        if opened
        else "nothing that needs review"
    )
    return f"The checks on {size} found {need}{', and ' + words.counted(notes, 'point') + ' to note' if notes else ''}."


def ranking(result: Result) -> str:
    point, ranked = result.operating_point, result.ranking
    assert point and ranked
    if not ranked.skill:
        return headline(result)[0]
    if point.auc_pr is None:
        return (
            f"The decisions do better than chance: they flag {words.percent(point.recall)} of positives and "
            f"{words.percent(point.fpr)} of negatives."
        )
    return (
        f"The model ranks better than chance: its flags are right {words.percent(point.auc_pr.value)} of the time on "
        f"average (AUC-PR), where guessing gives {words.percent(ranked.chance)}."
    )


def cost(result: Result) -> str:
    point, economics = result.operating_point, result.economics
    assert point and economics and result.ranking
    flags = f"{operating_point(result)} the model flags {words.percent(point.selection)} of rows"
    if not result.ranking.skill:
        return f"{flags}. Without skill, any saving against no model is luck."
    if not (saving := economics.saving):
        return f"{flags}. The costs are assumed, so no saving is stated."
    low, high = (
        ("−" if value < 0 else "") + rounded(abs(value), currency(result))
        for value in sorted(end if saving.value >= 0 else -end for end in (saving.low, saving.high))
    )
    change = (
        f"{'save' if saving.value >= 0 else 'lose'} {rounded(abs(saving.value), currency(result))} (95% interval "
        f"{low} to {high})"
    )
    return f"{flags}. On as many new rows it is expected to {change} against the cheaper way to use no model."


def cheapest_threshold(result: Result) -> str:
    economics = result.economics
    if not (economics and result.costs and (saving := economics.cheapest_saving)):
        return ""
    threshold = f"the cheapest threshold, {words.exact(economics.alternatives[0].threshold)},"
    if saving.low <= 0:
        return f"Moving to {threshold} would save nothing beyond noise."
    if result.costs.assumed:
        return (
            f"Under the assumed costs, {threshold} would cost "
            f"{words.percent(saving.value / economics.expected_cost.value)} less."
        )
    return f"Moving to {threshold} would save a further {rounded(saving.value, currency(result))}."


def strategies(result: Result) -> str:
    assert result.recommendation and result.operating_point and result.ranking
    advice = result.recommendation
    if not result.ranking.skill:
        return advice.reason
    name = "the plain model" if advice.strategy == "plain" else advice.strategy
    return f"Use {name}, with a threshold of {words.exact(result.operating_point.threshold)}. {advice.reason}"


def strategy_chart(result: Result) -> str:
    tuned = [strategy.expected_cost.value for strategy in result.strategies if strategy.expected_cost]
    return (
        f"Once tuned, all cost within {words.percent(max(tuned) / min(tuned) - 1)} of the cheapest"
        if min(tuned)
        else "Once tuned, the cheapest makes no errors"
    )


def group_chart(attribute: Attribute, metric: Metric | None) -> str:
    column, gap = words.short(attribute.attribute), attribute.gap(metric) if metric else None
    if metric is None:
        return f"Outcome rate by {column}"
    if gap and gap.verdict in ("fail", "gap_detected"):
        name, direction = (gap.higher_group, "higher") if metric == "fpr" else (gap.lower_group, "lower")
        return f"{METRIC_NAMES[metric].capitalize()} by {column} is {direction} for {words.quoted(str(name))}"
    return f"{METRIC_NAMES[metric].capitalize()} by {column}" + (
        f": {GAP_VERDICTS[gap.verdict]}" if gap and gap.verdict else ""
    )


def evidence(finding: Finding) -> str:
    """A finding's message, for where its title has been shown already."""
    return finding.message.removeprefix(finding.title).strip()


def step_status(step: Step) -> str:
    """Most steps only work something out, and have nothing to pass or fail."""
    return "done" if step.status == "note" and step.number not in (3, 7) else step.status


def comparison(compared: Comparison) -> str:
    worse = compared.regressions
    if not worse:
        better = sum(change.reading == "better" for change in compared.changes)
        return "Nothing got worse beyond noise" + (
            f", and {words.counted(better, 'thing')} got better." if better else "."
        )
    first = min(worse, key=lambda change: ("groups", "figures", "findings").index(change.section))
    return (
        f"{words.counted(len(worse), 'thing')} got worse beyond noise. {first.name.rstrip('.')}: from {first.old} to "
        f"{first.new}."
    )


def policy_rules(result: Result) -> str:
    policy = result.provenance.options.get("policy")
    if not isinstance(policy, dict):
        return ""
    rules = [f"{key} {value}" for key, value in policy.items() if key.startswith("min_") and value]
    if isinstance(statuses := policy.get("status"), dict):
        rules += [f"{code} counts as {status}" for code, status in statuses.items()]
    return "; ".join(rules + result.looser_policy)
