"""One run, from the data to the files: what the command line and the Python functions share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from auditor.api.outputs import Outputs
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
        return outcome.result, outputs.write(outcome.result, outcome.files, render)
