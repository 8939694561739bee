"""One run, from the data to the files: what the command line and the Python functions share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from auditor.api.outputs import Outputs
from auditor.api.publishing import public_version
from auditor.report.worker import renderer
from auditor.results import Result
from auditor.runtime import fewer_collections
from auditor.spec import Spec


@fewer_collections()
def run_and_write(
    data: Any,
    spec: Spec,
    with_model: bool,
    folder: Path | None,
    progress: Callable[[str, float], None],
    score_array: Any = None,
) -> tuple[Result, list[Path]]:
    outputs = Outputs.plan(data, spec, with_model, folder)
    with renderer(worthwhile="pdf" in outputs.reports and spec.cores > 1, template=spec.template) as render:
        from auditor import pipeline

        outcome = pipeline.run(data, spec, with_model, progress, score_array)
        progress("Writing the report", 0.82)
        public = public_version(outcome.result) if spec.public else None
        return public or outcome.result, outputs.write(outcome.result, public, outcome.files, render)
