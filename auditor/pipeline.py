"""The audit, from top to bottom."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from auditor.analyses import analyse
from auditor.analyses.evidence import Evidence
from auditor.analyses.profile import describe_data
from auditor.errors import InputError
from auditor.models.inputs import Inputs, read_inputs
from auditor.models.model import Model
from auditor.models.saved_scores import scores_csv
from auditor.models.supplied import supplied_model
from auditor.models.trained import Plan
from auditor.reading.raw import release_memory
from auditor.report.wording import put_into_words, spell
from auditor.results import Result
from auditor.runtime import importing_meanwhile
from auditor.signoff.frameworks import frameworks_named
from auditor.signoff.policy import apply_policy
from auditor.signoff.provenance import provenance, sealed
from auditor.spec import Spec
from auditor.spec.options import DEFAULT_METRICS
from auditor.spec.policy import check_codes

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Outcome:
    result: Result
    # What can be saved, by option. Rows are no part of a result, which is passed around.
    files: dict[str, Iterable[bytes]]
    has_clusters: bool  # people or copies repeat, which the intervals allow for
    by_period: bool  # the folds are periods


def run(
    data: Any, spec: Spec, with_model: bool, progress: Progress, score_array: Any = None, today: date | None = None
) -> Outcome:
    """`today` is the day on which acceptances must hold, where that is not the audit's own."""
    if with_model and not (spec.target or spec.supplied):
        raise InputError(
            "Name the column that holds the outcome with --target, or as `target` in the config file. Where there is "
            "none, name the model's --score or --prediction to see who is selected."
        )
    asks_for_errors = spec.metric != DEFAULT_METRICS and "selection" not in spec.metric
    if with_model and not spec.target and (spec.cost_fn is not None or asks_for_errors):
        raise InputError("Costs and error rates need outcomes. Name their column with --target, or drop those options.")
    if with_model and spec.versus and not spec.target:
        raise InputError(
            "Which model is better depends on the outcomes. Name their column with --target, or drop --versus."
        )
    if with_model and spec.alternatives and not (spec.target and spec.groups):
        raise InputError("--alternatives trains models and compares their gaps, so it needs --target and --group.")
    check_codes(spec.policy)
    frameworks = frameworks_named(spec.framework)
    progress("Reading", 0.0)
    with importing_meanwhile(_libraries(spec, with_model)):  # fairlearn takes a second to load
        inputs = read_inputs(data, spec, with_model, score_array)
    dataset = inputs.data
    release_memory()
    model = _model(inputs, progress) if with_model else None
    progress("Judging", 0.75)
    sections, findings, alternative = analyse(Evidence(dataset, model, with_model))
    draft = Result(
        verdict="pass",
        subject=model.subject if model else "data_only",
        data=describe_data(inputs.as_given),
        **sections,
        findings=[],
        review=spec.review,
        frameworks=frameworks,
        provenance=provenance(inputs.asked, dataset.summary.name, with_model, inputs.files),
    )
    ruling = apply_policy(findings, draft, dataset.spec, today or draft.provenance.created.date())
    result = sealed(put_into_words(draft, ruling))
    has_clusters = dataset.population.clusters is not None or dataset.clusters is not None
    files: dict[str, Iterable[bytes]] = {"save_scores": scores_csv(model.rows() if model else [])}
    plans = {"save_model": model.training.plan if model and model.training else None, "save_alternative": alternative}
    files |= {option: [_model_file(plan)] for option, plan in plans.items() if plan and getattr(spec, option)}
    return Outcome(result, files, has_clusters, bool(model and model.by_period))


def _model_file(plan: Plan) -> bytes:
    from auditor.models.saved.writing import model_file  # loads the learners

    return model_file(plan)


def _libraries(spec: Spec, with_model: bool) -> list[str]:
    if not (with_model and spec.groups) or spec.model is not None or spec.versus:  # a model imports the same ones
        return []
    importlib.import_module("pandas")  # first, as both threads need it
    return ["fairlearn.metrics"]


def _model(inputs: Inputs, progress: Progress) -> Model | None:
    if (data := inputs.data).spec.supplied:
        return replace(supplied_model(data, inputs.row_by_row), importance=inputs.importance)
    if data.features:
        from auditor.models.reference import reference_model  # loads the learners, which takes a second

        return reference_model(data, lambda done: progress("Training", 0.1 + 0.62 * done), spell)
    if data.spec.save_scores or data.spec.save_model:
        raise InputError("There is nothing to save, as no column can serve as a feature. Put one back with --keep.")
    return None
