"""How well scores rank, against what chance would do."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts, Curve
from auditor.metrics import estimates
from auditor.metrics.calibration import calibration
from auditor.metrics.points import point, point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import LEAST_LIFT, LEAST_ROC_AUC, Estimate
from auditor.results.facts.reasons import PointName
from auditor.results.model import Ranking
from auditor.stats.ranking import average_precision

_LEAST_FALL = 0.05
_CURVE_POINTS = 60


def describe_ranking(
    trial: ThresholdedScores, auc_pr: Estimate | None, plain: ThresholdedScores | None, reliance: dict[str, float]
) -> Ranking:
    """`auc_pr` is None without scores. `plain` is the model before any strategy, if it has probabilities."""
    counts = trial.judged
    roc_auc, chance = estimates.roc_auc(counts), counts.positive_rate
    curve = counts.curve()
    cuts = drawn_cuts(curve)[1:] if auc_pr else np.zeros(0, int)
    learned_from = trial.tuning.positive_rate
    skill = has_skill(counts)
    skilled_decisions = (
        skill if counts.decision is None or trial.threshold is not None else has_skill(counts.as_decided())
    )
    return Ranking(
        roc_auc=roc_auc,
        chance=chance,
        skill=skill or skilled_decisions,
        unskilled=None if skill == skilled_decisions else "decisions" if skill else "scores",
        curve_recall=(curve.caught[cuts] / curve.caught[-1]).round(5).tolist(),
        curve_precision=(curve.caught[cuts] / curve.flagged[cuts]).round(5).tolist(),
        calibration=calibration(counts, with_bins=True) if trial.probabilities else None,
        dummy=point(PointName("dummy"), counts, np.full(len(counts.rows), learned_from > 0.5)),
        plain_at_half=point_at(PointName("threshold", 0.5), plain, 0.5) if plain else None,
        reliance=reliance,
    )


def has_skill(counts: Counts) -> bool:
    if estimates.roc_auc(counts).low > LEAST_ROC_AUC:
        return True
    return estimates.auc_pr(counts).low > LEAST_LIFT * counts.positive_rate


def latest_against_earlier(trial: ThresholdedScores) -> tuple[Estimate, Estimate] | None:
    """Where folds are periods: ROC AUC in the last one and in those before, if it has clearly fallen."""
    counts = trial.judged
    parts = [counts.where((counts.fold == counts.fold.max()) == last) for last in (True, False)]
    if min(min(part.positives.sum(), part.negatives.sum()) for part in parts) < 10 * counts.weight:
        return None
    latest, earlier = map(estimates.roc_auc, parts)
    fall, noise = earlier.value - latest.value, np.hypot(latest.high - latest.value, earlier.value - earlier.low)
    return (latest, earlier) if fall > max(_LEAST_FALL, 1.5 * noise) else None


def drawn_cuts(curve: Curve) -> Array:
    """Enough cuts to draw a curve: evenly spread over the positives, and over all rows."""
    shares = np.linspace(0, 1, _CURVE_POINTS + 1)
    cuts = [np.searchsorted(total, shares * total[-1]) for total in (curve.caught, curve.flagged)]
    return np.unique(np.minimum(np.concatenate(cuts), len(curve.scores)))


def rare_class_lift(trial: ThresholdedScores) -> float:
    """AUC-PR over chance. When most rows are positive, twice chance is out of reach, so the other class counts."""
    curve, rate = trial.curve, trial.tuning.positive_rate
    if rate <= 0.5:
        return average_precision(curve.positives, curve.negatives).value / rate
    return average_precision(curve.negatives[::-1], curve.positives[::-1]).value / (1 - rate)
