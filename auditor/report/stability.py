"""Sentences about the training rows, and about time."""

from auditor import words
from auditor.report import phrases
from auditor.results import Result
from auditor.results.stability import Period


def opening(result: Result) -> str:
    drift = next((finding.title for finding in result.findings if finding.code == "score-drift"), "")
    if result.timeline and not drift:
        first, last = result.periods[0].name, result.periods[-1].name
        drift = f"The model's figures are set out for {len(result.periods):,} periods, from {first} to {last}."
    return " ".join(filter(None, [drop(result), drift])) or "The audited rows are set against the training file."


def drop(result: Result) -> str:
    training = result.training_data
    if not (training and (fall := training.roc_auc_drop) and training.train.roc_auc and training.audited.roc_auc):
        return ""
    before, after = (f"{area.value:.2f}" for area in (training.train.roc_auc, training.audited.roc_auc))
    if fall.low > 0:
        return (
            f"ROC AUC falls from {before} on the training rows to {after} on the audited ones: a drop of "
            f"{fall.value:.3f} (95% interval {fall.low:.3f} to {fall.high:.3f})."
        )
    return f"ROC AUC is {before} on the training rows and {after} on the audited ones: no clear drop."


def shown_periods(result: Result, most: int) -> list[Period]:
    """The latest, and the first in breach."""
    assert result.timeline
    breach = [period for period in result.periods[:-most] if period.name == result.timeline.first_breach]
    return breach + result.periods[len(breach) - most :]


def psi_note(result: Result) -> str:
    timeline = result.timeline
    assert timeline
    if all(period.score_psi is None for period in result.periods):
        return ""
    said = f"PSI: how far the scores have moved from {phrases.baseline(timeline.baseline)}."
    if timeline.is_retrained:
        return f"{said} The reference model was retrained as time went on, which moves them too, so it is not judged."
    return f"{said} In a bold row it is clearly 0.10 or more." if timeline.first_breach else said


def groups_note(result: Result) -> str:
    columns = {name for period in result.periods for name in (period.gap_attribute, period.ratio_attribute) if name}
    if not columns:
        return ""
    by = words.listing(map(words.short, sorted(columns)), 3, "or")
    return (
        f"The worst gap and the lowest ratio are by {by}. They have no interval and no verdict: in a small period "
        "they are mostly noise."
    )
