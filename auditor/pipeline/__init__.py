"""The audit, from top to bottom: file, table, scores, counts, result."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from auditor.analyses.data_quality import run_checks
from auditor.errors import InputError
from auditor.pipeline.describe import describe_data
from auditor.pipeline.judge import Judgement, Progress, judge_outcomes
from auditor.pipeline.reading import read
from auditor.pipeline.supplied import judge_counted, judge_supplied
from auditor.report.wording import put_into_words
from auditor.results import Result
from auditor.signoff.frameworks import frameworks_named
from auditor.signoff.policy import apply_policy
from auditor.signoff.provenance import provenance, sealed
from auditor.spec import Spec
from auditor.spec.policy import check_codes


@dataclass(frozen=True)
class Outcome:
    result: Result
    scores_csv: bytes | None  # rows are no part of a result, which is passed around


def run(data: Any, spec: Spec, with_model: bool, progress: Progress, score_array: Any = None) -> Outcome:
    if with_model and not spec.target:
        raise InputError("Name the column that holds the outcome with --target, or as `target` in the config file.")
    check_codes(spec.policy)
    frameworks = frameworks_named(spec.framework)
    progress("Reading", 0.0)
    dataset, whole = read(data, spec, with_model, score_array)

    pa.default_memory_pool().release_unused()  # the text of a large file, which Arrow would hold on to

    progress("Checking the data", 0.08)
    data_findings = run_checks(dataset)

    judgement: Judgement
    if with_model and spec.supplied:
        judgement = judge_supplied(dataset) if whole is None else judge_counted(dataset, whole)
    elif with_model and dataset.features:
        from auditor.pipeline.reference import judge_reference  # loads the learners, which takes a second

        judgement = judge_reference(dataset, progress)
    else:
        judgement = judge_outcomes(dataset, whole, wanted_model=with_model)

    draft = Result(
        verdict="pass",
        **describe_data(dataset),
        **judgement.sections,
        findings=[],
        review=dataset.spec.review,
        frameworks=frameworks,
        provenance=provenance(dataset.spec, dataset.summary.name, with_model),
    )
    ruling = apply_policy(judgement.findings + data_findings, draft.operating_point, dataset.spec)
    return Outcome(sealed(put_into_words(draft, ruling)), judgement.scores_csv)
