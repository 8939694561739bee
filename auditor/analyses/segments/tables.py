"""Each segment's own figures, and its groups."""

from typing import Any

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import outcome_attributes
from auditor.analyses.groups.judge import Judge
from auditor.analyses.groups.rates import outcome_groups, rate_groups
from auditor.analyses.groups.views import View, segment_of
from auditor.analyses.groups.within import within_groups
from auditor.counting.counts import Counts
from auditor.metrics.expected import Expected
from auditor.population.pooling import Shown, crossed
from auditor.results.groups import POOL, Attribute, Group
from auditor.results.segments import Segment


def describe_segments(evidence: Evidence, counts: Counts, segments: Shown) -> list[Segment]:
    columns = [groups for groups in counts.shown_groups if groups.decisions.columns != segments.decisions.columns]
    crossings = [(groups, crossed(segments, groups, counts.people, counts.labelled)) for groups in columns]
    views: list[tuple[str, View]] = []
    for at, name in enumerate(segments.decisions.names):
        inside = np.flatnonzero(segments.decisions.codes == at)
        own = counts.where(inside)
        views += [
            (name, segment_of(own, inside, cells, groups)) for groups, cells in crossings if cells and name != POOL
        ]
    family = [view for _, view in views]
    attributes = (
        Judge(evidence).family(family, budget.SEGMENTS)
        if evidence.model
        else outcome_attributes(evidence, family, budget.SEGMENTS)
    )
    found = []
    for group in _as_groups(evidence, counts, segments):
        figures: dict[str, Any] = {name: getattr(group, name) for name in ("outcome_rate", "selection", "roc_auc")}
        found.append(
            Segment(
                name=group.name,
                rows=group.decided or group.n,
                **figures,
                expected_rate=group.expected_rate if group.mean_score is None else group.mean_score,
                fairness=[each for (name, _), each in zip(views, attributes, strict=True) if name == group.name],
            )
        )
    return found


def _as_groups(evidence: Evidence, counts: Counts, segments: Shown) -> list[Group]:
    if not evidence.model:
        return outcome_groups(counts, segments.outcomes)
    scored = evidence.model.scored
    groups = rate_groups(counts, segments, scored.flagged, scored.probabilities, is_named=False).groups
    if evidence.lacks(("scores", "outcomes")) or evidence.selective_labels:
        return [group.model_copy(update={"mean_score": None}) for group in groups]
    column = Attribute(attribute=segments.decisions.attribute, columns=[], groups=groups)
    return within_groups(column, segments.outcomes, Expected.by_score(counts), None).groups
