"""Within each group: do the scores still rank, and do they mean the same risk?"""

from typing import Any

import numpy as np

from auditor.analyses import budget
from auditor.metrics import estimates
from auditor.metrics.expected import Expected
from auditor.population.pooling import Pooled
from auditor.results.basics import LEAST_ROC_AUC
from auditor.results.groups import Attribute

_MOST_RANKED = 100  # the rest are each under 1% of the rows


def within_groups(attribute: Attribute, grouping: Pooled, expected: Expected, tests: int | None) -> Attribute:
    """`tests` is how many groups share the chance of a false alarm; None adds the figures without judging them."""
    counts, departures = expected.counts, expected.departures(grouping.codes, len(grouping.names))
    level, groups = budget.WITHIN_GROUPS / (tests or 1), list(attribute.groups)
    largest = set(np.argsort(-grouping.sum(counts.rows), kind="stable")[:_MOST_RANKED])
    overall = estimates.roc_auc(counts).value if tests else 0
    departs = departures.matters & (departures.by_chance < level)
    ungrouped = counts.ungrouped()
    unskilled: list[str] = []
    doubtful: list[str] = []
    miscalibrated: list[str] = []
    for at, group in enumerate(groups):
        if group.outcome_rate is None:
            continue
        figures: dict[str, Any] = {
            "expected_rate": expected.as_outcome_rate(departures.expected[at]),
            "calibration_ratio": departures.ratio(at),
        }
        if at in largest and 0 < group.outcome_rate.value < 1:
            own = ungrouped.where(grouping.codes == at).compacted()
            figures["roc_auc"] = area = estimates.roc_auc(own)
            if tests and area.value < LEAST_ROC_AUC and area.high < overall and not estimates.has_skill(own):
                # The second bound allows for the number of groups, each of which a sound model ranks like the whole.
                is_clear = (
                    area.high < LEAST_ROC_AUC
                    and estimates.roc_auc(own, 1 - 2 * level).high < (overall + LEAST_ROC_AUC) / 2
                )
                (unskilled if is_clear else doubtful).append(group.name)
        miscalibrated += [group.name] * bool(departs[at])
        groups[at] = group.model_copy(update=figures)
    judged = {"unskilled": unskilled, "skill_in_doubt": doubtful, "miscalibrated": miscalibrated} if tests else {}
    return attribute.model_copy(update={"groups": groups, **judged})
