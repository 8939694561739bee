"""The confusion matrix, rates and cost of one set of decisions."""

from dataclasses import replace

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.counting.tally import KINDS, Tally
from auditor.metrics.rates import METRICS, RATES
from auditor.metrics.spreads import widest_gap
from auditor.metrics.thresholded import ThresholdedScores
from auditor.population.pooling import Pooled
from auditor.results.facts.reasons import PointName
from auditor.results.model import Point


def confusion(outcome: Array, flagged: Array) -> dict[str, Array]:
    """The cells of each kind."""
    positive, negative = outcome == 1, outcome == 0
    return {"tp": positive & flagged, "fn": positive & ~flagged, "fp": negative & flagged, "tn": negative & ~flagged}


def point(name: PointName, counts: Counts, flagged: Array, threshold: float | None = None) -> Point:
    """The four counts are of rows. All else is by weight."""
    tally, kinds = Tally(counts, flagged), confusion(*KINDS)
    tp, fn, fp, tn = (float(tally.total(counts.weight, kind)[0]) for kind in kinds.values())
    rows = {name: tally.total(counts.table_rows, kind)[0] for name, kind in kinds.items()}
    recall, fpr, precision, selection = (RATES[metric].of(*KINDS, tally.table(counts.weight)[0]) for metric in METRICS)
    positives, caught = counts.once(_positive_cells), flagged[counts.positive]
    gaps = [widest_gap(positives, grouping, "recall", caught) for grouping in counts.once(_groups_of_positives)]
    return Point(
        name=name,
        threshold=threshold,
        tp=round(rows["tp"]),
        fp=round(rows["fp"]),
        fn=round(rows["tp"] + rows["fn"]) - round(rows["tp"]),
        tn=round(rows["fp"] + rows["tn"]) - round(rows["fp"]),
        cost=float(counts.cost[flagged != counts.positive].sum()),
        recall=recall,
        specificity=tn / (tn + fp),
        fpr=fpr,
        precision=precision if tp + fp else None,
        selection=selection,
        f1=2 * tp / (2 * tp + fp + fn),
        accuracy=(tp + tn) / (tp + fp + fn + tn),
        recall_gap=max((gap for gap in gaps if gap is not None), default=None),
    )


def _positive_cells(counts: Counts) -> Counts:
    """Recall needs no others, and they are usually few."""
    return counts.ungrouped().where(counts.positive)


def _groups_of_positives(counts: Counts) -> list[Pooled]:
    return [replace(grouping, codes=grouping.codes[counts.positive]) for grouping in counts.outcome_groups]


def point_at(name: PointName, scored: ThresholdedScores, threshold: float | None) -> Point:
    return point(name, scored.judged, scored.judged.flagged_at(threshold), scored.as_stated(threshold))


def is_degenerate(recall: float, fpr: float) -> bool:
    """Flagging almost nobody or almost everybody treats all groups alike, and means nothing."""
    return recall < 0.05 or fpr > 0.95
