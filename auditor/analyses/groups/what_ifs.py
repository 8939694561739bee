"""What would narrow a gap, and at what price. Every option is judged on rows that did not choose it."""

from typing import Literal

import numpy as np

from auditor.analyses.groups.group_thresholds import flagged_by_group
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.points import is_degenerate, widest_gap
from auditor.metrics.rates import rate
from auditor.metrics.thresholds import ThresholdRule
from auditor.models.model import Model
from auditor.results.basics import Metric
from auditor.results.facts.reasons import WhatIfName
from auditor.results.groups import WhatIf

_RECALLS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_RECALLS_SHOWN = 6
Kind = Literal["audited", "threshold", "strategy", "group_thresholds"]


def what_ifs(model: Model, column: int, metrics: set[Metric], by_group: bool) -> list[WhatIf]:
    """`column` is the group column's position; `metrics` are those that show a gap."""
    scored, training = model.scored, model.training
    # Strategies trained on a sample would look dearer than they are beside the audited model.
    strategies = training.scored if training and not training.on_sample else {}
    options: list[tuple[Kind, WhatIfName, Counts, Array]] = [
        ("audited", WhatIfName(), scored.judged, scored.flagged_unseen)
    ]
    audited = rate(scored.judged, "recall", scored.flagged_unseen)
    for recall in sorted(sorted(_RECALLS, key=lambda recall: abs(recall - audited))[:_RECALLS_SHOWN]):
        flagged = scored.under(ThresholdRule("target_recall", recall)).flagged_unseen
        options.append(("threshold", WhatIfName(recall=recall), scored.judged, flagged))
    options += [
        ("strategy", WhatIfName(strategy=name), other.judged, other.flagged_unseen)
        for name, other in strategies.items()
        if name != model.strategy
    ]
    thresholds: dict[str, float] = {}
    if by_group:
        constraint, aim = _constraint(metrics)
        flagged, thresholds = flagged_by_group(scored, column, constraint)
        options += [("group_thresholds", WhatIfName(equalised=aim), scored.judged, flagged)] * bool(thresholds)

    found: dict[tuple[float, float], WhatIf] = {}
    for kind, name, counts, flagged in options:
        grouping = counts.outcome_groups[column]
        recall, fpr = rate(counts, "recall", flagged), rate(counts, "fpr", flagged)
        recall_gap = widest_gap(counts, grouping, counts.positive, flagged)
        if recall_gap is not None and (kind == "audited" or not is_degenerate(recall, fpr)):
            cost = float((counts.cost * np.abs(counts.positive - flagged.astype(float))).sum())
            option = WhatIf(
                kind=kind,
                name=name,
                cost=cost,
                recall=recall,
                selection=rate(counts, "selection", flagged),
                recall_gap=recall_gap,
                fpr_gap=widest_gap(counts, grouping, counts.negative, flagged),
                thresholds=thresholds if kind == "group_thresholds" else {},
            )
            found.setdefault((cost, recall), option)  # tied scores can make two options one
    return list(found.values()) if len(found) > 1 else []


def _constraint(metrics: set[Metric]) -> tuple[str, tuple[Metric, ...]]:
    if {"recall", "fpr"} <= metrics:
        return "equalized_odds", ("recall", "fpr")
    if "fpr" in metrics:
        return "false_positive_rate_parity", ("fpr",)
    if metrics == {"selection"}:
        return "demographic_parity", ("selection",)
    return "true_positive_rate_parity", ("recall",)
