"""Findings about the model as a whole: its skill, its calibration and its training."""

from auditor.analyses.evidence import Evidence
from auditor.analyses.ranking.skill import Sign, is_shown, latest_against_earlier
from auditor.results.basics import Status
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import Decay, Skill, TooGood
from auditor.results.model import Calibration, OperatingPoint, Ranking
from auditor.stats.intervals import growth_to_settle, z_for

NEAR_PERFECT = 0.998
# On its own training rows, a model separates the classes far better than its scores claim.
_MEMORISED_ROC_AUC, _MEMORISED_SLOPE = 0.9, 2.0


def skill_finding(
    point: OperatingPoint, ranking: Ranking, signs: tuple[list[Sign], list[Sign]], selective_labels: bool
) -> RawFinding:
    if selective_labels:
        return RawFinding("no-skill", "skipped", Skipped("fair_labels"))
    lacking = [sign for of_one in signs if not is_shown(of_one) for sign in of_one]
    if not lacking:
        return RawFinding("no-skill", "pass", Skill(point, ranking))
    backwards = point.threshold is None and point.intervals["recall"].high < point.intervals["fpr"].low
    if backwards or all(sign.is_absent for sign in lacking):
        status: Status = "review" if ranking.unskilled and not backwards else "fail"
        return RawFinding("no-skill", status, Skill(point, ranking))
    hopeful = [growth_to_settle(s.figure.value, s.figure.low, s.least) for s in lacking if s.figure.value > s.least]
    growth = min(filter(None, hopeful), default=None)
    return RawFinding("no-skill", "inconclusive", Skill(point, ranking, is_open=True, growth=growth))


def calibration_finding(calibration: Calibration) -> RawFinding:
    return RawFinding("miscalibration", "pass" if calibration.assessment == "close" else "note", calibration)


def too_good_findings(ranking: Ranking, point: OperatingPoint, supplied: bool) -> list[RawFinding]:
    area, fit = ranking.roc_auc.value, ranking.calibration
    perfect = area >= NEAR_PERFECT and not (point.auc_pr and point.auc_pr.value < 0.98)
    least_slope = fit.slope - z_for(0.95) * fit.slope_error if fit and fit.slope and fit.slope_error else 0
    memorised = supplied and area > _MEMORISED_ROC_AUC and least_slope > _MEMORISED_SLOPE
    if not (ranking.skill and (perfect or memorised)):
        return []
    return [RawFinding("too-good", "review", TooGood(point, ranking, perfect), follows=("train-overlap",))]


def decay_findings(evidence: Evidence) -> list[RawFinding]:
    """In the calendar's latest period, or in the last fold, which has more rows where the periods are short."""
    model, falls = evidence.audited, []
    if evidence.by_period and (counts := evidence.by_period.where(~evidence.awaiting)).labelled.any():
        periods = counts.segments[0]
        if fallen := latest_against_earlier(counts, periods.codes):
            falls.append(Decay(*fallen, periods.names[periods.codes[counts.labelled].max()]))
    if model.by_period and not model.scored.holdout:
        fallen = latest_against_earlier(model.scored.judged, model.scored.judged.fold)
        falls += [Decay(*fallen)] if fallen else []
    return [RawFinding("skill-decay", "review", fall) for fall in falls[:1]]
