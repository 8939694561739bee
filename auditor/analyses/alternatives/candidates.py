"""The models to try. None reads a group when it decides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from auditor.analyses.alternatives.aim import LeadingGap
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.metrics.rates import RATES, rate, rates
from auditor.models.crossval import Trainer
from auditor.models.evaluation import Evaluation
from auditor.models.fold_model import Fold
from auditor.models.learners import LEARNERS, Learner, choose_learner
from auditor.models.strategies import PLAIN, Strategy, choose_strategies
from auditor.models.trained import Plan
from auditor.population.dataset import Dataset
from auditor.population.joining import for_training
from auditor.results.facts.reasons import CandidateName

_STRENGTHS = (1.2, 1.4, 1.6, 2, 2.5, 4, 7)  # the ratio between the two groups' weights
_MOST_REMOVED = 8
_ROWS_SHUFFLED = 2_000  # of each group
_MOST_FOR_A_FOREST = 10_000  # rows, past which it alone would take longer than all the others


class TrainedCandidate(NamedTuple):
    name: CandidateName
    learner: Learner
    strategy: Strategy
    scores: Array  # for the audited sample; NaN for a row that only trained


@dataclass(frozen=True)
class CandidateTrainer:
    data: Dataset
    evaluation: Evaluation
    learner: Learner
    strategy: Strategy  # from which the others start
    is_audited: bool  # whether those two are the audited model itself

    @classmethod
    def of(cls, evidence: Evidence) -> "CandidateTrainer | None":
        """None where no feature is left."""
        data, training = evidence.data, evidence.audited.training
        train, kept = data.train, [column.name for column in data.features if column.name in data.spec.groups]
        data = replace(data, left_out=data.left_out | dict.fromkeys(kept, "group"))
        if not data.features:
            return None
        if train and train.target and all(train.column(column.name) for column in data.features):
            data = for_training(data)
        learner, strategy = choose_learner(data.spec), training.plan.strategy if training else PLAIN
        is_audited = bool(training) and not (kept or learner.own is not None or strategy.searches_neighbours)
        learner = learner if learner.own is None else LEARNERS["xgboost"]
        return cls(
            data, Evaluation.of(data, True), learner, PLAIN if strategy.searches_neighbours else strategy, is_audited
        )

    @property
    def judged(self) -> Array:
        return self.evaluation.folds.judged[self.data.training_rows :]

    def plan(self, tried: TrainedCandidate, threshold: float) -> Plan:
        return Plan(self.data, self.evaluation.error_costs, tried.learner, tried.strategy, threshold)

    def tried(self, aim: LeadingGap, counts: Counts, flagged: Array, at: Array) -> list[TrainedCandidate]:
        """`counts` and `flagged` are the audited model's, for the rows `at` of its sample."""
        base, drivers = self.strategy, self._drivers(aim, counts, at)
        removals = [(name,) for name in drivers] + [tuple(drivers[:size]) for size in (2, 3) if size <= len(drivers)]
        variants = {} if self.is_audited else {CandidateName("retrained", (self.learner.name,)): base}
        variants |= {
            CandidateName("without", names): replace(base, without=names)
            for names in removals
            if len(names) < len(self.data.features)
        }
        if (push := self._push(aim, counts, flagged)) is not None:
            variants |= {
                CandidateName("weights", (), strength): replace(base, reweighing=strength**push)
                for strength in _STRENGTHS
            }
        others = [each for each in choose_strategies(self.data.spec.strategy) if each.name != base.name]
        is_slow = self._trainer(self.learner).sample_rows([PLAIN, *others])
        variants |= {CandidateName("strategy", (s.name,)): s for s in others if not (is_slow and s.searches_neighbours)}
        found = list(self._run(self.learner, variants))
        for name, learner in LEARNERS.items():
            if name != self.learner.name and (name != "forest" or len(self.data) <= _MOST_FOR_A_FOREST):
                found += self._run(learner, {CandidateName("learner", (name,)): PLAIN})
        return found

    def _trainer(self, learner: Learner) -> Trainer:
        return Trainer(
            self.data, self.evaluation.folds, learner, self.evaluation.error_costs, lambda _: None, tunes=False
        )

    def _run(self, learner: Learner, variants: dict[CandidateName, Strategy]) -> Iterator[TrainedCandidate]:
        runs = self._trainer(learner).run(list(variants.values()), []) if variants else []
        for name, run in zip(variants, runs, strict=True):
            if not run.refusal:
                yield TrainedCandidate(name, learner, run.strategy, run.scores[self.data.training_rows :])

    def _drivers(self, aim: LeadingGap, counts: Counts, at: Array) -> list[str]:
        """The features whose shuffling does most to bring the two groups' scores together, in one fold's model."""
        data, random = self.data, np.random.default_rng(self.data.spec.seed)
        among = RATES["selection" if aim.metric == "precision" else aim.metric].among(counts.outcome, counts.positive)
        sides = [
            random.permutation(at[among & aim.members(counts, group)])[:_ROWS_SHUFFLED] + data.training_rows
            for group in (aim.worse, aim.better)
        ]
        *_, (train, _) = self.evaluation.folds.splits()
        self.learner.load()
        with threadpool_limits(1):
            fold = Fold.prepare(data, self.learner, (train, np.concatenate(sides)), self.evaluation.error_costs)
            score, inputs = fold.fit(PLAIN, 1).score, fold.test_inputs
            order, slots = random.permutation(len(inputs)), np.array([slot.feature for slot in fold.train.layout.slots])

            def apart() -> float:
                worse, better = np.split(score(inputs), [len(sides[0])])
                return float(worse.mean() - better.mean())

            way, left = np.sign(apart()), {}
            for name in (column.name for column in data.features):
                own = inputs[:, slots == name]
                inputs[:, slots == name] = own[order]
                left[name], inputs[:, slots == name] = way * apart(), own
        return sorted(left, key=left.__getitem__)[:_MOST_REMOVED]

    def _push(self, aim: LeadingGap, counts: Counts, flagged: Array) -> Array | None:
        """For each row, the power of the strength that is its weight. Groups are pushed to the overall rate."""
        column = (self.data.train if self.data.training_rows and self.data.train else self.data).column(aim.attribute)
        grouping = next(each for each in counts.groups if each.attribute == aim.attribute)
        overall = rate(counts, aim.metric, flagged)
        by_group = rates(counts, aim.metric, flagged > 0, grouping.codes, len(grouping.names)).values
        of_group = dict(zip(grouping.names, np.nan_to_num(by_group, nan=overall).tolist(), strict=True))
        span = abs(of_group[aim.worse] - of_group[aim.better])
        if not (span and column):
            return None
        own = next(each for each in self.data.sample.groups if each.attribute == aim.attribute)
        short = (overall - np.array([of_group.get(name, np.nan) for name in own.names])) / span
        to_flags = np.nan_to_num(short).clip(-1, 1)[own.codes] * (-1 if aim.metric == "precision" else 1)
        # A heavier positive draws flags to rows like it, and a heavier negative keeps them away.
        by_class = {"recall": (0, 1), "fpr": (-1, 0)}.get(aim.metric, (-0.5, 0.5))
        return np.asarray(to_flags * np.array(by_class)[self.data.labels])
