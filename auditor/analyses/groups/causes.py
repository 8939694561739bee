"""Why two groups' rates differ, as far as the data can say."""

import math

from auditor import words
from auditor.results.basics import Estimate
from auditor.results.groups import Gap, Group

_MORE_MISSING = 0.03


def explain_gap(gap: Gap, lower: Group, higher: Group) -> list[str]:
    # The group that the gap works against: it is found less often, or wrongly flagged more often.
    worse, better = (higher, lower) if gap.metric == "fpr" else (lower, higher)
    causes = [
        _outcome_rates(lower, higher),
        _ranking(worse, better),
        _calibration(lower, higher),
        _missing(worse, better),
    ]
    return [cause for cause in causes if cause]


def _clearly_above(first: Estimate | None, second: Estimate | None) -> bool:
    if first is None or second is None:
        return False
    return first.value - second.value > math.hypot(first.value - first.low, second.high - second.value)


def _outcome_rates(lower: Group, higher: Group) -> str | None:
    if not (higher.outcome_rate and lower.outcome_rate and _clearly_above(higher.outcome_rate, lower.outcome_rate)):
        return None
    return (
        f"Outcome rates differ: {words.percent(higher.outcome_rate.value)} for {words.quoted(higher.name)} and "
        f"{words.percent(lower.outcome_rate.value)} for {words.quoted(lower.name)}. Where they do, even true "
        "probabilities give unequal error rates at one threshold."
    )


def _ranking(worse: Group, better: Group) -> str | None:
    if not (worse.roc_auc and better.roc_auc and _clearly_above(better.roc_auc, worse.roc_auc)):
        return None
    return (
        f"The scores rank less well within {words.quoted(worse.name)} (ROC AUC {worse.roc_auc.value:.2f}, against "
        f"{better.roc_auc.value:.2f} for {words.quoted(better.name)}), so something that drives its outcomes may be "
        "missing from the features."
    )


def _calibration(lower: Group, higher: Group) -> str | None:
    """Counts only where one group's scores are off by more than the other's, in the direction of the gap."""
    if lower.expected_rate is None or higher.expected_rate is None or not (lower.outcome_rate and higher.outcome_rate):
        return None
    shortfalls = [
        Estimate(value=rate.value / score, low=rate.low / score, high=rate.high / score)
        for rate, score in (
            (lower.outcome_rate, max(lower.expected_rate, 1e-9)),
            (higher.outcome_rate, max(higher.expected_rate, 1e-9)),
        )
    ]
    if not _clearly_above(*shortfalls):
        return None
    found = (
        f"{words.quoted(group.name)} would have an outcome rate of {words.percent(group.expected_rate)} and has "
        f"{words.percent(rate.value)}"
        for group, rate in ((lower, lower.outcome_rate), (higher, higher.outcome_rate))
    )
    return f"The scores mean different things in the two groups (calibration). Going by its scores, {'; '.join(found)}."


def _missing(worse: Group, better: Group) -> str | None:
    if worse.missing_share is None or better.missing_share is None:
        return None
    if worse.missing_share - better.missing_share < max(_MORE_MISSING, 0.25 * better.missing_share):
        return None
    return (
        f"More feature values are missing for {words.quoted(worse.name)}: {words.percent(worse.missing_share)}, "
        f"against {words.percent(better.missing_share)} for {words.quoted(better.name)}."
    )
