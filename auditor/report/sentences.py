"""The sentences that open the report's sections. Each must be true for every result."""

from itertools import groupby

from auditor import words
from auditor.report import basis, phrases
from auditor.results import Result
from auditor.results.basics import Acceptance, Finding, Step

VERDICTS = {"pass": "Pass", "inconclusive": "Inconclusive", "review": "Needs review", "fail": "Fail"}
ROLES = {"free_text": "free text", "leak": "likely leak", "ignored": "on request"}
_RULES_FROM_OUTCOMES = ("lowest_cost", "best_f1", "target_recall")


def currency(result: Result) -> str:
    return "" if result.costs and result.costs.assumed else result.review.currency


def operating_point(result: Result) -> str:
    point = result.operating_point
    assert point
    whose = "its own" if (file := result.provenance.file("model")) and file.threshold is not None else "your"
    return {
        "lowest_cost": "At the cheapest threshold",
        "best_f1": "At the threshold with the best F1",
        "target_recall": f"At the threshold set for {phrases.percent(point.rule_value)} recall",
        "capacity": f"At the threshold set for a capacity of {phrases.percent(point.rule_value)}",
        "threshold": f"At {whose} threshold of {words.exact(point.threshold)}",
        "decisions": "With the decisions as supplied",
    }[point.rule]


def data(result: Result) -> str:
    findings = [finding for finding in result.findings if finding.section == "data"]
    opened, notes = sum(f.is_open for f in findings), sum(f.status == "note" for f in findings)
    rows = words.counted(result.data.rows_audited, basis.unit(result))
    size = f"{rows} and {words.counted(len(result.data.columns), 'column')}"
    if result.data.sample_rows and not basis.sampled_checks(result):  # see basis.sample
        size = f"a sample of {words.count(result.data.sample_rows)} of {size}"
    need = words.counted(opened, "open finding") if opened else "nothing that needs review"
    return f"The checks on {size} found {need}{', and ' + words.counted(notes, 'point') + ' to note' if notes else ''}."


def not_checked(findings: list[Finding]) -> str:
    """The checks that did not run, by what they lack."""
    by_lack: dict[str, list[str]] = {}
    for finding in (finding for finding in findings if finding.status == "skipped"):
        subject, _, lack = finding.message.removeprefix("Not checked: ").removesuffix(").").rpartition(" (")
        by_lack.setdefault(lack, []).append(subject)
    return " ".join(f"Not checked ({lack}): {'; '.join(subjects)}." for lack, subjects in by_lack.items())


def no_skill(result: Result) -> str:
    point, ranked = result.operating_point, result.ranking
    assert point and ranked
    against = f"its balanced accuracy is {ranked.roc_auc.value:.2f} where guessing scores 0.50"
    if area := point.auc_pr:
        against = (
            f"AUC-PR is {phrases.figure(area.value)} (95% interval {phrases.figure(area.low)} to "
            f"{phrases.figure(area.high)}) where guessing scores {phrases.figure(ranked.chance)}"
        )
    return f"The model is not shown to do usefully better than chance: {against}."


def ranking(result: Result) -> str:
    point, ranked = result.operating_point, result.ranking
    assert point and ranked
    if result.selective_labels:
        return f"The model's skill cannot be judged. {basis.UNRELIABLE}"
    if not ranked.skill:
        return no_skill(result)
    if point.auc_pr is None or ranked.unskilled == "scores":
        return (
            f"The decisions do better than chance: they flag {phrases.percent(point.recall)} of positives and "
            f"{phrases.percent(point.fpr)} of negatives."
        )
    return (
        f"The model ranks better than chance: its flags are right {phrases.percent(point.auc_pr.value)} of the time, "
        f"averaged over all thresholds (AUC-PR), where guessing gives {phrases.percent(ranked.chance)}."
    )


