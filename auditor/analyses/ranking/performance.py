"""The figures that clinicians and credit analysts each expect."""

import math

import numpy as np

from auditor.analyses.ranking.skill import drawn_cuts
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.curve import Curve
from auditor.metrics.estimates import as_estimate
from auditor.metrics.rates import rates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import SMALLEST_SHOWN, Estimate
from auditor.results.model import OperatingPoint, Ranking
from auditor.results.performance import NetBenefit, Performance, ScoreBand
from auditor.stats import intervals

_BANDS = 10
_MOST_GRADES = 15
_Z = intervals.z_for(0.95)
_SMIRNOV = math.sqrt(math.log(1 / 0.025) / 2)


def with_performance(ranking: Ranking, point: OperatingPoint, scored: ThresholdedScores) -> Ranking:
    counts, fpr, precision = scored.judged, point.intervals["fpr"], point.intervals.get("precision")
    performance = Performance(
        specificity=Estimate(value=1 - fpr.value, low=1 - fpr.high, high=1 - fpr.low),
        npv=rates(counts, "npv", scored.flagged).estimate(),
        flags_per_case=_inverse(precision) if precision and precision.low > 1e-9 else None,
    )
    if not point.auc_pr:
        return ranking.model_copy(update={"performance": performance})
    curve, area = counts.curve().labelled, ranking.roc_auc
    sizes = [float(rates(counts, name, scored.flagged).effective[0]) for name in ("recall", "fpr", "outcome")]
    (recall, false_alarms), cuts = _roc(curve), drawn_cuts(curve)
    ks = _ks(recall, false_alarms, *sizes[:2])
    of_scores = {
        "gini": Estimate(**{key: 2 * value - 1 for key, value in area}),
        "ks": ks,
        "curve_fpr": false_alarms[cuts].round(5).tolist(),
        "curve_recall": recall[cuts].round(5).tolist(),
        "bands": _bands(counts, scored.sign),
    }
    benefits = _decision_curve(curve, sizes, scored.threshold or 0) if scored.probabilities else []
    return ranking.model_copy(
        update={"performance": performance.model_copy(update=of_scores), "ks": ks.value, "decision_curve": benefits}
    )


def _inverse(rate: Estimate) -> Estimate:
    return Estimate(value=1 / rate.value, low=1 / rate.high, high=1 / rate.low)


def _roc(curve: Curve) -> tuple[Array, Array]:
    alarms = np.append(0, np.cumsum(curve.negatives))
    return curve.caught / curve.caught[-1], alarms / alarms[-1]


def _ks(recall: Array, fpr: Array, positives: float, negatives: float) -> Estimate:
    """A maximum errs high, so the lower bound is one that holds at every cut at once."""
    cut = int(np.abs(recall - fpr).argmax())
    ends = sorted([(recall[cut], positives), (fpr[cut], negatives)], reverse=True)
    widest = as_estimate(intervals.difference(*(intervals.wilson(*end) for end in ends)))
    low = widest.value - _SMIRNOV * math.sqrt(1 / positives + 1 / negatives)
    return widest.model_copy(update={"low": max(low, 0.0)})


def _bands(counts: Counts, sign: int) -> list[ScoreBand]:
    """Tenths of the rows, or each of a few grades. A band of too few people joins the one before it."""
    weight, people = counts.by_level(counts.labelled_weight), counts.people.among(counts.labelled)
    place = (np.cumsum(weight) - weight / 2) / weight.sum() * _BANDS
    by_level = np.cumsum(weight > 0) - 1 if (weight > 0).sum() <= _MOST_GRADES else np.minimum(place, _BANDS - 1)
    band = by_level.clip(0).astype(np.intp)[counts.level]
    band = np.maximum(np.cumsum(people.by(band, band.max() + 1) >= SMALLEST_SHOWN) - 1, 0)[band]
    if (size := int(band.max()) + 1) < 2:
        return []
    outcomes = rates(counts, "outcome", group=band, groups=size)
    positives, total, scores, caught = (
        np.bincount(band, part, size)
        for part in (
            counts.rows * counts.positive,
            counts.labelled_weight,
            counts.labelled_weight / weight.sum() * counts.typical_score,  # shares, so that no sum overflows
            counts.positives,
        )
    )
    return [
        ScoreBand(
            mean_score=sign * scores[at] / (total[at] / weight.sum()),
            rows=round(outcomes.rows[at]),
            positives=round(positives[at]),
            outcome_rate=rate,
            share_of_positives=caught[: at + 1].sum() / caught.sum(),
        )
        for at in range(size)
        if (rate := outcomes.estimate(at))
    ]


def _decision_curve(curve: Curve, sizes: list[float], threshold: float) -> list[NetBenefit]:
    """Up to where few rows are flagged. The variance adds those of recall, false alarms and the outcome rate."""
    rate = curve.caught[-1] / curve.flagged[-1]
    few = curve.scores[np.searchsorted(curve.flagged[1:], 0.01 * curve.flagged[-1])]
    top = min(max(few, 1.25 * threshold, 2 * rate, 0.004), 0.99)
    steps = 100 if top >= 0.1 else 1_000
    thresholds = np.arange(1, math.floor(top * steps) + 1) / steps
    odds, cuts = thresholds / (1 - thresholds), np.searchsorted(-curve.scores, -thresholds, side="right")
    recall, fpr = (each[cuts] for each in _roc(curve))
    benefit = rate * recall - (1 - rate) * fpr * odds
    parts = (
        rate**2 * recall * (1 - recall),
        ((1 - rate) * odds) ** 2 * fpr * (1 - fpr),
        (recall + odds * fpr) ** 2 * rate * (1 - rate),
    )
    reach = _Z * np.sqrt(np.maximum(sum(part / size for part, size in zip(parts, sizes, strict=True)), 0))
    return [
        NetBenefit(threshold=t, net_benefit=own, low=own - half, high=own + half, everybody=rate - (1 - rate) * w)
        for t, own, half, w in zip(thresholds, benefit, reach, odds, strict=True)
    ]
