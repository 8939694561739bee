"""How a result came about, and the digest that shows whether it has been changed since."""

import hashlib
import json
import os
import platform
import shlex
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from typing import Any

from auditor import words
from auditor.errors import InputError
from auditor.results import Result
from auditor.results.review import InputFile, Provenance, Review
from auditor.signoff.migration import as_first_written
from auditor.spec import Spec
from auditor.spec.options import FLAGS, OUTPUT, RULE_OPTIONS, flag_name

SCORE_ARRAY = "score (array)"  # the column name for scores that were passed beside the table
_PACKAGES = [
    "auditor",
    "numpy",
    "scipy",
    "pandas",
    "pyarrow",
    "narwhals",
    "duckdb",
    "pyspark",
    "scikit-learn",
    "imbalanced-learn",
    "xgboost",
    "xgboost-cpu",
    "fairlearn",
    "matplotlib",
    "weasyprint",
]
_FOR_MODELS = ["skops", "joblib", "lightgbm"]
# These change no figure, and paths would tell of the machine.
_NOT_RECORDED = {
    "jobs",
    "trust_model",
    *(name for name, flag in FLAGS.items() if flag.panel == OUTPUT),
    *Review.model_fields,
}
_SAVES = ("save_scores", "save_model", "save_alternative")
_NO_POINT = {
    name: Spec.model_fields[name].default for name in (*RULE_OPTIONS, "prediction", "cost_fn", "cost_fp", "strategy")
}


def provenance(spec: Spec, data_name: str, with_model: bool, files: list[InputFile]) -> Provenance:
    if not isinstance(spec.learner, str):
        spec = spec.model_copy(update={"learner": " ".join(repr(spec.learner).split())})
    return Provenance(
        created=_now(),
        command=_command(spec, data_name, with_model),
        open_command=_command(spec.model_copy(update=_NO_POINT), data_name, with_model),
        saves=[name for name in _SAVES if getattr(spec, name) and _needs_config(spec)],
        options=recorded_options(spec),
        seed=spec.seed,
        versions=installed_versions()
        | (_versions_of(_FOR_MODELS) if any(each.role != "train" for each in files) else {}),
        files=files,
    )


@cache
def installed_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | _versions_of(_PACKAGES)


def _versions_of(packages: list[str]) -> dict[str, str]:
    return {d.name: d.version for name in packages for d in list(metadata.distributions(name=name))[:1]}


def recorded_options(spec: Spec) -> dict[str, Any]:
    return spec.model_dump(mode="json", exclude=_NOT_RECORDED)


def release_of(result: Result) -> tuple[int, str | None]:
    return result.written_as, result.provenance.versions.get("auditor")


def is_one_release(first: Result, second: Result) -> bool:
    return release_of(first) == release_of(second)


def is_of_this_release(result: Result) -> bool:
    return release_of(result) == (result.schema_version, installed_versions().get("auditor"))


def is_repeatable(result: Result) -> bool:
    """Whether the data and the options settle the audit. What was passed beside the data in Python is not recorded."""
    options = result.provenance.options
    are_files = all(each.is_file for each in result.provenance.files)
    return are_files and options.get("score") != SCORE_ARRAY and "(" not in str(options.get("learner"))


def _now() -> datetime:
    if not (epoch := os.environ.get("SOURCE_DATE_EPOCH")):
        return datetime.now(UTC).replace(microsecond=0)
    try:
        return datetime.fromtimestamp(int(epoch), UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {words.quoted(epoch)}.") from None


def _command(spec: Spec, data_name: str, with_model: bool) -> str:
    parts = ["auditor", "audit" if with_model else "check", "-" if data_name == "stdin" else data_name]
    changed = spec.model_dump(exclude_defaults=True)
    for name, flag in FLAGS.items():
        if name not in changed or name in _NOT_RECORDED or (flag.needs_model and not with_model):
            continue
        value, spellings = changed[name], flag_name(name).split("/")
        if flag.metavar is None:
            parts.append(spellings[0 if value else -1])
            continue
        if name == "bins":
            value = {column: ",".join(map(words.exact, edges)) or "none" for column, edges in value.items()}
        if isinstance(value, dict):
            value = [f"{column}={setting}" for column, setting in value.items()]
        if isinstance(value, list) and not flag.repeatable:
            value = words.comma_joined(value)
        for item in value if isinstance(value, list) else [value]:
            parts += [spellings[0], words.exact(item) if isinstance(item, float) else str(item)]
    if _needs_config(spec):
        parts += ["--config", spec.config_name]
    return shlex.join(parts)


def _needs_config(spec: Spec) -> bool:
    wording = set() if spec.config_path else set(Review.model_fields)  # given in Python, it changes no figure
    return bool(spec.model_dump(exclude_defaults=True).keys() - FLAGS.keys() - wording)


def digest_of(stored: dict[str, Any]) -> str:
    """Over the JSON's content, not its layout. Empty keys do not count, so a later release may add some."""

    def canonical(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: canonical(item) for key, item in value.items() if item not in (None, [], {})}
        if isinstance(value, list):
            return [canonical(item) for item in value]
        return int(value) if isinstance(value, float) and value.is_integer() else value

    content = canonical({key: value for key, value in as_first_written(stored).items() if key != "digest"})
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def sealed(result: Result) -> Result:
    checked = Result.model_validate(result.model_dump())  # copies skip validation, and no NaN may slip through
    return checked.model_copy(update={"digest": digest_of(checked.model_dump(mode="json"))})
