"""The kinds of model that can serve as the reference, and the user's own estimator as one more."""

import importlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.models import forest
from auditor.models.encode import FeatureLayout
from auditor.models.fitted.loading import is_fitted
from auditor.models.strategies import TrainingSet
from auditor.models.trained import Trained
from auditor.spec import Spec

Fitter = Callable[[Any, Array, Array | None, int], Trained]  # inputs, labels, weights and threads
_ENCODERS = {"ColumnTransformer", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "TableVectorizer"}


@dataclass(frozen=True)
class Learner:
    name: str
    class_path: str
    settings: dict[str, Any] = field(default_factory=dict)
    own: Any = None  # the user's estimator, which is only ever cloned
    transform_output: str = "default"  # scikit-learn's setting, which a new thread does not inherit

    def build(self, seed: int) -> Any:
        module, _, name = self.class_path.rpartition(".")
        estimator = getattr(importlib.import_module(module), name)() if self.own is None else clone(self.own)
        unseeded = [
            key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None
        ]
        return estimator.set_params(**dict.fromkeys(unseeded, seed) | self.settings)

    @cached_property
    def weight_parameter(self) -> str | None:
        return _weight_parameter(self.build(0))

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.build(0), "predict_proba")

    @property
    def encodes_for_itself(self) -> bool:
        return self.own is not None and any(type(part).__name__ in _ENCODERS for part in self.own.get_params().values())

    @property
    def is_forest(self) -> bool:
        return self.name == "forest" and self.own is None

    @property
    def runs_on_xgboost(self) -> bool:
        return (self.name == "xgboost" and self.own is None) or (self.is_forest and forest.is_shallow(self.settings))

    def fitter(self, train: TrainingSet) -> Fitter:
        """What trains a model on any selection of these rows."""
        with self._refusing():
            fit = (
                self._booster(train) if self.runs_on_xgboost else partial(self._fit_estimator, train.layout, train.seed)
            )
        return self._refusing()(fit)

    def _booster(self, train: TrainingSet) -> Fitter:
        from auditor.models.boosted import Booster

        if self.is_forest:
            parameters, rounds = forest.as_one_round(self.settings, len(train.layout.slots)) | {"seed": train.seed}, 1
        else:
            estimator = self.build(train.seed)
            parameters = {key: value for key, value in estimator.get_xgb_params().items() if value is not None}
            rounds = estimator.get_num_boosting_rounds()
        return Booster.binned_on(parameters, rounds, train.matrix, train.labels, train.layout).fit

    def load(self) -> None:
        """Loads its libraries, as a limit on threads reaches only those that are loaded."""
        self.build(0)
        if self.runs_on_xgboost:
            importlib.import_module("xgboost")

    def _fit_estimator(
        self, layout: FeatureLayout, seed: int, inputs: Any, labels: Array, weights: Array | None, _: int
    ) -> Trained:
        model = self.build(seed)
        readable = (lambda given: given) if self.encodes_for_itself else layout.one_hot
        model.fit(readable(inputs), labels, **({} if weights is None else {str(self.weight_parameter): weights}))

        @self._refusing()
        def score(given: Any) -> Array:
            if hasattr(model, "predict_proba"):
                return np.asarray(model.predict_proba(readable(given))[:, 1], float)
            return np.asarray(expit(model.decision_function(readable(given))), float)

        return Trained(model, score)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """What the user set up wrongly is bad input. A built-in learner that fails by itself is our fault."""
        try:
            with config_context(transform_output=self.transform_output):
                yield
        except (ValueError, TypeError) as error:
            if self.own is None and self.settings == LEARNERS[self.name].settings:
                raise
            fix = (
                "Check [learner_settings]."
                if self.own is None
                else "Check its steps against the features; `keep=` puts a column back."
            )
            # The user's own steps may quote a row, and a setting cannot.
            cause = str(error).strip().splitlines()[0][:300] if self.own is None else words.without_values(str(error))
            raise InputError(f"The learner {self.name} failed on this data: {cause.rstrip('.')}. {fix}") from error


def _weight_parameter(estimator: Any) -> str | None:
    """What `fit` calls the weights, if it takes any."""
    if isinstance(estimator, Pipeline):
        if any(hasattr(step, "fit_resample") for _, step in estimator.steps):
            return None  # a sampler changes the rows under the weights
        name, last = estimator.steps[-1]
        return (inner := _weight_parameter(last)) and f"{name}__{inner}"
    if isinstance(members := getattr(estimator, "estimators", None), list):  # a vote or a stack
        takes = {_weight_parameter(member) for _, member in members if member != "drop"}
        return "sample_weight" if takes == {"sample_weight"} else None
    if has_fit_parameter(estimator, "sample_weight"):
        return "sample_weight"
    passes_on = any(p.kind == p.VAR_KEYWORD for p in inspect.signature(estimator.fit).parameters.values())
    return _weight_parameter(estimator.estimator) if passes_on and hasattr(estimator, "estimator") else None


LEARNERS = {
    learner.name: learner
    for learner in (
        Learner(
            "xgboost",
            "xgboost.XGBClassifier",
            {"n_estimators": 50, "max_depth": 5, "learning_rate": 0.2, "reg_lambda": 10, "gamma": 1},
        ),
        Learner("forest", "sklearn.ensemble.RandomForestClassifier", {"n_estimators": 100, "min_samples_leaf": 5}),
        Learner(
            "boosting",
            "sklearn.ensemble.HistGradientBoostingClassifier",
            {"max_iter": 60, "max_depth": 5, "learning_rate": 0.15, "l2_regularization": 10, "early_stopping": False},
        ),
        Learner("logistic", "sklearn.linear_model.LogisticRegression", {"max_iter": 1000}),
    )
}


def choose_learner(spec: Spec) -> Learner:
    if isinstance(spec.learner, str):
        name = spec.learner.strip().lower()
        if name not in LEARNERS:
            raise InputError(
                f"--learner {words.quoted(name)} is not known.{words.nearest(name, LEARNERS)} Choose from "
                f"{', '.join(LEARNERS)}."
            )
        learner = LEARNERS[name]
    elif isinstance(spec.learner, BaseEstimator) and is_classifier(spec.learner):
        learner = Learner(
            type(spec.learner).__name__, "", own=spec.learner, transform_output=get_config()["transform_output"]
        )
        if is_fitted(spec.learner):
            raise InputError(
                f"learner= trains a new model, and this {learner.name} is already fitted. To audit it as it is, pass "
                "it as model=. To train one like it, pass sklearn.base.clone of it."
            )
        if not learner.gives_probabilities and not hasattr(spec.learner, "decision_function"):
            raise InputError(f"{learner.name} gives no scores. The learner needs predict_proba or decision_function.")
    else:
        raise InputError(
            f"The learner must be one of {', '.join(LEARNERS)}, or an unfitted scikit-learn classifier or pipeline."
        )
    known = learner.build(0).get_params()
    for key in spec.learner_settings:
        if key not in known:
            hint = words.nearest(key, known) or f" It takes {', '.join(known)}."
            raise InputError(f"The learner {learner.name} has no setting {words.quoted(key)}.{hint}")
    return replace(learner, settings=learner.settings | spec.learner_settings)
