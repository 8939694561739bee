"""The finding on other models."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.results.basics import METRIC_NAMES
from auditor.results.facts import Skipped
from auditor.results.facts.model import Unscored
from auditor.results.rivals import Versus

FAMILY = Family()


@FAMILY.finding("beaten")
def beaten(rivals: list[Versus] | Unscored | Skipped) -> Text:
    if isinstance(rivals, Skipped):
        return titled("The models were not compared.", "The rows that have an outcome are no fair test of them.")
    if isinstance(rivals, Unscored):
        return titled(
            f"Too few rows have a value in {words.names(rivals.names, 3)} to say which model is better.",
            "It has under half of the rows, or only one class.",
            "Score the same rows with each model.",
        )
    first, names = rivals[0], words.names((each.name for each in rivals), 3)
    evidence = " ".join(f"{_against(rival)} {_gap(rival)}".strip() for rival in rivals[:2])
    if better := [each.name for each in rivals if each.standing == "better"]:
        if all(each.is_less_fair for each in rivals if each.name in better):
            verb = words.agree(len(better), "predicts", "predict")
            return titled(
                f"{words.names(better, 3)} {verb} better, with a wider gap.",
                evidence,
                "Record which of the two matters more here.",
            )
        return titled(
            f"{words.names(better, 3)} {words.agree(len(better), 'does', 'do')} better than the audited model.",
            evidence,
            "Check that the rival never saw these rows. Then choose between them, and record why.",
        )
    if first.standing == "mixed":
        ranks, costs = ("better", "more") if first.by_ranking == "better" else ("worse", "less")
        return titled(
            f"{words.quoted(first.name)} ranks {ranks} than the audited model, but costs {costs} at this point.",
            evidence,
            "Choose by the number of flags that you will really use.",
        )
    if all(each.standing == "worse" for each in rivals):
        return titled(f"The audited model does better than {names}.", evidence)
    level = words.names((each.name for each in rivals if each.standing == "level"), 3)
    worse = words.names((each.name for each in rivals if each.standing == "worse"), 3)
    beats = f"does better than {worse}, and " * bool(worse)
    return titled(f"The audited model {beats}is not shown to predict better or worse than {level}.", evidence)


def _gap(rival: Versus) -> str:
    if not (gap := next((each for each in rival.gaps if each.differs), None)):
        return ""
    ours, theirs = (phrases.gap_as_stated(each, bool(gap.favourable)) for each in (gap.audited, gap.rival))
    if gap.favourable:
        figure = f"lowest impact ratio by {words.short(gap.attribute)} is {ours}"
    else:
        figure = (
            f"spread in {METRIC_NAMES[gap.metric]} by {words.short(gap.attribute)}, highest to lowest, is {ours} points"
        )
    return f"The {figure} for the audited model, against {theirs}."


def _against(rival: Versus) -> str:
    ours, name, area = rival.audited, words.quoted(rival.name), rival.roc_auc_difference
    equal = "With as many flags" if ours.has_scores or rival.has_scores else "As they stand"
    theirs, own = phrases.percent(rival.recall), phrases.percent(ours.recall)
    found = f"{equal}, {name} finds {theirs} of positives and the audited model {own}."
    if not (ours.has_scores and rival.has_scores):
        return found
    low, value, high = (phrases.thousandths(each, signed=True) for each in (area.low, area.value, area.high))
    by_chance = ", within chance once all tests are allowed for" * (
        rival.by_ranking == "level" and area.low * area.high > 0
    )
    return (
        f"ROC AUC is {ours.roc_auc.value:.3f} for the audited model and {rival.roc_auc.value:.3f} for {name}: a "
        f"difference of {value} (95% interval {low} to {high}){by_chance}. {found}"
    )
