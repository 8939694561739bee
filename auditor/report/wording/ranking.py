"""Findings about the model as a whole: its skill, its calibration, its training and the policy's minimums."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.results.basics import LEAST_ROC_AUC
from auditor.results.facts import Skipped
from auditor.results.facts.model import Decay, Minimum, Skill, TooGood
from auditor.results.model import Calibration, OperatingPoint, Ranking, Selection

FAMILY = Family()


@FAMILY.finding("selective-labels")
def selective_labels(selection: Selection) -> Text:
    assert selection.unlabelled_if_flagged and selection.unlabelled_if_not
    return titled(
        "Whether a row has an outcome depends on the decision.",
        f"It is missing for {phrases.percent(selection.unlabelled_if_flagged.value)} of flagged rows and "
        f"{phrases.percent(selection.unlabelled_if_not.value)} of the others. Error rates and costs describe only the "
        "rows that have one, so none of them can pass. Selection rates count every row, and hold.",
        "Rely on the selection rates. For error rates, get outcomes for a random sample of both sides.",
    )


@FAMILY.finding("no-skill")
def skill(facts: Skill | Skipped) -> Text:
    if isinstance(facts, Skipped):
        return titled("Skill was not judged.", "The rows that have an outcome are no fair test of the model.")
    point, ranking = facts.point, facts.ranking
    evidence = _against_chance(point, ranking)
    if facts.is_open:
        what = {None: "the model does", "scores": "the scores do", "decisions": "the decisions do"}[ranking.unskilled]
        return titled(
            f"Too little data to tell whether {what} better than chance.",
            f"{evidence} Neither skill nor the lack of it is ruled out. {phrases.more_rows(facts.growth)}",
            "Do not act on its decisions yet. Judge it on more rows of the rarer class.",
        )
    if ranking.unskilled:
        skilled = "scores" if ranking.unskilled == "decisions" else "decisions"
        return titled(
            f"The {skilled} do better than chance, but the {ranking.unskilled} are not shown to.",
            evidence,
            "Check that both columns come from the same model, and how the decisions were made from the scores.",
        )
    if ranking.skill:
        return titled("The model does better than chance.", evidence)
    message = (
        f"The model shows no skill. {evidence} Skill needs a lower bound over "
        f"{LEAST_ROC_AUC}, or over twice chance for {'AUC-PR' if point.auc_pr else 'precision'}."
    )
    shown = ranking.beside_dummy(point)
    if (commoner := max(shown.selection, 1 - shown.selection)) >= 0.8:
        answer = "positive" if shown.selection > 0.5 else "negative"
        message += (
            f" Its accuracy of {phrases.percent(shown.accuracy)}{' at threshold 0.5' if shown is not point else ''} "
            f"comes from calling {phrases.percent(commoner)} of rows {answer}; always giving the "
            f"commoner answer scores {phrases.percent(ranking.dummy.accuracy)}."
        )
    action = "Do not act on its decisions. It needs features that carry signal, or more cases to show that they do."
    return Text("The model is not shown to do better than chance.", message, action)


def _against_chance(point: OperatingPoint, ranking: Ranking) -> str:
    roc = ranking.roc_auc
    evidence = (
        f"{_roc_name(point)} is {roc.value:.2f} (95% interval {roc.low:.2f} to {roc.high:.2f}), where chance is 0.50."
    )
    if area := point.auc_pr:
        evidence = (
            f"AUC-PR is {phrases.figure(area.value)} ({phrases.figure(area.low)} to {phrases.figure(area.high)}), "
            f"where chance is {phrases.figure(ranking.chance)}. {evidence}"
        )
    if (not area or ranking.unskilled) and point.precision is not None:
        evidence += (
            f" The decisions flag {phrases.percent(point.recall)} of positives and {phrases.percent(point.fpr)} of "
            f"negatives; {phrases.percent(point.precision)} of flags are right, where chance is "
            f"{phrases.percent(ranking.chance)}."
        )
    return evidence


def _roc_name(point: OperatingPoint) -> str:
    return "ROC AUC" if point.auc_pr else "Balanced accuracy"


@FAMILY.finding("too-good")
def too_good(facts: TooGood) -> Text:
    if not facts.is_perfect and (fit := facts.ranking.calibration):
        return titled(
            "The scores look like those of rows that the model was trained on.",
            f"ROC AUC is {facts.ranking.roc_auc.value:.2f}, and the calibration slope is {phrases.figure(fit.slope)}, "
            "where 1 is ideal: the outcomes follow the scores far more closely than the scores claim.",
            "Confirm that the model never saw these rows. If it did, score new ones: every figure here is too good.",
        )
    return titled(
        "The model is almost never wrong, which is seldom honest.",
        f"{_roc_name(facts.point)} is {facts.ranking.roc_auc.value:.4f}.",
        "Confirm that it is judged on rows it never saw, and that no input, or pair of inputs, gives the outcome away.",
    )


@FAMILY.finding("skill-decay")
def decay(facts: Decay) -> Text:
    latest, earlier, period = facts
    return titled(
        f"The model does worse in the latest period, {period}."
        if period
        else "The model does worse on the latest fifth of its rows.",
        f"ROC AUC is {latest.value:.2f} there (95% interval {latest.low:.2f} to {latest.high:.2f}), "
        f"against {earlier.value:.2f} before. The other figures pool all periods, so they flatter it.",
        "Judge the recent rows alone with --test-from, and find out what changed.",
    )


@FAMILY.finding("miscalibration")
def miscalibration(calibration: Calibration) -> Text:
    title = {
        "close": "The scores show no clear miscalibration.",
        "unclear": "The scores may be miscalibrated; these rows cannot settle it.",
        "too_high": "The scores overstate the chance of the outcome.",
        "too_low": "The scores understate the chance of the outcome.",
        "too_extreme": "The scores are more confident than the outcomes bear out.",
        "too_timid": "The scores are less confident than the outcomes would allow.",
    }[calibration.assessment]
    evidence = (
        f"They average {phrases.percent(calibration.mean_score, 1)} and the outcome rate is "
        f"{phrases.percent(calibration.outcome_rate, 1)}."
    )
    if calibration.slope is not None:
        evidence += f" The calibration slope is {phrases.figure(calibration.slope)}, where 1 is ideal."
    action = "Recalibrate before showing a score as a probability. A threshold that is tuned on them is not affected."
    return titled(title, evidence, None if calibration.assessment == "close" else action)


@FAMILY.finding("no-features")
def no_features(_: None) -> Text:
    return Text(
        "No model was audited, as no column can serve as a feature.",
        "Every column but the target was left out, so no reference model was trained. Only the data and the "
        "outcome rates were checked.",
        "Audit your own model with --score or --prediction, or put a column back with --keep.",
    )


@FAMILY.finding("learner-warning")
def learner_warning(kinds: list[str]) -> Text:
    return Text(
        "The learner gave a warning while training.",
        f"The learner raised {words.listing(kinds)} while training, so its scores may be weaker than they could be.",
        "Review its settings; for a ConvergenceWarning, allow more iterations.",
    )


@FAMILY.finding("min-recall", "min-precision", "min-auc-pr")
def minimum(facts: Minimum) -> Text:
    name = {"recall": "Recall", "precision": "Precision", "auc_pr": "AUC-PR"}[facts.measure]
    bar, figure = f"the policy's minimum of {words.exact(facts.least)}", facts.figure
    title = {
        "undefined": f"{name} is undefined here, so {bar} cannot be checked.",
        "below": f"{name} is below {bar}.",
        "within_noise": f"{name} reaches {bar}, but not beyond noise.",
        "selective_labels": f"{name} cannot be held against {bar}, as outcomes depend on the decision.",
        "above": f"{name} is above {bar}.",
    }[facts.standing]
    evidence = f"It is {figure.value:.3f} (95% interval {figure.low:.3f} to {figure.high:.3f})." if figure else ""
    if facts.standing == "within_noise":
        evidence += f" {phrases.more_rows(facts.growth)}"
    action = "Move the operating point, improve the model, or judge it on more rows."
    return titled(title, evidence, None if facts.standing == "above" else action)
