"""The audited model against one rival."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import stdtrit

from auditor.analyses import budget
from auditor.analyses.ranking.skill import drawn_cuts
from auditor.analyses.rivals.gaps import Judged, gaps_under_both
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics import estimates
from auditor.metrics.paired import Ranked, recall
from auditor.metrics.spreads import comparable_rates
from auditor.results.basics import Estimate
from auditor.results.rivals import Catches, Contender, Standing
from auditor.stats.intervals import z_for


def set_against(
    audited: Ranked, flagged: Array, rival: Ranked, rivals: int, scale: float, judged: list[Judged]
) -> dict[str, Any]:
    """The fields of a `Versus`. `scale` takes a cost on a sample to one on the whole table.

    Decisions cannot be moved, so the model that has scores is cut to their number of flags.
    """
    counts = audited.counts
    theirs = rival.top(flagged) if rival.has_scores else rival.counts.score
    ours = audited.top(theirs) if audited.has_scores and not rival.has_scores else flagged * 1.0
    both_rank = audited.has_scores and rival.has_scores
    gaps = gaps_under_both(counts, ours, theirs, judged)
    area, cost = audited.roc_auc.less(rival.roc_auc).estimate(counts), estimates.cost_saved(counts, theirs, ours)
    fewest = min(counts.positive.sum(), counts.negative.sum())
    return dict(_contender(rival, theirs, ours, scale)) | {
        "rows": len(counts),
        "audited": _contender(audited, ours, theirs, scale),
        "roc_auc_difference": area,
        "auc_pr_difference": audited.auc_pr.less(rival.auc_pr).estimate(counts) if both_rank else None,
        "recall_difference": recall(counts, ours).less(recall(counts, theirs)).estimate(counts),
        "cost_difference": Estimate(**{key: scale * value for key, value in cost}),
        "gaps": sorted(gaps, key=lambda gap: -max(gap.audited, gap.rival) / gap.limit),
        "by_ranking": _standing(area, -1, budget.RIVAL_RANKING / rivals, fewest) if both_rank else "level",
        "by_cost": _standing(cost, 1, (budget.RIVAL_COST + budget.RIVAL_RANKING * (not both_rank)) / rivals, fewest),
        "groups": list(_by_group(counts, ours, theirs)),
    }


def _contender(model: Ranked, flagged: Array, other: Array, scale: float) -> Contender:
    counts, curve = model.counts, model.counts.curve()
    cuts, alarms = drawn_cuts(curve), np.append(0, np.cumsum(curve.negatives))
    return Contender(
        has_scores=model.has_scores,
        roc_auc=estimates.roc_auc(counts),
        auc_pr=estimates.auc_pr(counts) if model.has_scores else None,
        selection=float(np.average(flagged, weights=counts.weight)),
        recall=recall(counts, flagged).value,
        cost=scale * float(counts.cost @ np.abs(flagged - counts.positive)),
        only_caught=_only_first(flagged, other, counts.positive),
        curve_fpr=(alarms[cuts] / alarms[-1]).round(5).tolist(),
        curve_recall=(curve.caught[cuts] / curve.caught[-1]).round(5).tolist(),
    )


def _only_first(first: Array, second: Array, among: Array) -> int:
    return round(float(np.maximum(first - second, 0) @ among))


def _standing(difference: Estimate, better: int, level: float, fewest: int) -> Standing:
    """The 95% interval is stretched to this level. `better` is the sign at which the rival is ahead."""
    stretch = stdtrit(max(fewest - 1, 1), 1 - level / 2) / z_for(0.95)
    low, high = (difference.value + stretch * (end - difference.value) for end in (difference.low, difference.high))
    sign = int(low > 1e-12) - int(high < -1e-12)
    return "level" if not sign else "better" if sign == better else "worse"


def _by_group(counts: Counts, ours: Array, theirs: Array) -> Iterator[Catches]:
    for grouping in counts.outcome_groups:
        for at in comparable_rates(counts, grouping, "recall", counts.positive):
            own = counts.ungrouped().where(rows := np.flatnonzero(grouping.codes == at))
            yield Catches(
                attribute=grouping.attribute,
                group=grouping.names[at],
                positives=int(own.positive.sum()),
                only_audited=_only_first(ours[rows], theirs[rows], own.positive),
                only_rival=_only_first(theirs[rows], ours[rows], own.positive),
                recall_difference=recall(own, ours[rows]).less(recall(own, theirs[rows])).estimate(own),
            )
