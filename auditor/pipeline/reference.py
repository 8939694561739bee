"""Training a reference model with each strategy, and judging the one that is recommended."""

from typing import Any

from auditor.analyses.ranking.findings import learner_warning_finding
from auditor.analyses.ranking.skill import has_skill, rare_class_lift
from auditor.analyses.strategies import comparison
from auditor.errors import InputError
from auditor.metrics.thresholded import ThresholdedScores
from auditor.metrics.thresholds import LOWEST_COST, ThresholdRule
from auditor.models.crossval import Run, Trainer
from auditor.models.learners import choose_learner
from auditor.models.recipe import write_recipe
from auditor.models.strategies import PLAIN, choose_strategies
from auditor.pipeline.bench import Evaluation, scores_csv, validation_of
from auditor.pipeline.judge import Judgement, Progress, judge
from auditor.population.dataset import Dataset
from auditor.report.wording import spell
from auditor.results.model import StrategyResult


def judge_reference(data: Dataset, progress: Progress) -> Judgement:
    spec = data.spec
    learner, strategies, bench = choose_learner(spec), choose_strategies(spec.strategy), Evaluation.of(data)
    trainer = Trainer(
        data, bench.folds, learner, bench.error_costs, lambda done: progress("Training", 0.12 + 0.6 * done)
    )
    # One number is no fair threshold for scores on different scales, so strategies are then compared by cost.
    fixed = spec.rule == "threshold"
    policy = LOWEST_COST if fixed else ThresholdRule(spec.rule, spec.rule_value)

    def trial_of(run: Run) -> ThresholdedScores:
        return bench.trial(run.scores, policy, learner.gives_probabilities)

    sample_rows = trainer.sample_rows(strategies)
    if sample_rows:
        plain, *runs = trainer.run([PLAIN], on_sample=strategies)
    else:
        plain, *others = trainer.run([PLAIN, *(s for s in strategies if s is not PLAIN)], on_sample=[])
        runs = [plain, *others] if PLAIN in strategies else others
    progress("Comparing strategies", 0.72)
    usable = {run.strategy.name: run for run in runs if not run.refusal}
    if not usable:
        raise InputError(f"No strategy that was asked for can run here. {spell(runs[0].refusal)} Add --strategy plain.")
    trials = {name: trial_of(run) for name, run in usable.items()}
    plain_trial = trial_of(plain) if sample_rows or "plain" not in trials else trials["plain"]

    simplest = next(iter(trials))
    decisions = bench.cross_fitted_decisions(usable[simplest].scores, trials[simplest])
    better = comparison.winners(trials, lambda other: bench.trial(usable[other].scores, policy, False, decisions))
    better = [other for other in better if has_skill(trials[other].tuning)]
    name = simplest if fixed else comparison.choose(trials, better)
    chosen, trial = usable[name], trials[name]
    if sample_rows:
        chosen = plain if name == "plain" else trainer.run([chosen.strategy], on_sample=[])[0]
        trial = plain_trial if chosen is plain or chosen.refusal else trial_of(chosen)
        if chosen.refusal and "plain" not in trials:
            raise InputError(f"{name} cannot run on all rows. {spell(chosen.refusal)} Add --strategy plain.")
        # A win on the sample must hold on the whole.
        if chosen.refusal or (simplest == "plain" and not comparison.beats(trial, plain_trial)):
            name, chosen, trial = "plain", plain, plain_trial
    if fixed:
        trial = trial.under(ThresholdRule("threshold", spec.threshold))

    progress("Judging groups", 0.78)
    # Strategies trained on a sample would look dearer than they are beside the audited model.
    rivals = {} if sample_rows else {other: trials[other] for other in trials if other != name}
    judgement = judge(data, trial, name, plain_trial if learner.gives_probabilities else None, plain.importance, rivals)
    table = [
        StrategyResult(name=run.strategy.name, status="not_applicable", reason=run.refusal)
        if run.refusal
        else comparison.describe_strategy(run.strategy.name, trials[run.strategy.name])
        for run in runs
    ]
    advice = comparison.recommend(name, trials, better, table, judgement.sections["ranking"].skill, fixed)
    assert trial.threshold is not None
    recipe = write_recipe(data, learner, chosen.strategy, trial.threshold)
    trained = {"learner": learner.name, "learner_settings": learner.settings, "comparison_rows": sample_rows}
    sections: dict[str, Any] = {
        "subject": "reference_model",
        "strategies": table,
        "recommendation": advice.model_copy(update={"recipe": recipe, "rare_class_lift": rare_class_lift(plain_trial)}),
        "validation": validation_of(bench, trial.judged).model_copy(update=trained),
    }
    warnings = [learner_warning_finding(trainer.warned)] if trainer.warned else []
    return Judgement(
        judgement.sections | sections, judgement.findings + warnings, scores_csv(bench, chosen.scores, trial)
    )
