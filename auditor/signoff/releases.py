"""What a rerun cannot hold a report to. A release that redefines a figure adds a row to `UNLIKE`.

A path is a pattern for `Difference.path`.
"""

from collections.abc import Callable
from typing import NamedTuple

from auditor.results.codes import codes_after
from auditor.signoff.provenance import is_one_release
from auditor.signoff.run_pair import RunPair


class Unlike(NamedTuple):
    up_to_format: int | None  # the last format version whose reports it concerns; None for any report
    when: Callable[[RunPair], object]
    paths: list[str]
    reason: str


def _paths(text: str) -> list[str]:
    return text.split()


def _of_groups(figures: str) -> list[str]:
    return [f"fairness.groups.*.{figure}*" for figure in figures.split()]


def _may_take_a_short_cut(pair: RunPair) -> bool:
    """That of models/forest.py."""
    validation = pair.again.validation
    return bool(validation and validation.learner == "forest" and "max_depth" in validation.learner_settings)


# What the decisions at one threshold come to.
COUNTS = [
    *(f"{place}.{count}" for place in ("operating_point", "fairness.groups.named") for count in ("t[pn]", "f[pn]")),
    *(f"operating_point.{name}" for name in ("cost", "recall", "specificity", "fpr", "precision", "f1", "accuracy")),
    *(f"{place}.{rate}.value" for place in ("*.intervals", "*.named") for rate in ("recall", "fpr", "precision")),
    "fairness.groups.named.cost_per_row",
]
_WORDING = _paths(
    "*.title *.message *.action *.reason *.causes *.obstacle data.reading costs.first_move checklist.name "
    "checklist.figure checklist.sentence frameworks*"
)
_GAPS = _paths("fairness.gaps* fairness.*_difference fairness.what_ifs* findings.groups.* *.recall_gap")
_SAVINGS = _paths("economics.expected_cost* economics.saving* findings.cost.*")
_OTHER_THRESHOLDS = _paths("explorer* economics.curve_* economics.top* ranking.curve_*")
_DECISIONS = [
    *_paths("operating_point.* explorer* economics.cheapest_saving* fairness.four_fifths.decisions*"),
    *_paths("findings.ranking.min-* findings.ranking.no-skill* ranking.skill ranking.unskilled"),
    *_of_groups("tp fp fn tn cost_per_row recall precision selection"),
    *_GAPS,
    *_SAVINGS,
]
_SCORES = [
    *_paths("operating_point.auc_pr* ranking.calibration* ranking.plain_at_half* economics.alternatives*"),
    *_paths("economics.sensitivity* economics.cheapest_saving* fairness.what_ifs* findings.ranking.*"),
    *_of_groups("mean_score expected_rate roc_auc"),
    *_OTHER_THRESHOLDS,
]
_MODEL = _DECISIONS + _SCORES + _paths("ranking.r* strategies* recommendation* findings.strategies.*")
_COLUMNS = _paths(
    "data.features data.left_out* findings.data.* fairness.proxies* fairness.groups.*.missing_share "
    "validation.id_column"
)
_SAMPLE = [*_COLUMNS, "data.sample_rows", "data.columns*"]
_SAMPLED_MODEL = _MODEL + _paths("validation.* costs.* ranking.* economics.* fairness.*")
_MENDED_CHECKS = _paths(
    "hidden-missing outcome-ruled-out category-spellings duplicate-rows conflicting-labels repeated-subjects "
    "model-output target-leak outcome-drift feature-drift missing-labels missed-aim too-good"
)
_ACCEPTANCES = _paths("findings.*.accepted* findings.*.default_status findings.groups.*.status")
_ERROR_BARS = _paths(
    "*.low *.high fairness.gaps* fairness.what_ifs* findings.groups.* findings.cost.* "
    "findings.ranking.* ranking.skill ranking.unskilled recommendation.cheaper_beyond_noise "
    "recommendation.smaller_gap findings.data.outcome-* findings.data.missing-by-* findings.data.feature-drift*"
)
_SELECTION = _OTHER_THRESHOLDS + _paths(
    "*.selection *.selection.* fairness.demographic_parity_difference fairness.four_fifths.decisions* "
    "fairness.gaps.selection* findings.groups.selection-gap* findings.groups.four-fifths* findings.cost.missed-aim*"
)

