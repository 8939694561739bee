"""The confusion matrix, rates and cost of one set of decisions."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.thresholded import ThresholdedScores
from auditor.population.groups import POOL, Grouping
from auditor.results.facts.reasons import PointName
from auditor.results.model import Point

# A side table's "worst gap" has no interval, so it leaves out the groups whose rate is mostly noise.
FEWEST_FOR_A_GAP = 20


def point(name: PointName, counts: Counts, flagged: Array, threshold: float | None = None) -> Point:
    tp, fp = round((counts.positives * flagged).sum()), round((counts.negatives * flagged).sum())
    fn, tn = round(counts.positives.sum()) - tp, round(counts.negatives.sum()) - fp
    gaps = [widest_gap(grouping, counts.positives, flagged) for grouping in counts.pooled_groups]
    return Point(
        name=name,
        threshold=threshold,
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
        cost=float(counts.cost[flagged != counts.positive].sum()),
        recall=tp / (tp + fn),
        specificity=tn / (tn + fp),
        fpr=fp / (tn + fp),
        precision=tp / (tp + fp) if tp + fp else None,
        selection=(tp + fp) / (tp + fp + fn + tn),
        f1=2 * tp / (2 * tp + fp + fn),
        accuracy=(tp + tn) / (tp + fp + fn + tn),
        recall_gap=max((gap for gap in gaps if gap is not None), default=None),
    )


def point_at(name: PointName, trial: ThresholdedScores, threshold: float | None) -> Point:
    shown = None if threshold is None else trial.sign * threshold + 0.0
    return point(name, trial.judged, trial.judged.flagged_at(threshold), shown)


def widest_gap(grouping: Grouping, trials: Array, flagged: Array) -> float | None:
    totals = grouping.sum(trials)
    enough = (totals >= FEWEST_FOR_A_GAP) & (np.array(grouping.names) != POOL)
    return float(np.ptp(grouping.sum(trials * flagged)[enough] / totals[enough])) if enough.sum() > 1 else None


def is_degenerate(recall: float, fpr: float) -> bool:
    """Flagging almost nobody or almost everybody treats all groups alike, and means nothing."""
    return recall < 0.05 or fpr > 0.95
