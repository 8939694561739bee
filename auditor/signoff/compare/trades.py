"""Recall and false alarms that move the same way, as one is traded for the other."""

from typing import NamedTuple

from auditor.results import Result
from auditor.results.basics import Metric
from auditor.results.followups import Reading
from auditor.signoff.compare.shifts import LEVEL, Shift

FIGURE_LEVEL = LEVEL / 6


class Trade(NamedTuple):
    """Of all rows, or of one group."""

    recall: Shift
    fpr: Shift
    ranks_better: bool

    def weighed(self, metric: Metric, reading: Reading) -> Reading:
        """Where the scores rank better, a loss in one rate is none if the other gained more."""
        caught, alarms = (shift.new.value - shift.old.value for shift in (self.recall, self.fpr))
        is_repaid = self.ranks_better and metric in ("recall", "fpr") and caught * alarms > 0 and caught > alarms
        return "changed" if reading == "worse" and is_repaid else reading


def ranks_better(old: Result, new: Result) -> bool:
    points = old.operating_point, new.operating_point
    if not (old.ranking and new.ranking and all(point and point.auc_pr for point in points)):
        return False
    return Shift(old.ranking.roc_auc, new.ranking.roc_auc, False).direction(FIGURE_LEVEL) > 0
