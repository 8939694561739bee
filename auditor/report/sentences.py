"""The sentences that open the report's sections. Each must be true for every result."""

from collections.abc import Iterable
from itertools import groupby

from auditor import words
from auditor.report import basis, lead, phrases
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Acceptance, Finding, Metric, Step
from auditor.results.followups import Comparison
from auditor.results.groups import Attribute, Gap

VERDICTS = {"pass": "Pass", "inconclusive": "Inconclusive", "review": "Needs review", "fail": "Fail"}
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


def metrics(names: Iterable[Metric]) -> str:
    return words.listing(METRIC_NAMES[name] for name in names)


def groups(result: Result) -> str:
    columns = words.listing(words.short(attribute.attribute) for attribute in result.named_columns)
    if not (leading := lead.gap(result)):
        if result.named_columns:
            return f"Groups of {columns} were counted; there is no model to compare them on."
        so = "protected ones were only screened" if result.fairness else "groups were not compared"
        return f"No group column was named, so {so}."
    attribute, gap = leading
    if gap.verdict == "pass":
        judged = metrics(gap.metric for gap in attribute.gaps if gap.verdict)
        return f"By {columns}, the gaps in {judged} between the groups assessed are within the tolerance."
    return detected_gap(attribute, gap) if gap.is_detected else unsettled_gap(attribute, gap)


def unsettled_gap(attribute: Attribute, gap: Gap) -> str:
    column = words.short(attribute.attribute)
    if gap.obstacle:
        return f"Gaps by {column} cannot be judged. {gap.obstacle}"
    return (
        f"There is too little data to judge {phrases.rate_name(attribute, gap.metric)} by {column}: "
        f"a gap of up to {phrases.points(gap.largest_not_ruled_out, gap.tolerance)} is not ruled out."
    )


def detected_gap(attribute: Attribute, gap: Gap) -> str:
    attribute, gap = phrases.as_told(attribute, gap)
    verb, of = {
        "recall": ("finds", "positives"),
        "fpr": ("wrongly flags", "negatives"),
        "precision": ("is right in", "its flags"),
        "selection": ("approves" if phrases.is_of_approvals(attribute, "selection") else "flags", "rows"),
    }[gap.metric]
    opening = f"By {words.short(attribute.attribute)}, the model {verb}"
    if harm := gap.harm:
        return (
            f"{opening} {phrases.percent(harm.rate)} of {of} for {words.quoted(harm.group)} and "
            f"{phrases.percent(harm.other_rate)} for {phrases.others(harm)}{ratio_behind(gap)}: "
            f"{phrases.harm(attribute, gap)}."
        )
    lower, higher = attribute.pair_of(gap)
    return (
        f"{opening} {phrases.percent(lower)} of {of} for {words.quoted(str(gap.lower_group))} and "
        f"{phrases.percent(higher)} for {words.quoted(str(gap.higher_group))}: "
        f"{phrases.gap(gap.value, gap.low, gap.high, gap.tolerance)}{ratio_behind(gap)}."
    )


def gap_rules(result: Result) -> str:
    point, costs = result.operating_point, result.costs
    said = (
        "A verdict rests on intervals for every pair of groups, widened for the number of comparisons, so that a model "
        "that treats groups alike is wrongly marked in at most one audit in twenty."
    )
    if result.subject == "reference_model":
        return f"{said} Gaps in a reference model call for review, never a fail: it is not your model."
    if point and costs and point.rule == "lowest_cost" and costs.assumed:
        return f"{said} The threshold rests on assumed costs, so a gap calls for review, not a fail."
    return said


def what_if_gaps(result: Result, attribute: Attribute) -> str:
    if result.written_as == 1:
        return "Gaps are the widest, in points, between groups with 20 such rows or more."
    pairs = [
        f"{METRIC_NAMES[gap.metric]} for {words.quoted(gap.higher_group)} less {words.quoted(gap.lower_group)}"
        for gap in attribute.gaps
        if gap.metric in ("recall", "fpr") and gap.higher_group and gap.lower_group
    ]
    return f"Gaps are in points, for the pairs behind the verdict: {'; '.join(pairs)}. Others may move otherwise."


def within(attribute: Attribute) -> str:
    if attribute.unskilled:
        return f"Within {words.names(attribute.unskilled, 3)}, the scores show no skill"
    if attribute.miscalibrated:
        return f"The same score means a different risk by {words.short(attribute.attribute)}"
    return "Skill and calibration within each group"


def ratio_behind(gap: Gap) -> str:
    """Where a ratio decided the verdict, the gap in points alone would not explain it."""
    if not gap.ratio:
        return ""
    if gap.metric == "fpr":
        return ", and clearly over twice the rate"
    return f", and a ratio of {1 / gap.ratio.value:.2f}"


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


def comparison(compared: Comparison) -> str:
    paired = " These seem to be two models on the same rows: one audit with --versus tells them apart far better."
    return _changes(compared) + paired * _two_models_on_one_table(compared.old, compared.new)


def _two_models_on_one_table(old: Result, new: Result) -> bool:
    """The file's hash changes with its scores, so the rows are known by their other columns."""

    def rows(result: Result) -> object:
        outputs = {
            name for r in (old, new) for name, why in r.data.left_out.items() if why in ("score", "prediction", "rival")
        }
        columns = {c.name: (c.distinct, c.missing_share, c.quartiles) for c in result.data.columns}
        shared = {c.name for c in old.data.columns} & {c.name for c in new.data.columns} - outputs
        return result.data.rows, result.data.positives, {name: columns[name] for name in shared}

    return bool(old.ranking and new.ranking and old.ranking.roc_auc != new.ranking.roc_auc and rows(old) == rows(new))


def _changes(compared: Comparison) -> str:
    worse = compared.regressions
    if not worse:
        better = sum(change.reading == "better" for change in compared.changes)
        return "Nothing got worse beyond noise" + (
            f", and {words.counted(better, 'thing')} got better." if better else "."
        )
    first = min(worse, key=lambda change: ("groups", "figures", "findings", "data").index(change.section))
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
