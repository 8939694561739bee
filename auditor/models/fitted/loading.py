"""From a file or an object to a fitted model. No code in a file runs unless the user said that they trust it."""

import hashlib
import io
import pickle
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor import words
from auditor.errors import InputError
from auditor.files import read_file
from auditor.models.saved.format import is_saved_model
from auditor.models.saved.model import SavedModel
from auditor.reading.source import is_path

# What ordinary models hold beyond the types that skops trusts by itself. None of these calls code of the file's choice.
_PLAIN_TYPES = re.compile(
    r"collections\.(OrderedDict|defaultdict)|functools\.partial|numpy\.dtype"
    r"|scipy\.(interpolate\._bsplines\.BSpline|_lib\.array_api_compat\.numpy\._aliases\.asarray)"
    r"|(lightgbm|xgboost)\.(basic|core|sklearn)\.(Booster|LGBM\w+|XGB\w+)"
    r"|imblearn\.(pipeline|ensemble|combine|over_sampling|under_sampling)[\w.]*\.[A-Z]\w+"
    r"|sklearn\.(calibration|compose|ensemble|feature_selection|metrics|model_selection|neighbors|neural_network|tree"
    r"|_loss)[\w.]*\.(_?[A-Z]\w+|\w+_(score|loss|classif|selector)|chi2)"
    r"|sklearn\.utils\.(_bunch\.Bunch|validation\.check_array)"
)
_KINDS = "a file from --save-model, a skops file, an XGBoost JSON file or a joblib file"


@dataclass(frozen=True)
class FittedModel:
    name: str  # the file's, or else the object's class
    sha256: str | None  # of the file, or of the object's pickle if it has one
    is_file: bool
    estimator: Any


def open_model(given: Any, option: str, trusted: bool) -> FittedModel:
    if isinstance(given, SavedModel):
        return FittedModel("saved model", given.sha256, False, given)
    if not is_path(given):
        return FittedModel(type(_checked(given, option)).__name__, _pickle_hash(given), False, given)
    content, name = read_file(given), Path(given).name
    said = f"{option} {words.quoted(name)}"
    try:
        estimator = _load(content, name, said, trusted)
    except InputError:
        raise
    except ModuleNotFoundError as error:
        raise InputError(f"{said} needs the library {error.name}, which is not installed here. Install it.") from None
    except Exception as error:  # each library has errors of its own for a damaged file
        raise InputError(
            f"{said} cannot be loaded ({type(error).__name__}: {words.without_values(str(error))}). It must be "
            f"{_KINDS}, saved with these libraries' versions; any class or function of your own must be importable."
        ) from error
    return FittedModel(name, hashlib.sha256(content).hexdigest(), True, _checked(estimator, said))


def is_fitted(estimator: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return True


def _load(content: bytes, name: str, said: str, trusted: bool) -> Any:
    if is_saved_model(content):
        return SavedModel.of(content, name)
    if zipfile.is_zipfile(io.BytesIO(content)):
        import skops.io

        unknown = skops.io.get_untrusted_types(data=content)
        if not trusted and (doubtful := [each for each in unknown if not _PLAIN_TYPES.fullmatch(each)]):
            raise InputError(
                f"{said} calls {words.names(doubtful, 3)}, which could run any code. If you trust where the file came "
                "from, add --trust-model."
            )
        return skops.io.loads(content, trusted=unknown)
    if content.lstrip()[:1] == b"{":
        import xgboost

        return xgboost.Booster(model_file=bytearray(content))
    if content.startswith((b"tree\n", b"tree\r")):
        import lightgbm

        return lightgbm.Booster(model_str=content.decode())
    if not trusted:
        raise InputError(
            f"{said} is no skops or XGBoost JSON file. If it is a joblib or pickle file, loading it runs any code "
            "that it holds: add --trust-model only if you trust where it came from."
        )
    import joblib

    return joblib.load(io.BytesIO(content))


def _checked(estimator: Any, said: str) -> Any:
    if not any(hasattr(estimator, method) for method in ("predict_proba", "decision_function", "predict")):
        raise InputError(f"{said} is a {type(estimator).__name__}, and no model. Give a fitted estimator, or {_KINDS}.")
    if hasattr(estimator, "get_params") and not is_fitted(estimator):
        raise InputError(f"{said} is not fitted. Fit it first, or pass it as learner= for the audit to train.")
    return estimator


def _pickle_hash(estimator: Any) -> str | None:
    try:
        return hashlib.sha256(pickle.dumps(estimator)).hexdigest()
    except (pickle.PicklingError, AttributeError, TypeError):  # it holds a lambda, say. The report then has no hash
        return None
