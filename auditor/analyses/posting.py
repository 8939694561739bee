"""The figures of New York City's summary: every category, however small, against the most selected."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.groups.four_fifths import Shares, above_median
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.population.groups import Grouping, is_unknown
from auditor.results.groups import Side
from auditor.results.posting import Category, Lack, PostedTable, Posting

Measure = Literal["selection", "scoring"]


def answer(evidence: Evidence) -> Answer:
    spec, kinds = evidence.data.spec, evidence.data.protected
    if not spec.wants_posting:
        return Answer({}, [])
    sexes, races = (
        [name for name in spec.groups if kinds.get(name) in held] for held in (["sex"], ["race", "ethnicity"])
    )
    # A column that was not recognised may be the one that is missing.
    others = [] if sexes and races else [name for name in spec.groups if name not in kinds]
    columns, measures = sexes + races + others, _measures(evidence)
    tables = [
        _table(measure, counts, grouping, flagged, spec.favourable or "positive", kinds)
        for measure, (counts, flagged) in measures.items()
        for grouping in _divisions(counts, columns, sexes or columns[:1])
    ]
    known = {g.attribute for g in evidence.rows.groups if not all(map(is_unknown, g.names))}
    lacks: dict[Lack, object] = {
        "own_tool": not measures,
        "sex": not known & set(sexes),
        "race": not known & set(races),
        "favourable": measures and not spec.favourable,
        "audit_date": not spec.audit_date,
        "distribution_date": not spec.distribution_date,
        "data_source": not spec.data_source,
        "exclusion_reason": not spec.exclusion_reason and any(c.is_small for t in tables for c in t.categories),
    }
    counts = next(iter(measures.values()))[0] if measures else evidence.rows
    unknown = np.zeros(len(counts), bool)
    for grouping in (grouping for grouping in counts.groups if grouping.attribute in columns):
        unknown |= np.array([is_unknown(name) for name in grouping.names])[grouping.codes]
    posting = Posting(
        assessed=round(counts.rows.sum()),
        unknown=round(counts.rows[unknown].sum()),
        tables=tables,
        lacks=[lack for lack, holds in lacks.items() if holds],
    )
    return Answer({"posting": posting}, [])


def _measures(evidence: Evidence) -> dict[Measure, tuple[Counts, Array]]:
    """A threshold that the audit chose is no decision of the tool's."""
    model = evidence.model
    found: dict[Measure, tuple[Counts, Array]] = {}
    if not evidence.wants_model and evidence.data.target:
        found["selection"] = evidence.rows, evidence.rows.positive
    if model and evidence.data.spec.supplied and model.scored.rule.name in ("decisions", "threshold", "capacity"):
        found["selection"] = model.scored.judged, model.scored.flagged
    if model and model.with_scores:
        found["scoring"] = model.with_scores, above_median(model.with_scores)
    return found


def _divisions(counts: Counts, columns: list[str], crossed_with_the_rest: list[str]) -> list[Grouping]:
    by_name = {grouping.attribute: grouping for grouping in counts.groups}
    divisions = [by_name[name] for name in columns]
    for first in map(by_name.__getitem__, crossed_with_the_rest):
        for second in (by_name[name] for name in columns if name not in crossed_with_the_rest):
            pairs, codes = np.unique(
                first.codes.astype(np.int64) * len(second.names) + second.codes, return_inverse=True
            )
            names = [
                f"{first.names[a]} × {second.names[b]}"
                for a, b in zip(*np.divmod(pairs, len(second.names)), strict=True)
            ]
            divisions.append(Grouping(first.columns + second.columns, names, codes))
    return divisions


def _table(
    measure: Measure, counts: Counts, grouping: Grouping, flagged: Array, side: Side, kinds: Mapping[str, str]
) -> PostedTable:
    shares = Shares.of(counts, grouping, flagged).on(side)
    unknown, values = np.array([is_unknown(name) for name in shares.names]), shares.rates.values
    listed = ~unknown & (shares.rows > 0)
    is_small = shares.rows < SMALL_SHARE * shares.rows[listed].sum()
    best = values[listed & ~is_small].max(initial=0)
    categories = [
        Category(
            name=shares.names[at],
            applicants=shares.rows[at],
            selected=shares.favoured[at],
            rate=values[at],
            impact_ratio=values[at] / best if best and not is_small[at] else None,
            is_small=bool(is_small[at]),
        )
        for at in np.flatnonzero(listed)
    ]
    return PostedTable(
        attribute=grouping.attribute,
        holds=[kinds.get(name, name) for name in grouping.columns],
        measure=measure,
        categories=categories,
        unknown=shares.rows[unknown].sum(),
    )


ANALYSIS = Analysis(answer)
