"""How well scores rank, against what chance would do."""

from typing import NamedTuple

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.curve import Curve
from auditor.metrics import estimates
from auditor.metrics.calibration import calibration
from auditor.metrics.points import point, point_at
from auditor.metrics.rates import rates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.models.model import Model
from auditor.results.basics import LEAST_LIFT, LEAST_ROC_AUC, Estimate
from auditor.results.facts.reasons import PointName
from auditor.results.model import Ranking

_USEFUL_ROC_AUC = 0.65
_LEAST_FALL = 0.05
_CURVE_POINTS = 60
_FEWEST_OF_A_CLASS = 10


class Sign(NamedTuple):
    """A figure that shows skill once its lower bound is over `least`."""

    figure: Estimate
    least: float
    is_absent: bool  # it gives no reason to think that more rows would show any


def signs_of_skill(scored: ThresholdedScores, has_scores: bool) -> tuple[list[Sign], list[Sign]]:
    """Of the scores and of the decisions. They are the same unless the user supplied both."""
    counts = scored.judged
    lifted = LEAST_LIFT * counts.positive_rate

    def of_ranking(ranked: Counts) -> list[Sign]:
        roc_auc, auc_pr = estimates.roc_auc(ranked), estimates.auc_pr(ranked)
        return [
            Sign(roc_auc, LEAST_ROC_AUC, roc_auc.value <= LEAST_ROC_AUC and roc_auc.high < _USEFUL_ROC_AUC),
            Sign(auc_pr, lifted, auc_pr.value <= lifted),
        ]

    if scored.threshold is not None:
        return (signs := of_ranking(counts)), signs
    signs = of_ranking(counts.as_decided())
    if precision := rates(counts, "precision", scored.flagged).estimate():
        signs.append(Sign(precision, lifted, precision.high <= lifted or precision.value <= counts.positive_rate))
    return of_ranking(counts) if has_scores else signs, signs


def is_shown(signs: list[Sign]) -> bool:
    return any(sign.figure.low > sign.least for sign in signs)


def describe_ranking(model: Model, has_scores: bool, signs: tuple[list[Sign], list[Sign]]) -> Ranking:
    scored, counts = model.scored, model.scored.judged
    plain = model.training.plain if model.training else scored  # the model before any strategy
    roc_auc, chance = estimates.roc_auc(counts), counts.positive_rate
    curve = counts.curve().labelled
    cuts = drawn_cuts(curve)[1:] if has_scores else np.zeros(0, int)
    learned_from = scored.tuning.positive_rate
    skill, skilled_decisions = map(is_shown, signs)
    return Ranking(
        roc_auc=roc_auc,
        chance=chance,
        skill=skill or skilled_decisions,
        unskilled=None if skill == skilled_decisions else "decisions" if skill else "scores",
        curve_recall=(curve.caught[cuts] / curve.caught[-1]).round(5).tolist(),
        curve_precision=(curve.caught[cuts] / curve.flagged[cuts]).round(5).tolist(),
        calibration=calibration(counts, with_bins=True) if scored.probabilities else None,
        dummy=point(PointName("dummy"), counts, np.full(len(counts), learned_from > 0.5)),
        plain_at_half=point_at(PointName("threshold", 0.5), plain, 0.5) if plain.probabilities else None,
        reliance=model.importance,
    )


def latest_against_earlier(counts: Counts, period: Array) -> tuple[Estimate, Estimate] | None:
    """ROC AUC in the last period that has outcomes and in those before, if it has clearly fallen."""
    is_latest = period == period[counts.labelled].max(initial=0)
    parts = [counts.where(is_latest), counts.where(~is_latest)]
    if min(part.rows[side].sum() for part in parts for side in (part.positive, part.negative)) < _FEWEST_OF_A_CLASS:
        return None
    latest, earlier = map(estimates.roc_auc, parts)
    fall, noise = earlier.value - latest.value, np.hypot(latest.high - latest.value, earlier.value - earlier.low)
    return (latest, earlier) if fall > max(_LEAST_FALL, 1.5 * noise) else None


def drawn_cuts(curve: Curve) -> Array:
    """Enough cuts to draw a curve: evenly spread over the positives, and over all rows."""
    shares = np.linspace(0, 1, _CURVE_POINTS + 1)
    cuts = [np.searchsorted(total, shares * total[-1]) for total in (curve.caught, curve.selected)]
    return np.unique(np.minimum(np.concatenate(cuts), len(curve.scores)))