def cost(result: Result) -> str:
    point, economics = result.operating_point, result.economics
    assert point and economics and result.ranking
    flags = f"{operating_point(result)} the model flags {phrases.percent(point.selection)} of rows"
    if result.selective_labels:
        chosen = " That threshold was chosen on them too." if point.rule in _RULES_FROM_OUTCOMES else ""
        return f"{flags}. No cost is stated, as the rows that have an outcome are no fair test of the model.{chosen}"
    if not result.ranking.skill:
        return f"{flags}. Without skill, any saving against no model is luck."
    if not (saving := economics.stated_saving):
        return f"{flags}. The costs are assumed, so no saving is stated."
    low, high = (
        ("−" if value < 0 else "") + phrases.rounded(abs(value), currency(result))
        for value in sorted(end if saving.value >= 0 else -end for end in (saving.low, saving.high))
    )
    change = (
        f"{'save' if saving.value >= 0 else 'lose'} {phrases.rounded(abs(saving.value), currency(result))} "
        f"(95% interval {low} to {high})"
    )
    other = "flagging as many at random" if economics.saving_within_capacity else "the cheaper way to use no model"
    differs = basis.is_weighted(result) or basis.partly_labelled(result)
    rows = f"On new rows like the {basis.costed_rows(result)}," if differs else "On as many new rows"
    return f"{flags}. {rows} it is expected to {change} against {other}."


def cheapest_threshold(result: Result) -> str:
    economics = result.economics
    skill = result.ranking and result.ranking.skill and not result.selective_labels
    if not (economics and result.costs and skill and (saving := economics.cheapest_saving)):
        return ""
    threshold = f"the cheapest threshold, {words.exact(economics.alternatives[0].threshold)},"
    if saving.low <= 0:
        return f"Moving to {threshold} would save nothing beyond noise."
    if result.costs.assumed:
        return (
            f"Under the assumed costs, {threshold} would cost "
            f"{phrases.percent(saving.value / economics.expected_cost.value)} less."
        )
    return f"Moving to {threshold} would cost {phrases.rounded(saving.value, currency(result))} less."


def strategies(result: Result) -> str:
    assert result.recommendation and result.operating_point and result.ranking
    advice = result.recommendation
    if not result.ranking.skill:
        return str(advice.reason)
    name = "the plain model" if advice.strategy == "plain" else advice.strategy
    return f"Use {name}, with a threshold of {words.exact(result.operating_point.threshold)}. {advice.reason}"


def strategy_chart(result: Result) -> str:
    tuned = [strategy.expected_cost.value for strategy in result.strategies if strategy.expected_cost]
    return (
        f"Once tuned, all cost within {phrases.percent(max(tuned) / min(tuned) - 1)} of the cheapest"
        if min(tuned)
        else "Once tuned, the cheapest makes no errors"
    )


def terms(accepted: Acceptance) -> str:
    return f", up to {words.exact(accepted.up_to)}" * bool(accepted.up_to) + f", until {accepted.until}" * bool(
        accepted.until
    )


def evidence(finding: Finding) -> str:
    """A finding's message, for where its title has been shown already."""
    return finding.message.removeprefix(finding.title).strip()


def step_status(step: Step) -> str:
    """Most steps only work something out, and have nothing to pass or fail."""
    return "done" if step.status == "note" and step.number not in (3, 7) else step.status


def skipped_steps(result: Result) -> str:
    by_reason: dict[str, list[str]] = {}
    for step in (step for step in result.checklist if step.status == "skipped"):
        by_reason.setdefault(step.sentence, []).append(f"{step.number} ({step.name})")
    return " ".join(f"Skipped, {words.listing(steps, 8)}: {reason}" for reason, steps in by_reason.items())


def policy_rules(result: Result) -> str:
    policy = result.provenance.options.get("policy")
    if not isinstance(policy, dict):
        return ""
    rules = [f"{key} {value}" for key, value in policy.items() if key.startswith("min_") and value]
    if isinstance(statuses := policy.get("status"), dict):
        rules += [f"{code} counts as {status}" for code, status in statuses.items()]
    return "; ".join(rules + result.looser_policy)


def net_benefit(result: Result) -> str:
    """The longest run of thresholds at which the model clearly beats flagging nobody, and beats flagging everybody."""
    assert result.ranking
    runs = groupby(result.ranking.decision_curve, lambda each: each.low > 0 and each.net_benefit > each.everybody)
    best = max(([each.threshold for each in run] for is_better, run in runs if is_better), key=len, default=[])
    if not best:
        return "No threshold clearly beats having no model"
    return f"It beats no model at thresholds of {100 * best[0]:g}% to {100 * best[-1]:g}%"


def score(value: float) -> str:
    return words.count(round(value)) if abs(value) >= 1_000 else f"{value:#.3g}".rstrip(".").replace("-", "−")
