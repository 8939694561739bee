"""Training a reference model with each strategy, and choosing one."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from auditor.arrays import Array
from auditor.errors import InputError
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, ThresholdRule
from auditor.models import choice
from auditor.models.crossval import Trainer
from auditor.models.evaluation import Evaluation
from auditor.models.learners import choose_learner
from auditor.models.model import Model, Training, refuse_misfits, validation_of
from auditor.models.saved_scores import ScoredRows
from auditor.models.strategies import PLAIN, choose_strategies
from auditor.models.trained import Plan
from auditor.population.dataset import Dataset
from auditor.population.joining import for_training
from auditor.population.population import AUDITED, UNKNOWN, ModelOutput
from auditor.results.basics import Unworded


def reference_model(audited: Dataset, on_progress: Callable[[float], None], spell: Callable[[Unworded], str]) -> Model:
    """`spell` words a strategy's refusal, where that stops the audit."""
    spec, data = audited.spec, for_training(audited) if audited.train else audited
    learner, strategies = choose_learner(spec), choose_strategies(spec.strategy)
    if data.weights is not None and not learner.weight_parameter:
        cause = "--weight" if spec.weight else "so rare an outcome in so large a table"
        raise InputError(f"{learner.name} takes no sample weights, which {cause} needs. Choose another learner.")
    if spec.save_model and learner.own is not None:
        raise InputError(
            "--save-model is for the built-in learners. Fit your own, save it with skops, and use --model."
        )
    evaluation = Evaluation.of(data, learner.gives_probabilities)
    trainer = Trainer(data, evaluation.folds, learner, evaluation.error_costs, on_progress)
    # One number is no fair threshold for scores on different scales, so strategies are then compared by cost.
    fixed = spec.rule == "threshold"
    rule = LOWEST_COST if fixed else ThresholdRule(spec.rule, spec.rule_value)

    sample_rows = trainer.sample_rows(strategies)
    if sample_rows:
        plain, *runs = trainer.run([PLAIN], on_sample=strategies)
    else:
        plain, *others = trainer.run([PLAIN, *(s for s in strategies if s is not PLAIN)], on_sample=[])
        runs = [plain, *others] if PLAIN in strategies else others
    usable = {run.strategy.name: run for run in runs if not run.refusal}
    if not usable and runs[0].refusal:
        raise InputError(f"No strategy that was asked for can run here. {spell(runs[0].refusal)} Add --strategy plain.")
    compared = {name: evaluation.scored(run.scores, rule) for name, run in usable.items()}
    plain_scored = (
        evaluation.scored(plain.scores, rule) if sample_rows or "plain" not in compared else compared["plain"]
    )

    simplest = next(iter(compared))
    its_decisions = evaluation.cross_fitted(usable[simplest].scores, compared[simplest])

    def beside_simplest(name: str) -> tuple[ThresholdedScores, Array]:
        paired = evaluation.scored(usable[name].scores, rule, simplest=its_decisions)
        return paired, paired.tuning.decisions["simplest"]

    better = choice.winners(compared, beside_simplest)
    name = simplest if fixed else choice.choose(compared, better)
    chosen, scored = usable[name], compared[name]
    if sample_rows:
        chosen = plain if name == "plain" else trainer.run([chosen.strategy], on_sample=[])[0]
        scored = plain_scored if chosen is plain or chosen.refusal else evaluation.scored(chosen.scores, rule)
        if chosen.refusal and "plain" not in compared:
            raise InputError(f"{name} cannot run on all rows. {spell(chosen.refusal)} Add --strategy plain.")
        # A win on the sample must hold on the whole.
        if chosen.refusal or (simplest == "plain" and not choice.beats(scored, plain_scored)):
            name, chosen, scored = "plain", plain, plain_scored
    if fixed:
        scored = scored.under(ThresholdRule("threshold", spec.threshold))
    refuse_misfits(scored, spec)

    assert scored.threshold is not None
    folds, flags = evaluation.folds, chosen.scores >= scored.threshold

    def rows() -> Iterator[ScoredRows]:
        judged = evaluation.population.take(at := np.flatnonzero(folds.judged))
        extra = {"weight": judged.weight} if spec.weight or audited.is_sample else {}
        yield ScoredRows(judged, chosen.scores[at], flags[at], folds.of_row[at], extra)

    trained = {"learner": learner.name, "learner_settings": learner.settings, "comparison_rows": sample_rows}
    training = Training(
        strategies={run.strategy.name: run.refusal or compared[run.strategy.name] for run in runs},
        cheaper=better,
        plain=plain_scored,
        on_sample=bool(sample_rows),
        plan=Plan(data, evaluation.error_costs, learner, chosen.strategy, scored.threshold),
        warnings=trainer.warned,
    )
    sample = replace(evaluation.population, outputs={AUDITED: ModelOutput(chosen.scores)})
    own = np.arange(data.training_rows, len(data))
    return Model(
        subject="reference_model",
        strategy=name,
        scored=scored,
        validation=validation_of(audited, scored, folds.count - bool(folds.holdout)).model_copy(update=trained),
        prices=evaluation.prices,
        by_period=bool(spec.time) and not audited.train,
        sample=sample.take(own) if audited.train else sample,
        sample_flags=np.where(folds.judged, flags, UNKNOWN)[own],
        rows=rows,
        screened=evaluation.grouped_as(data.screened).scored(chosen.scores, rule).judged if data.screened else None,
        training=training,
        importance=plain.importance,
    )
