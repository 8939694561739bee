"""Findings about the model as a whole: skill, benefit, calibration and what was assumed."""

from auditor import words
from auditor.evaluation.skill import LEAST_ROC_AUC
from auditor.results.basics import Finding
from auditor.results.model import Calibration, Costs, Economics, OperatingPoint, Ranking

NEAR_PERFECT = 0.998


def skill_finding(point: OperatingPoint, ranking: Ranking) -> Finding:
    roc = ranking.roc_auc
    evidence = (
        f"{'ROC AUC' if point.auc_pr else 'Balanced accuracy'} is {roc.value:.2f} (95% interval {roc.low:.2f} to "
        f"{roc.high:.2f}), where chance is 0.50."
    )
    if area := point.auc_pr:
        evidence = (
            f"AUC-PR is {words.figure(area.value)} ({words.figure(area.low)} to {words.figure(area.high)}), where "
            f"chance is {words.figure(ranking.chance)}. {evidence}"
        )
    if ranking.skill:
        return Finding(
            code="no-skill",
            status="pass",
            title="The model does better than chance.",
            message=f"The model does better than chance. {evidence}",
            section="ranking",
        )
    message = (
        f"The model shows no skill. {evidence} Skill needs a lower bound over "
        f"{LEAST_ROC_AUC}{', or over twice chance for AUC-PR' if area else ''}."
    )
    shown = ranking.plain_at_half or point
    if max(shown.selection, 1 - shown.selection) >= 0.8:
        answer = "positive" if shown.selection > 0.5 else "negative"
        message += (
            f" Its accuracy of {words.percent(shown.accuracy)}{' at threshold 0.5' if ranking.plain_at_half else ''} "
            "comes from calling "
            f"{words.percent(max(shown.selection, 1 - shown.selection))} of rows {answer}; always giving the "
            f"commoner answer scores {words.percent(ranking.dummy.accuracy)}."
        )
    action = "Do not act on its decisions. It needs features that carry signal, or more cases to show that they do."
    return Finding(
        code="no-skill",
        status="fail",
        title="The model is not shown to do better than chance.",
        message=message,
        action=action,
        section="ranking",
    )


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
            f"{words.amount(cost + within.value, currency)} for flagging {words.percent(point.rule_value)} at random "
            f"and {words.amount(without, currency)} for flagging everybody."
        )
        action = "At these costs it pays to flag many more rows. Raise the capacity, or accept the difference."
    return Finding(code="no-benefit", status="review", title=title, message=message, action=action, section="cost")


def calibration_finding(calibration: Calibration) -> Finding:
    title = {
        "close": "The scores show no clear miscalibration.",
        "unclear": "The scores may be miscalibrated; these rows cannot settle it.",
        "too_high": "The scores overstate the chance of the outcome.",
        "too_low": "The scores understate the chance of the outcome.",
        "too_extreme": "The scores are more confident than the outcomes bear out.",
        "too_timid": "The scores are less confident than the outcomes would allow.",
    }[calibration.assessment]
    slope = (
        ""
        if calibration.slope is None
        else f" The calibration slope is {words.figure(calibration.slope)}, where 1 is ideal."
    )
    message = (
        f"{title} They average {words.percent(calibration.mean_score, 1)} and the outcome rate is "
        f"{words.percent(calibration.outcome_rate, 1)}.{slope}"
    )
    if calibration.assessment == "close":
        return Finding(code="miscalibration", status="pass", title=title, message=message, section="ranking")
    action = "Recalibrate before showing a score as a probability. The tuned threshold is not affected."
    return Finding(code="miscalibration", status="note", title=title, message=message, action=action, section="ranking")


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


def nothing_to_train_finding() -> Finding:
    return Finding(
        code="no-features",
        status="review",
        title="No model was audited, as no column can serve as a feature.",
        message=(
            "Every column but the target was left out, so no reference model was trained. Only the data and the "
            "outcome rates were checked."
        ),
        action="Audit your own model with --score or --prediction, or put a column back with --keep.",
    )


def learner_warning_finding(kinds: set[str]) -> Finding:
    return Finding(
        code="learner-warning",
        status="note",
        title="The learner gave a warning while training.",
        message=(
            f"The learner raised {words.listing(sorted(kinds))} while training, so its scores may be weaker than "
            "they could be."
        ),
        action="Review its settings; for a ConvergenceWarning, allow more iterations.",
        section="strategies",
    )


def too_good_findings(ranking: Ranking, point: OperatingPoint) -> list[Finding]:
    if not ranking.skill or ranking.roc_auc.value < NEAR_PERFECT or (point.auc_pr and point.auc_pr.value < 0.98):
        return []
    title = "The model is almost never wrong, which is seldom honest."
    evidence = f"{'ROC AUC' if point.auc_pr else 'Balanced accuracy'} is {ranking.roc_auc.value:.4f}."
    action = (
        "Confirm that it is judged on rows it never saw, and that no input, or pair of inputs, gives the outcome away."
    )
    return [
        Finding(
            code="too-good",
            status="review",
            title=title,
            message=f"{title} {evidence}",
            action=action,
            section="ranking",
        )
    ]


def missed_aim_findings(point: OperatingPoint) -> list[Finding]:
    """A threshold that was set on earlier rows need not keep its promise on later ones."""
    aim, flagged, recall = point.rule_value or 0, point.intervals["selection"], point.intervals["recall"]
    if point.rule == "capacity" and flagged.low > aim:
        title = (
            f"The model flags {words.percent(flagged.value)} of later rows, beyond the capacity of "
            f"{words.percent(aim)}."
        )
    elif point.rule == "target_recall" and recall.high < aim:
        title = f"Recall on later rows is {words.percent(recall.value)}, short of the target of {words.percent(aim)}."
    else:
        return []
    action = "The scores have shifted since the threshold was set. Set it on more recent rows, and keep watching it."
    return [Finding(code="missed-aim", status="review", title=title, message=title, action=action, section="cost")]
