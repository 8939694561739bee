"""Options from a config file, flags or keyword arguments, merged and checked."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from auditor import words
from auditor.errors import InputError
from auditor.files import decode, read_file
from auditor.spec.expectations import Expectation
from auditor.spec.options import RULE_OPTIONS, Spec, flag_name
from auditor.spec.policy import Accepted, Policy

__all__ = ["Spec", "build_spec"]

# A repeatable option reads naturally in either number.
_OTHER_NUMBER = {
    "group": "groups",
    "strategies": "strategy",
    "metrics": "metric",
    "formats": "format",
    "frameworks": "framework",
}
_PATHS = ("out", "save_scores", "save_model", "save_alternative", "logo", "template", "model", "train")


def build_spec(options: Mapping[str, Any]) -> Spec:
    """Options win over the file that `config` names. None means "not given"."""
    given = _canonical({name: value for name, value in options.items() if value is not None})
    config = Path(given.pop("config")) if "config" in given else None
    stored = _read_config(config) if config else {}
    if any(rule in given for rule in (*RULE_OPTIONS, "prediction")):
        stored = {name: value for name, value in stored.items() if name not in RULE_OPTIONS}
    if any(rule in given for rule in RULE_OPTIONS) and {"score", "model"} & (stored | given).keys():
        stored.pop("prediction", None)
    for pair in (("weight", "count"), ("score", "model")):  # either takes the place of the other
        if given.keys() & pair:
            stored = {name: value for name, value in stored.items() if name not in pair}
    if "learner" in given and given["learner"] != stored.get("learner", "xgboost"):
        stored.pop("learner_settings", None)  # they were written for another learner
    if "tolerance" in given and isinstance(stored.get("policy"), dict):
        stored["policy"].pop("tolerance", None)
    if "save_alternative" in stored | given:
        given["alternatives"] = True
    try:
        return Spec.of(stored | given, config)
    except ValidationError as error:
        raise InputError("\n".join(dict.fromkeys(map(_explain, error.errors())))) from None


def _canonical(options: Mapping[str, Any]) -> dict[str, Any]:
    for name, other in _OTHER_NUMBER.items():
        if name in options and other in options:
            raise InputError(f"`{name}` and `{other}` are one option. Give it once, with a list for several values.")
    return {_OTHER_NUMBER.get(name, name): value for name, value in options.items()}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        stored = _canonical(tomllib.loads(decode(read_file(path))))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Text needs straight quotes around it.") from None
    if "trust_model" in stored:
        raise InputError(f"{path} cannot vouch for a model. Remove trust_model, and add --trust-model to the command.")
    if rivals := stored.get("versus"):
        beside = ((name, path.parent / str(name)) for name in (rivals if isinstance(rivals, list) else [rivals]))
        stored["versus"] = [file if file.suffix and file.is_file() else name for name, file in beside]
    return stored | {name: path.parent / stored[name] for name in _PATHS if isinstance(stored.get(name), str)}


def _explain(error: ErrorDetails) -> str:
    reason = error["msg"].removeprefix("Value error, ")
    if not error["loc"]:
        return reason
    field, *inner = map(str, error["loc"])
    keys = [key for at, key in enumerate(inner) if key.isidentifier() or (field, at) == ("expect", 0)]
    if error["type"] == "extra_forbidden":
        return _unknown([field, *keys])
    name = ".".join([flag_name(field), *keys])
    if error["type"] == "missing":
        return f"{name} is missing."
    return f"{name} cannot be {words.quoted(str(error['input']))}: {reason[0].lower()}{reason[1:]}."


def _unknown(path: list[str]) -> str:
    key, known = path[-1], (Spec, Policy, Accepted)[min(len(path), 3) - 1].model_fields
    known = Expectation.model_fields if path[0] == "expect" else known
    hint = words.nearest(key, known)
    if len(path) > 1 and key in Spec.model_fields:
        hint = f" Move it above the first [{path[0]}] table: in TOML, every later key belongs to that table."
    elif len(path) == 1 and key in Policy.model_fields:
        hint = " It belongs under [policy]."
    return f"Unknown option {words.quoted('.'.join(path))}.{hint}"
