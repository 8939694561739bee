"""Why two groups' rates differ, as far as the data can say."""

import math

from auditor.results.basics import Estimate
from auditor.results.facts.reasons import Cause
from auditor.results.groups import Gap, Group

_MORE_MISSING = 0.03
_OFF_BY = 1.15


def explain_gap(gap: Gap, lower: Group, higher: Group) -> list[Cause]:
    # The group that the gap works against: it is found less often, or wrongly flagged more often.
    worse, better = (higher, lower) if gap.metric == "fpr" else (lower, higher)
    causes = [
        _outcome_rates(lower, higher),
        _ranking(worse, better),
        _calibration(lower, higher),
        _missing(worse, better),
    ]
    return [cause for cause in causes if cause]


def clearly_above(first: Estimate | None, second: Estimate | None) -> bool:
    if first is None or second is None:
        return False
    return first.value - second.value > math.hypot(first.value - first.low, second.high - second.value)


def _outcome_rates(lower: Group, higher: Group) -> Cause | None:
    if not (higher.outcome_rate and lower.outcome_rate and clearly_above(higher.outcome_rate, lower.outcome_rate)):
        return None
    return Cause("outcome_rates", higher, lower)


def _ranking(worse: Group, better: Group) -> Cause | None:
    if not (worse.roc_auc and better.roc_auc and clearly_above(better.roc_auc, worse.roc_auc)):
        return None
    return Cause("ranking", worse, better)


def _calibration(lower: Group, higher: Group) -> Cause | None:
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
    matters = shortfalls[0].value > _OFF_BY * shortfalls[1].value
    return Cause("calibration", lower, higher) if matters and clearly_above(*shortfalls) else None


def _missing(worse: Group, better: Group) -> Cause | None:
    if worse.missing_share is None or better.missing_share is None:
        return None
    if worse.missing_share - better.missing_share < max(_MORE_MISSING, 0.25 * better.missing_share):
        return None
    return Cause("missing", worse, better)
