"""What would narrow a gap, and at what price. Every option is costed on rows that did not choose it."""

from typing import Literal, NamedTuple

import numpy as np

from auditor.analyses.groups.group_thresholds import flagged_by_group
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.points import is_degenerate
from auditor.metrics.rates import rate
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.model import Model
from auditor.results.basics import Metric
from auditor.results.facts.reasons import WhatIfName
from auditor.results.groups import Attribute, Gap, WhatIf

_RECALLS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_RECALLS_SHOWN = 6
Kind = Literal["audited", "threshold", "strategy", "group_thresholds"]


class Option(NamedTuple):
    kind: Kind
    name: WhatIfName
    counts: Counts
    flagged: Array  # for the rates, which are then those that the rest of the report states
    unseen: Array  # for the cost, which choosing a threshold would flatter


def what_ifs(model: Model, attribute: Attribute, column: int, by_group: bool) -> list[WhatIf]:
    """`column` is the group column's position."""
    scored, training = model.scored, model.training
    # Strategies trained on a sample would look dearer than they are beside the audited model.
    strategies = training.scored if training and not training.on_sample else {}
    audited = rate(scored.judged, "recall", scored.flagged)
    recalls = sorted(sorted(_RECALLS, key=lambda recall: abs(recall - audited))[:_RECALLS_SHOWN])
    by_recall = scored.under_each([ThresholdRule("target_recall", recall) for recall in recalls])
    options = [
        _option("audited", WhatIfName(), scored),
        *(_option("threshold", WhatIfName(recall=each.rule.value), each) for each in by_recall),
        *(_option("strategy", WhatIfName(strategy=s), other) for s, other in strategies.items() if s != model.strategy),
    ]
    thresholds: dict[str, float] = {}
    if by_group:
        constraint, aim = _constraint({gap.metric for gap in attribute.gaps if gap.is_detected})
        flagged, thresholds = flagged_by_group(scored, column, constraint)
        if thresholds:  # they are chosen to close the gap, so only unseen rows can show whether they do
            options.append(Option("group_thresholds", WhatIfName(equalised=aim), scored.judged, flagged, flagged))

    found: dict[tuple[float, float], WhatIf] = {}
    for kind, name, counts, flagged, unseen in options:
        recall, fpr = rate(counts, "recall", flagged), rate(counts, "fpr", flagged)
        if kind == "audited" or not is_degenerate(recall, fpr):
            option = WhatIf(
                kind=kind,
                name=name,
                cost=float((counts.cost * np.abs(counts.positive - unseen.astype(float))).sum()),
                recall=recall,
                selection=rate(counts, "selection", flagged),
                recall_gap=_gap(counts, column, attribute.gap("recall"), counts.positive, flagged),
                fpr_gap=_gap(counts, column, attribute.gap("fpr"), counts.negative, flagged),
                thresholds=thresholds if kind == "group_thresholds" else {},
            )
            found.setdefault((fpr, recall), option)  # tied scores can make two options one
    return list(found.values()) if len(found) > 1 else []


def _option(kind: Kind, name: WhatIfName, scored: ThresholdedScores) -> Option:
    return Option(kind, name, scored.judged, scored.flagged, scored.flagged_unseen)


def _gap(counts: Counts, column: int, judged: Gap | None, among: Array, flagged: Array) -> float | None:
    """Between the two groups that the verdict rests on. Negative where they have changed places."""
    if not (judged and judged.lower_group and judged.higher_group):
        return None
    grouping = counts.outcome_groups[column]
    pair = [grouping.names.index(name) for name in (judged.lower_group, judged.higher_group)]
    hits, trials = (grouping.sum(counts.weight * among * part)[pair] for part in (flagged, 1))
    return float(np.diff(hits / trials)[0])


def _constraint(metrics: set[Metric]) -> tuple[str, tuple[Metric, ...]]:
    if {"recall", "fpr"} <= metrics:
        return "equalized_odds", ("recall", "fpr")
    if "fpr" in metrics:
        return "false_positive_rate_parity", ("fpr",)
    if metrics == {"selection"}:
        return "demographic_parity", ("selection",)
    return "true_positive_rate_parity", ("recall",)
