"""Input that is seen to be wrong only once the rows are counted."""

from auditor.counting.counts import Counts
from auditor.errors import InputError
from auditor.metrics import estimates
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import LEAST_ROC_AUC


def refuse_backwards(trial: ThresholdedScores, column: str) -> None:
    roc_auc = estimates.roc_auc(trial.counts)
    if roc_auc.high < 1 - LEAST_ROC_AUC:
        fix = (
            "Drop --lower-is-positive"
            if trial.sign < 0
            else "If a low score means the outcome is likely, add --lower-is-positive"
        )
        raise InputError(
            f"The score “{column}” ranks backwards (ROC AUC {roc_auc.value:.2f}). {fix}; or check --positive."
        )


def refuse_free_errors(counts: Counts) -> None:
    if not (counts.cost[counts.positive].any() and counts.cost[~counts.positive].any()):
        raise InputError(
            "Among the rows that are judged, one kind of error always costs nothing. Check the cost columns."
        )
