"""Is there a part of the data that nobody asked about, in which the model is wrong?"""

from dataclasses import replace

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.subgroups.conditions import splits_of
from auditor.analyses.subgroups.scan import count_rules
from auditor.analyses.subgroups.search import Search
from auditor.arrays import Array, combined
from auditor.counting.counts import Counts, count
from auditor.population.groups import Bands, GroupRule
from auditor.population.pooling import pooled
from auditor.population.population import UNKNOWN
from auditor.results.basics import Status
from auditor.results.facts import RawFinding
from auditor.results.groups import Attribute
from auditor.results.subgroups import SubgroupSearch

_MOST_SCANNED = 250_000
_FEW_GRADES = 20


def answer(evidence: Evidence) -> Answer:
    fairness = evidence.sections["fairness"]
    if not evidence.sections["ranking"].skill or evidence.selective_labels or not (search := _search(evidence)):
        return Answer({}, [])
    wrong = list(search.mispredicted(_explained(search.counts, fairness))) if evidence.has_skilled_scores else []
    found = [*wrong, *search.missed({attribute.attribute for attribute in fairness})]
    section = SubgroupSearch(
        columns=len(search.columns), rules=count_rules(search.columns), rows=len(search.counts), found=found
    )
    if not evidence.has_skilled_scores:
        return Answer({"subgroups": section} if found else {}, [])
    # A model trained on the spot nearly always has weak spots, and each of a few grades holds a range of risks.
    is_expected = evidence.audited.training or len(search.counts.scores) <= _FEW_GRADES
    status: Status = "pass" if not wrong else "note" if is_expected else "review"
    about = list(dict.fromkeys(condition.column for subgroup in wrong for condition in subgroup.conditions))
    cause = "group-no-skill" if any(attribute.unskilled for attribute in fairness) else "too-good"
    finding = RawFinding("weak-subgroup", status, section, about, sampled=evidence.data.is_sample, follows=(cause,))
    return Answer({"subgroups": section}, [finding])


def _search(evidence: Evidence) -> Search | None:
    """On the features and the groups, but not on dates, which are left to the checks of drift."""
    data, model = evidence.data, evidence.audited
    groups = {attribute.attribute for attribute in evidence.sections["fairness"] if attribute.is_column}
    features = {column.name for column in data.features}
    columns = [c for c in data.columns if c.name in features | groups and c.kind != "date"]
    columns = [column for column in columns if column.name not in data.private_columns]
    judged = np.flatnonzero(model.sample_flags != UNKNOWN)
    if all(column.name in groups for column in columns) or not np.diff(data.labels[judged]).any():
        return None

    rows = model.sample if len(judged) == len(data) else model.sample.take(judged)
    for column in (c.take(judged) for c in data.columns if c.name in groups - {*data.spec.groups}):
        rule = GroupRule.learn(column, Bands.learn(column, None))
        rows = replace(rows, groups=[*rows.groups, rule.apply(column)], tails=rows.tails + rule.tails(column))
    counts = count(rows, rows.period, merge=False)
    columns = columns if len(judged) == len(data) else [column.take(judged) for column in columns]
    if not (splits := [found for c in columns if len(c.values) and (found := splits_of(c, counts.people))]):
        return None
    shown = [pooled(grouping, counts.people).codes for grouping in counts.groups + counts.segments]
    scanned = np.sort(np.random.default_rng(data.spec.seed).permutation(len(judged))[:_MOST_SCANNED])
    return Search(counts, model.sample_flags[judged] == 1, splits, shown, scanned, data.spec.has_scores)


def _explained(counts: Counts, fairness: list[Attribute]) -> list[Array]:
    """The divisions of the rows that have a finding of their own."""
    groups, tails = ({each.attribute: each for each in kind} for kind in (counts.groups, counts.tails))
    found = []
    for attribute in (each for each in fairness if len(each.columns) == 1):
        name = attribute.columns[0]
        if attribute.part == "latest":
            found.append(combined([groups[name].codes, (counts.fold == counts.fold.max()) * 1]))
        elif attribute.part == "tails" and name in tails:
            found.append(tails[name].codes)
        elif attribute.unskilled or attribute.miscalibrated:
            found.append(pooled(groups[name], counts.people).codes)
    return found


ANALYSIS = Analysis(answer, needs=("model", "outcomes"))
