"""Is there a part of the data that nobody asked about, in which the model is wrong?"""

from dataclasses import replace

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.subgroups.conditions import splits_of
from auditor.analyses.subgroups.scan import count_rules
from auditor.analyses.subgroups.search import Search
from auditor.counting.counts import count
from auditor.population.groups import Bands, GroupRule
from auditor.population.pooling import pooled
from auditor.population.population import UNKNOWN
from auditor.population.protected import as_numbers_if_plain
from auditor.results.basics import Status
from auditor.results.facts import RawFinding
from auditor.results.subgroups import SubgroupSearch

_MOST_SCANNED = 250_000


def answer(evidence: Evidence) -> Answer:
    data, model = evidence.data, evidence.audited
    # Dates are left to the checks of drift.
    features = [c for c in data.features if c.name not in data.private_columns and c.kind != "date"]
    attributes = {a.attribute: a for a in evidence.sections["fairness"] if a.is_column}
    if (
        not evidence.sections["ranking"].skill
        or evidence.selective_labels
        or not {c.name for c in features} - attributes.keys()
    ):
        return Answer({}, [])
    judged = np.flatnonzero(model.sample_flags != UNKNOWN)
    counts = count(replace(model.sample, tails=[]).take(judged), merge=False)
    if not (counts.positive.any() and counts.negative.any()):
        return Answer({}, [])
    groups = [
        c for c in data.columns if c.name in attributes and c.name not in data.private_columns and c.kind != "date"
    ]
    columns = [
        c if len(judged) == len(data) else c.take(judged) for c in {c.name: c for c in features + groups}.values()
    ]
    splits = [found for column in columns if len(column.values) and (found := splits_of(column, counts.people))]
    if not splits:
        return Answer({}, [])

    screened = (
        as_numbers_if_plain(c).take(judged) for c in data.columns if c.name in attributes.keys() - data.spec.groups
    )
    groupings = counts.groups + [GroupRule.learn(c, Bands.learn(c, None)).apply(c) for c in screened]
    shown = [pooled(grouping, counts.people) for grouping in groupings]
    explained = [g.codes for g in shown if attributes[g.attribute].unskilled or attributes[g.attribute].miscalibrated]
    scanned = np.sort(np.random.default_rng(data.spec.seed).permutation(len(judged))[:_MOST_SCANNED])
    search = Search(
        counts, model.sample_flags[judged] == 1, splits, [g.codes for g in shown], scanned, data.spec.has_scores
    )
    wrong = list(search.mispredicted(explained)) if evidence.has_skilled_scores else []
    section = SubgroupSearch(
        columns=len(splits), rules=count_rules(splits), rows=len(judged), found=[*wrong, *search.missed(wrong)]
    )
    if not evidence.has_skilled_scores:
        return Answer({"subgroups": section} if section.found else {}, [])
    about = list(dict.fromkeys(condition.column for subgroup in wrong for condition in subgroup.conditions))
    # An ordinary model trained on the spot nearly always has weak spots, and they say nothing of the user's own.
    status: Status = "pass" if not wrong else "note" if model.training else "review"
    finding = RawFinding("weak-subgroup", status, section, about, sampled=data.is_sample, follows="too-good")
    return Answer({"subgroups": section}, [finding])


ANALYSIS = Analysis(answer, needs=("model", "outcomes"))
