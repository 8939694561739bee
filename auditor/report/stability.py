"""Sentences about the training rows, and about time."""

from auditor import words
from auditor.report import phrases
from auditor.results import Result
from auditor.results.stability import Period


def opening(result: Result) -> str:
    raised = [finding for finding in result.findings if finding.section == "stability"]
    if opened := [finding.title for finding in raised if finding.is_open]:
        return opened[0]
    if said := [finding.title for finding in raised if finding.code != "train-overlap"]:
        return " ".join(said[:2])
    if result.timeline:
        first, last = result.periods[0].name, result.periods[-1].name
        return f"The model's figures are set out for {len(result.periods):,} periods, from {first} to {last}."
    return "The audited rows are set against the training file."


def expected_note(result: Result) -> str:
    assert result.timeline
    if result.ranking and result.ranking.calibration:
        return "Expected: the mean score."
    return f"Expected: the outcome rate at the same scores in {phrases.baseline(result.timeline.risk_baseline)}."


def shown_periods(result: Result, most: int) -> list[Period]:
    """The latest, and the first in breach."""
    assert result.timeline
    breach = [period for period in result.periods[:-most] if period.name == result.timeline.first_breach]
    return breach + result.periods[len(breach) - most :]


def psi_note(result: Result) -> str:
    timeline = result.timeline
    assert timeline
    said = f"PSI: how far the model's output has moved from {phrases.baseline(timeline.baseline)}."
    if timeline.is_retrained:
        return f"{said} The reference model was retrained as time went on, which moves them too, so it is not judged."
    return (
        f"{said} In a bold row it is clearly 0.10 or more."
        if any(each.has_shifted for each in result.periods)
        else said
    )


def groups_note(result: Result) -> str:
    columns = {name for period in result.periods for name in (period.gap_attribute, period.ratio_attribute) if name}
    if not columns:
        return ""
    by = words.listing(map(words.short, sorted(columns)), 3, "or")
    return (
        f"The worst gap and the lowest ratio are by {by}. They have no interval and no verdict: in a small period "
        "they are mostly noise."
    )
