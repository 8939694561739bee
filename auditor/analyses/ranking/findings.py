"""Findings about the model as a whole: its skill, its calibration and its training."""

from auditor import words
from auditor.analyses.ranking.skill import LEAST_ROC_AUC, latest_against_earlier
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import Finding
from auditor.results.model import Calibration, OperatingPoint, Ranking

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
    if (not area or ranking.unskilled) and point.precision is not None:
        evidence += (
            f" The decisions flag {words.percent(point.recall)} of positives and {words.percent(point.fpr)} of "
            f"negatives; {words.percent(point.precision)} of flags are right, where chance is "
            f"{words.percent(ranking.chance)}."
        )
    if ranking.unskilled:
        skilled = "scores" if ranking.unskilled == "decisions" else "decisions"
        title = f"The {skilled} do better than chance, but the {ranking.unskilled} are not shown to."
        backwards = point.intervals["recall"].high < point.intervals["fpr"].low
        return Finding(
            code="no-skill",
            status="fail" if backwards else "review",
            title=title,
            message=f"{title} {evidence}",
            action="Check that both columns come from the same model, and how the decisions were made from the scores.",
            section="ranking",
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
        f"{LEAST_ROC_AUC}, or over twice chance for {'AUC-PR' if area else 'precision averaged over recall'}."
    )
    shown = ranking.beside_dummy(point)
    if max(shown.selection, 1 - shown.selection) >= 0.8:
        answer = "positive" if shown.selection > 0.5 else "negative"
        message += (
            f" Its accuracy of {words.percent(shown.accuracy)}{' at threshold 0.5' if shown is not point else ''} "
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


def decay_findings(by_period: ThresholdedScores) -> list[Finding]:
    if not (fallen := latest_against_earlier(by_period)):
        return []
    latest, earlier = fallen
    title = "The model does worse in the latest period."
    return [
        Finding(
            code="skill-decay",
            status="review",
            title=title,
            message=(
                f"{title} ROC AUC is {latest.value:.2f} there (95% interval {latest.low:.2f} to {latest.high:.2f}), "
                f"against {earlier.value:.2f} before. The other figures pool all periods, so they flatter it."
            ),
            action="Judge the recent rows alone with --test-from, and find out what changed.",
            section="ranking",
        )
    ]
