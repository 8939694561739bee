"""Is there a model that is as good, and has a smaller gap?"""

from typing import TYPE_CHECKING

import numpy as np

from auditor.analyses.alternatives.aim import LeadingGap, leading_gap
from auditor.analyses.alternatives.judging import PairedEvaluation
from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.arrays import Array
from auditor.metrics.paired import Ranked
from auditor.metrics.thresholds import ThresholdRule
from auditor.population.population import AUDITED, UNKNOWN, ModelOutput
from auditor.results.alternatives import Aim, Alternatives, Candidate, Objection

if TYPE_CHECKING:
    from auditor.analyses.alternatives.candidates import CandidateTrainer

ALLOWANCE = 0.03
_CHOOSING = 0.4  # of the people. The others confirm
_ABOUT_AS_MUCH = 0.85  # of the most that any narrows the gap. Among those, the cost decides
_A_FEATURE = 0.005  # of the cost, which leaving out one more must save


def answer(evidence: Evidence) -> Answer:
    from auditor.analyses.alternatives.candidates import CandidateTrainer  # loads the learners

    flags = evidence.audited.sample_flags
    objection: Objection
    if evidence.selective_labels:
        objection = "selective_labels"
    elif not ((flags == 0).any() and (flags == 1).any()):
        objection = "no_decisions"
    elif not (aim := leading_gap(evidence)):
        objection = "no_groups"
    elif not (trainer := CandidateTrainer.of(evidence)):
        objection = "no_features"
    else:
        return _search(evidence, aim, trainer)
    return _unsearched(evidence, objection)


def _unsearched(evidence: Evidence, objection: Objection) -> Answer:
    allowance = evidence.data.spec.allowance or ALLOWANCE
    return Answer({"alternatives": Alternatives(allowance=allowance, objection=objection)}, [])


def _search(evidence: Evidence, aim: LeadingGap, trainer: "CandidateTrainer") -> Answer:
    model, allowance = evidence.audited, evidence.data.spec.allowance or ALLOWANCE
    at = np.flatnonzero((model.sample_flags != UNKNOWN) & trainer.judged)
    rows = model.sample.take(at)
    counts = Ranked.of(rows, rows.outputs[AUDITED], model.prices).counts
    whole = PairedEvaluation(
        aim, counts, model.sample_flags[at] * 1.0, allowance, evidence.named_columns, np.ones(len(at), bool)
    )
    if not all(aim.members(whole.counts, group).any() for group in (aim.worse, aim.better)):
        return _unsearched(evidence, "no_groups")
    tried = trainer.tried(aim, whole.counts, whole.audited, at)
    flags = [Ranked.of(rows, ModelOutput(each.scores[at]), model.prices).top(whole.audited) for each in tried]
    chooses, names = _chooses(evidence, trainer)[at], [each.name for each in tried]
    candidates = list(map(whole.measure, names, flags))
    best = chosen = None
    objection: Objection | None = "none_eligible" if aim.is_real else "no_gap"
    choosing = dict(enumerate(map(whole.on(chooses).measure, names, flags))) if aim.is_real else {}
    # If the first choice turns out too dear, one that was clearly within the allowance gets a turn.
    surely_cheap = {index: each for index, each in choosing.items() if each.cost_change.high <= allowance}
    for pool in (choosing, surely_cheap):
        if (
            objection in ("none_eligible", "too_costly")
            and (pick := _choice(pool, whole.gap.value, allowance)) is not None
        ):
            best, chosen = pick, whole.on(~chooses).measure(names[pick], flags[pick])
            objection = chosen.objection
    shown = _most_telling(candidates, whole.gap.value) if best is None else best
    section = Alternatives(
        aim=Aim(
            attribute=aim.attribute,
            metric=aim.metric,
            favourable=aim.favourable,
            worse_group=aim.worse,
            better_group=aim.better,
            gap=whole.gap.value,
        ),
        allowance=allowance,
        rows=len(at),
        rows_confirming=int((~chooses).sum()),
        candidates=candidates,
        chosen=chosen,
        confirmed=None if objection else chosen,
        objection=objection,
        effects_of=tried[shown].name,
        effects=list(whole.effects(flags[shown])),
    )
    if objection:
        return Answer({"alternatives": section}, [])
    curve = Ranked.of(rows, ModelOutput(tried[shown].scores[at]), model.prices).counts.curve()
    threshold = ThresholdRule("capacity", float(np.average(whole.audited, weights=rows.weight))).threshold(curve)
    return Answer({"alternatives": section}, [], trainer.plan(tried[shown], threshold or 0))


def _chooses(evidence: Evidence, trainer: "CandidateTrainer") -> Array:
    """For each row of the sample. A person's rows stay together, and the file's order plays no part."""
    data, order = trainer.data, trainer.evaluation.folds.order
    _, first_seen = np.unique(data.fold_clusters[order], return_index=True)
    draws = np.random.default_rng([evidence.data.spec.seed, 1]).random(len(order))
    return np.asarray(draws[first_seen][data.fold_clusters][data.training_rows :] < _CHOOSING)


def _most_telling(candidates: list[Candidate], gap: float) -> int:
    """The cheapest that halves the gap, or else that with the smallest."""
    ranks = [(max(abs(each.gap), gap / 2), each.cost_change.value) for each in candidates]
    return ranks.index(min(ranks))


def _choice(candidates: dict[int, Candidate], gap: float, allowance: float) -> int | None:
    """First those that halve the gap, and then those that are safely within the allowance, as they hold up best."""

    def rank(each: Candidate) -> tuple[bool, bool]:
        return abs(each.gap) <= gap / 2, each.cost_change.value + each.cost_change.high <= 2 * allowance

    eligible = {at: each for at, each in candidates.items() if not each.objection}
    pool = {at: each for at, each in eligible.items() if rank(each) == max(map(rank, eligible.values()))}
    most = max((gap - abs(each.gap) for each in pool.values()), default=0)
    near = [at for at, each in pool.items() if gap - abs(each.gap) >= _ABOUT_AS_MUCH * most]
    return min(near, key=lambda at: pool[at].cost_change.value + _A_FEATURE * pool[at].size, default=None)


ANALYSIS = Analysis(answer, needs=("search", "model", "outcomes", "groups"))