# A difference is put down to the first row that covers it.
UNLIKE = [
    Unlike(1, lambda p: p.has_other_rows, ["*"], "other rows now count as missing, as headers or as totals"),
    Unlike(1, lambda p: p.has_other_text, ["*"], "the target's or a group's values are now read otherwise"),
    Unlike(1, lambda p: p.has_large_furniture, _paths("data.rows data.rows_left_out* findings.data.*"),
           "repeated headers and totals in a large table are now counted apart"),
    Unlike(1, lambda p: p.is_large, _SAMPLE, "a large table is now sampled differently"),
    Unlike(1, lambda p: p.is_large and p.is_trained, _SAMPLED_MODEL, "the reference model has another sample"),
    Unlike(None, lambda p: p.other_sampler, _SAMPLE, "another version of the engine draws another sample"),
    Unlike(None, lambda p: p.other_sampler and p.is_trained, _SAMPLED_MODEL, "the reference model has another sample"),
    Unlike(1, lambda p: p.blanked_columns, [*_COLUMNS, "data.columns*"], "numbers in --missing now match by value"),
    Unlike(1, lambda p: p.has_other_features, [*_COLUMNS, "data.columns*"],
           "a column now has another role or type"),
    Unlike(1, lambda p: p.is_trained and (p.has_other_features or p.blanked_columns or p.has_other_copies),
           _MODEL, "the reference model is trained on other features or folds"),
    Unlike(None, lambda p: p.other_learner and not is_one_release(p.stated, p.again), _MODEL,
           "other versions of the learner's libraries train another reference model"),
    Unlike(1, _may_take_a_short_cut, _MODEL, "a shallow forest is now grown otherwise"),
    Unlike(1, lambda p: p.is_early_build, _paths("strategies.*smote* strategies.adasyn* fairness.what_ifs*"),
           "builds before 0.1.0 had other what-ifs and synthetic rows"),
    Unlike(1, lambda p: p.has_other_threshold, _DECISIONS,
           "the threshold is now chosen over all rows with a score, or over other bins"),
    Unlike(1, lambda p: p.selects_among_more, _SELECTION,
           "rows with a decision but no outcome are now in selection rates"),
    Unlike(1, lambda p: p.is_large and p.option("score"), _SCORES, "a large table's scores are now binned differently"),
    Unlike(None, lambda p: p.other_sampler and p.option("score"), _SCORES, "the scores' bins come from another sample"),
    Unlike(1, lambda p: p.is_large and p.option("score") and p.has_like_roc_auc, ["ranking.roc_auc*"],
           "a large table's scores are now binned differently"),
    Unlike(1, lambda p: p.is_large and p.option("time"), _paths("validation.scheme validation.time_column"),
           "a large table's scores are now judged by period"),
    Unlike(1, lambda p: p.has_other_folds, _paths("validation.folds economics.cheapest_saving* fairness.what_ifs* "
           "findings.ranking.skill-decay*"), "your own scores now go into other folds or periods"),
    Unlike(1, lambda p: p.has_other_folds and p.tunes_on_folds, _SAVINGS,
           "your own scores now go into other folds or periods"),
    Unlike(1, lambda p: isinstance(p.option("cost_fn"), str), ["economics.sensitivity*"],
           "thresholds for other cost ratios now allow for a cost column's whole spread"),
    Unlike(1, lambda p: p.has_other_groups, _GAPS + _paths("fairness.groups.named fairness.groups.pool* "
           "fairness fairness.four_fifths* fairness.proxies* findings.data.*"),
           "groups are now pooled by people, or banded over other rows"),
    Unlike(1, lambda p: p.has_regrouped_rows, ["fairness.groups.*"], "a few rows now count in another group"),
    Unlike(1, lambda p: p.has_unknown_group, _paths("fairness.four_fifths* findings.groups.four-fifths* "
           "findings.data.outcome-rates-differ*"), "an unknown group is no longer the four-fifths reference"),
    Unlike(1, lambda p: p.has_small_lowest_group, _paths("fairness.four_fifths*.lowest_* findings.groups.four-fifths*"),
           "a small group that is far below the others now has the lowest ratio"),
    Unlike(1, lambda p: True, _paths("findings.groups.four-fifths* findings.data.outcome-rates-differ*"),
           "a ratio under four-fifths is now tested exactly, and calls for review on the favourable side"),
    Unlike(1, lambda p: p.again.selective_labels, _GAPS + _paths("findings.ranking.* findings.cost.*"),
           "error rates are no longer judged where having an outcome depends on the decision"),
    Unlike(1, lambda p: p.has_clusters or p.has_other_copies, [*_ERROR_BARS, "validation.id_column"],
           "intervals now allow differently for rows that repeat"),
    Unlike(1, lambda p: p.has_clusters, ["ranking.calibration.bin_*"],
           "the calibration bins now hold 11 people, not 11 rows"),
    Unlike(1, lambda p: True, ["explorer.*"], "the explorer now stops at other thresholds and cost ratios"),
    Unlike(1, lambda p: True, _paths("fairness.gaps* fairness.what_ifs* findings.groups.*-gap*"),
           "gaps now have a tolerance that follows the rate, and share one chance of a false alarm with other checks"),
    Unlike(1, lambda p: True, _of_groups("expected_rate"), "the bands of scores now follow the rarer class"),
    Unlike(1, lambda p: True, _paths("findings.ranking.no-skill.status findings.ranking.min-*.status "
           "findings.cost.no-benefit.status findings.data.few-positives.status findings.data.no-features.status "
           "findings.data.small-groups.status"),
           "too little data is now inconclusive"),
    Unlike(1, lambda p: p.option("prediction"), _paths("ranking.skill ranking.unskilled"),
           "precise decisions now have skill"),
    Unlike(1, lambda p: p.accepts_findings,
           _ACCEPTANCES, "an acceptance now has a size"),
    Unlike(1, lambda p: p.has_cost_column, _paths("economics.*.low economics.*.high strategies.*.expected_cost.high "
           "recommendation.cheaper_beyond_noise"), "intervals now allow for skewed costs"),
    Unlike(1, lambda p: not p.again.data.features, ["findings.data.*"], "a check with nothing to check is now skipped"),
    Unlike(1, lambda p: True, [f"findings.*.{code}*" for code in _MENDED_CHECKS], "these checks were mended"),
    Unlike(1, lambda p: p.has_clusters or p.has_other_copies or p.is_large,
           _paths("*.calibration.assessment findings.*.miscalibration*"),
           "the calibration slope has another standard error"),
    Unlike(None, lambda p: p.has_other_findings and (p.other_sampler or not is_one_release(p.stated, p.again)),
           _paths("verdict checklist.status looser_policy findings.order"), "the verdict follows findings that differ"),
    Unlike(None, lambda p: p.other_software or not is_one_release(p.stated, p.again), _WORDING,
           "other software has other wording"),
]  # fmt: skip

