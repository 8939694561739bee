"""The caller's settings change no result, and the caller's estimators work as they do alone."""

import logging
import warnings

import pytest
import sklearn
from pypdf import PdfReader
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import auditor
from tests.tables import loans, quick, raised


@pytest.mark.parametrize("action", ["ignore", "error"])
def test_a_learners_warning_is_found_under_any_filter(action):
    with warnings.catch_warnings(action=action):
        assert raised(quick(loans(400), learner=LogisticRegression(max_iter=1)), "learner-warning")


def test_a_letter_that_no_font_has_is_spelled_out_without_logging():
    result = auditor.check(loans(100)[["kind"]].rename(columns={"kind": "a\U0010fffd"}))
    logging.disable()
    try:
        assert "[U+10FFFD]" in "".join(page.extract_text() for page in PdfReader(result.save("a.pdf")).pages)
    finally:
        logging.disable(logging.NOTSET)


def test_a_pipeline_that_needs_frames_between_its_steps():
    numbers = make_column_transformer(
        (SimpleImputer(), make_column_selector(dtype_include="number")), verbose_feature_names_out=False
    )
    learner = make_pipeline(numbers, make_column_transformer((StandardScaler(), ["income"])), LogisticRegression())
    with sklearn.config_context(transform_output="pandas"):
        assert quick(loans(400), learner=learner, strategy="plain,smote").ranking.skill


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda learner: VotingClassifier([("a", learner)], voting="soft"),
        lambda learner: GridSearchCV(make_pipeline("passthrough", learner), {"logisticregression__C": [1]}, cv=2),
    ],
)
def test_a_search_and_a_vote_pass_the_weights_on(wrapped):
    table = loans(400).assign(w=lambda t: 1 + 4 * t.y)
    alone, inside = (
        quick(table, weight="w", learner=each) for each in (LogisticRegression(), wrapped(LogisticRegression()))
    )
    assert inside.ranking.calibration == alone.ranking.calibration
    with pytest.raises(auditor.InputError, match="takes no sample weights"):
        quick(table, weight="w", learner=VotingClassifier([("a", KNeighborsClassifier())], voting="soft"))
