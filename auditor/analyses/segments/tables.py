"""Each segment's own figures, and its groups."""

from collections import defaultdict

import numpy as np

from auditor.analyses import budget
from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.attribute import outcome_attributes
from auditor.analyses.groups.judge import Judge
from auditor.analyses.groups.rates import outcome_groups, rate_groups
from auditor.analyses.groups.views import View, segment_of
from auditor.analyses.groups.within import within_groups
from auditor.counting.counts import Counts
from auditor.counting.merging import Merger
from auditor.metrics.expected import Expected
from auditor.population.groups import Grouping
from auditor.population.pooling import Shown, crossed, names_more, shown
from auditor.results.groups import POOL, Attribute, Group
from auditor.results.segments import Segment


def describe_segments(evidence: Evidence, counts: Counts, segments: Shown) -> tuple[list[Segment], list[Segment]]:
    """As they may be shown; and in full, for those that cannot show all of their large groups."""
    columns = [groups for groups in counts.shown_groups if groups.decisions.columns != segments.decisions.columns]
    crossings = [(groups, crossed(segments, groups, counts.people, counts.labelled)) for groups in columns]
    views: list[tuple[str, View, bool]] = []
    for at, name in enumerate(segments.decisions.names):
        inside = np.flatnonzero(segments.decisions.codes == at)
        own = counts.where(inside)
        for groups, cells in crossings if name != POOL else []:
            whole, safe = groups.decisions, segment_of(own, inside, cells, groups) if cells else None
            full = shown(Grouping(whole.columns, whole.names, whole.codes[inside]), own.people, own.labelled)
            views += [(name, safe, True)] if safe else []
            if names_more(full, safe.groups if safe else None):
                views.append((name, View(own, full, in_segment=True), False))
    family = [view for _, view, _ in views]
    attributes = (
        Judge(evidence).family(family, budget.SEGMENTS)
        if evidence.model
        else outcome_attributes(evidence, family, budget.SEGMENTS)
    )
    judged: dict[tuple[str, bool], list[Attribute]] = defaultdict(list)
    for (name, _, is_safe), attribute in zip(views, attributes, strict=True):
        judged[name, is_safe].append(attribute)
    found = [
        Segment(
            name=group.name,
            rows=group.decided or group.n,
            **{name: getattr(group, name) for name in ("outcome_rate", "selection", "roc_auc")},
            expected_rate=group.expected_rate if group.mean_score is None else group.mean_score,
            fairness=judged[group.name, True],
        )
        for group in as_groups(evidence, counts, segments)
    ]
    return found, [each.model_copy(update={"fairness": judged[each.name, False]}) for each in found]


def as_groups(evidence: Evidence, counts: Counts, segments: Shown) -> list[Group]:
    if not evidence.model:
        return outcome_groups(counts, segments.outcomes)
    scored = evidence.model.scored
    merged = View(counts, segments).merged(Merger(counts, (scored.threshold,)))
    groups = rate_groups(merged.counts, merged.groups, merged.counts.flagged_at(scored.threshold), scored.probabilities)
    if evidence.lacks(("scores", "outcomes")) or evidence.selective_labels:
        return [group.model_copy(update={"mean_score": None}) for group in groups]
    column = Attribute(attribute=segments.decisions.attribute, columns=[], groups=groups)
    return within_groups(column, segments.outcomes, counts.once(Expected.by_score), None).groups