# What a report of each format version does not hold.
ADDED_AFTER = {
    1: [
        *_paths("selection data.weighting validation.weight_judged findings.*.sampled fairness.screened"),
        *_paths("fairness.groups.*.decided fairness.groups.*.flagged fairness.four_fifths.*.unknown"),
        *_paths("data.exclusions data.flow data.expectations data.characteristics fairness.joined"),
        *_paths("data.columns.quartiles data.columns.histogram data.columns.commonest"),
        *_paths("subgroups fairness.unasked fairness.protected fairness.unskilled fairness.miscalibrated"),
        *_paths("fairness.repeats fairness.groups.*.calibration_ratio fairness.groups.*.roc_auc *.slope_error"),
        *_paths("fairness.four_fifths.*.impacts fairness.four_fifths.*.term fairness.four_fifths.above_median"),
        *_paths("fairness.skill_in_doubt posting public data.enough_rows"),
        *_paths("findings.*.id findings.*.size findings.*.attribute findings.*.metric"),
        *_paths("validation.unit validation.roc_auc_of_rows versus periods timeline training_data alternatives"),
        *_paths("ranking.ks ranking.decision_curve ranking.performance"),
        *_paths("explorer.stops.fprs explorer.stops.precisions explorer.stops.selections"),
        "explorer.approximate_intervals",
        *(f"findings.*.{code}" for code in codes_after(1)),
    ]
}


def unlike_in(pair: RunPair) -> list[Unlike]:
    written_as = pair.stated.written_as
    return [row for row in UNLIKE if written_as <= (row.up_to_format or written_as) and row.when(pair)]
