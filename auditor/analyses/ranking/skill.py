"""How well scores rank, against what chance would do."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.curve import Curve
from auditor.metrics import estimates
from auditor.metrics.calibration import calibration
from auditor.metrics.points import point, point_at
from auditor.metrics.thresholded import ThresholdedScores
from auditor.models.model import Model
from auditor.results.basics import Estimate
from auditor.results.facts.reasons import PointName
from auditor.results.model import Ranking

_LEAST_FALL = 0.05
_CURVE_POINTS = 60
_FEWEST_OF_A_CLASS = 10


def describe_ranking(model: Model, has_scores: bool) -> Ranking:
    scored, counts = model.scored, model.scored.judged
    plain = model.training.plain if model.training else scored  # the model before any strategy
    roc_auc, chance = estimates.roc_auc(counts), counts.positive_rate
    curve = counts.curve().labelled
    cuts = drawn_cuts(curve)[1:] if has_scores else np.zeros(0, int)
    learned_from = scored.tuning.positive_rate
    skill = estimates.has_skill(counts)
    skilled_decisions = skill if scored.threshold is not None else estimates.has_skill(counts.as_decided())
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
        reliance=model.training.importance if model.training else {},
    )


def latest_against_earlier(scored: ThresholdedScores) -> tuple[Estimate, Estimate] | None:
    """Where folds are periods: ROC AUC in the last one and in those before, if it has clearly fallen."""
    counts = scored.judged
    is_latest = counts.fold == counts.fold[counts.labelled].max()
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
