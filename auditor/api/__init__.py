"""The Python way in."""

import os
from typing import TYPE_CHECKING, Any, Unpack

from auditor.api.followups import compare, verify
from auditor.api.options import Options
from auditor.api.result import Audit
from auditor.api.running import run_and_write
from auditor.errors import InputError
from auditor.files import read_file
from auditor.signoff.provenance import SCORE_ARRAY
from auditor.signoff.stored import read_intact
from auditor.spec import build_spec

if TYPE_CHECKING:
    from auditor.models.saved.model import SavedModel

__all__ = ["Audit", "audit", "check", "compare", "load", "load_model", "verify"]


def audit(data: Any, target: str | None = None, **options: Unpack[Options]) -> Audit:
    """Check the data, walk the class-imbalance checklist and compare groups.

    `data` is a path, or a pandas, Polars, PyArrow or PySpark table. Options have the command line's names.
    `score=` also takes an array, `model=` and `versus=` a fitted estimator, `train=` a table, and `learner=` any
    unfitted scikit-learn classifier or pipeline.
    Nothing is written unless `out=` or a `save_` option is given. Bad input raises `auditor.InputError`.
    With `public=True` the result is the version for publication.

    Example:
        result = auditor.audit("readmission.csv", target="readmitted", groups=["insurance"], cost_fn=180, cost_fp=5)
        print(result.verdict, result.operating_point.threshold)
    """
    return _run(data, {**options, "target": target}, with_model=True)


def check(data: Any, target: str | None = None, **options: Unpack[Options]) -> Audit:
    """Check the data's quality and its outcome rates by group. Nothing is trained.

    Example:
        result = auditor.check("readmission.csv", target="readmitted", groups=["insurance"])
        print([finding.title for finding in result.open_findings])
    """
    return _run(data, {**options, "target": target}, with_model=False)


def load(path: str | os.PathLike[str]) -> Audit:
    """The result that a PDF or JSON report holds. One that was changed since raises `auditor.InputError`.

    Example:
        auditor.load("readmission-audit.json").save("redrawn.html")
    """
    return Audit(**dict(read_intact(path)))


def load_model(path: str | os.PathLike[str]) -> "SavedModel":
    """The model that `save_model=` or `save_alternative=` wrote, with `threshold`, `predict_proba` and `predict`.

    Example:
        auditor.audit("readmission.csv", "readmitted", strategy="plain", save_model="readmission.model")
        print(auditor.load_model("readmission.model").predict("readmission.csv")[:5])
    """
    from auditor.models.saved.model import SavedModel

    return SavedModel.of(read_file(path), os.fspath(path))


def _is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _run(data: Any, options: dict[str, Any], with_model: bool) -> Audit:
    for name in ("target", "prediction", "cost_fn", "cost_fp", "id", "time", "weight", "count"):
        if _is_array(options.get(name)):
            raise InputError(f"{name}= takes a column's name. Add the values to the table as a column, and name that.")
    scores = options["score"] if _is_array(options.get("score")) else None
    spec = build_spec(options if scores is None else options | {"score": SCORE_ARRAY})
    result, _ = run_and_write(data, spec, with_model, spec.out, lambda *_: None, scores)
    return Audit(**dict(result))
