"""Findings about the model as a whole: its skill, its calibration and its training."""

from auditor.analyses.ranking.skill import latest_against_earlier
from auditor.metrics.thresholded import ThresholdedScores
from auditor.results.basics import Status
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import Decay, Skill
from auditor.results.model import Calibration, OperatingPoint, Ranking

NEAR_PERFECT = 0.998


def skill_finding(point: OperatingPoint, ranking: Ranking, selective_labels: bool) -> RawFinding:
    if selective_labels:
        return RawFinding("no-skill", "skipped", Skipped("fair_labels"))
    status: Status = "pass" if ranking.skill else "fail"
    if ranking.unskilled:
        backwards = point.intervals["recall"].high < point.intervals["fpr"].low
        status = "fail" if backwards else "review"
    return RawFinding("no-skill", status, Skill(point, ranking))


def calibration_finding(calibration: Calibration) -> RawFinding:
    return RawFinding("miscalibration", "pass" if calibration.assessment == "close" else "note", calibration)


def too_good_findings(ranking: Ranking, point: OperatingPoint) -> list[RawFinding]:
    if not ranking.skill or ranking.roc_auc.value < NEAR_PERFECT or (point.auc_pr and point.auc_pr.value < 0.98):
        return []
    return [RawFinding("too-good", "review", Skill(point, ranking))]


def decay_findings(by_period: ThresholdedScores) -> list[RawFinding]:
    fallen = latest_against_earlier(by_period)
    return [RawFinding("skill-decay", "review", Decay(*fallen))] if fallen else []
