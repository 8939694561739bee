"""The confusion matrix, rates and cost of one set of decisions."""

import numpy as np

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.rates import rate
from auditor.metrics.thresholded import ThresholdedScores
from auditor.population.pooling import Pooled
from auditor.results.facts.reasons import PointName
from auditor.results.groups import POOL
from auditor.results.model import Point

# A side table's "worst gap" has no interval, so it leaves out the groups whose rate is mostly noise.
FEWEST_FOR_A_GAP = 20


def confusion(counts: Counts, flagged: Array) -> dict[str, Array]:
    """The cells of each kind."""
    return {
        "tp": counts.positive & flagged,
        "fn": counts.positive & ~flagged,
        "fp": counts.negative & flagged,
        "tn": counts.negative & ~flagged,
    }


def point(name: PointName, counts: Counts, flagged: Array, threshold: float | None = None) -> Point:
    """The four counts are of rows. All else is by weight."""
    kinds = confusion(counts, flagged)
    tp, fn, fp, tn = (float((counts.weight * cells).sum()) for cells in kinds.values())
    rows = {kind: (counts.table_rows * cells).sum() for kind, cells in kinds.items()}
    gaps = [widest_gap(counts, grouping, counts.positive, flagged) for grouping in counts.outcome_groups]
    return Point(
        name=name,
        threshold=threshold,
        tp=round(rows["tp"]),
        fp=round(rows["fp"]),
        fn=round(rows["tp"] + rows["fn"]) - round(rows["tp"]),
        tn=round(rows["fp"] + rows["tn"]) - round(rows["fp"]),
        cost=float(counts.cost[flagged != counts.positive].sum()),
        recall=rate(counts, "recall", flagged),
        specificity=tn / (tn + fp),
        fpr=rate(counts, "fpr", flagged),
        precision=rate(counts, "precision", flagged) if tp + fp else None,
        selection=rate(counts, "selection", flagged),
        f1=2 * tp / (2 * tp + fp + fn),
        accuracy=(tp + tn) / (tp + fp + fn + tn),
        recall_gap=max((gap for gap in gaps if gap is not None), default=None),
    )


def point_at(name: PointName, scored: ThresholdedScores, threshold: float | None) -> Point:
    return point(name, scored.judged, scored.judged.flagged_at(threshold), scored.as_stated(threshold))


def comparable_groups(counts: Counts, grouping: Pooled, among: Array) -> Array:
    enough = (grouping.sum(counts.rows * among) >= FEWEST_FOR_A_GAP) & (np.array(grouping.names) != POOL)
    return np.asarray(enough & ~grouping.withheld)


def widest_gap(counts: Counts, grouping: Pooled, among: Array, flagged: Array) -> float | None:
    enough = comparable_groups(counts, grouping, among)
    hits, trials = (grouping.sum(counts.weight * among * part)[enough] for part in (flagged, 1))
    return float(np.ptp(hits / trials)) if enough.sum() > 1 else None


def is_degenerate(recall: float, fpr: float) -> bool:
    """Flagging almost nobody or almost everybody treats all groups alike, and means nothing."""
    return recall < 0.05 or fpr > 0.95
