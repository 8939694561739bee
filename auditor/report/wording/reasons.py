"""The names and reasons inside sections: one function for each kind of `Unworded`."""

from functools import singledispatch
from typing import Any, TypeVar

from auditor import words
from auditor.report import phrases
from auditor.results.basics import METRIC_NAMES, Record, Unworded
from auditor.results.facts import reasons
from auditor.results.facts.reasons import FirstMove, Obstacle, Refusal

Section = TypeVar("Section", bound=Record)


def spelled(section: Section) -> Section:
    """A copy in which every `Unworded`, at any depth, has become text."""
    return section.model_copy(update={name: _spelled(value) for name, value in section})


def _spelled(value: Any) -> Any:
    if isinstance(value, Unworded):
        return spell(value)
    if isinstance(value, Record):
        return spelled(value)
    if isinstance(value, list):
        return [_spelled(item) for item in value]
    if isinstance(value, dict):
        return {key: _spelled(item) for key, item in value.items()}
    return value


@singledispatch
def spell(reason: object) -> str:
    raise TypeError(f"{reason!r} has no wording")


@spell.register
def _point_name(name: reasons.PointName) -> str:
    return {
        "audited": "As audited",
        "dummy": "Always the commoner class",
        "threshold": "Threshold {}",
        "tuned": "Tuned",
        "lowest_cost": "Lowest cost",
        "best_f1": "Best F1",
        "recall": "Recall {:.0%}",
        "default": "Default of {}",
        "top": "Top {:.0%}",
        "miss_cost": "Misses × {}",
    }[name.kind].format(name.value)


@spell.register
def _what_if_name(name: reasons.WhatIfName) -> str:
    if name.recall is not None:
        return f"One threshold, for {name.recall:.0%} recall"
    if name.strategy:
        return f"Strategy {name.strategy}"
    if name.equalised:
        rates = words.listing("false alarms" if metric == "fpr" else metric for metric in name.equalised)
        return f"Thresholds by group, for equal {rates}"
    return "The audited rule"


@spell.register
def _candidate_name(name: reasons.CandidateName) -> str:
    """Completes "The model"."""
    return {
        "retrained": "from {0}, on all features",
        "without": "without {names}",
        "weights": "with group weights of {times:.2g}:1",
        "learner": "from the learner {0}",
        "strategy": "with the strategy {0}",
    }[name.kind].format(*name.details, "", names=words.names(name.details), times=name.strength)


@spell.register
def _first_move(move: FirstMove) -> str:
    return {
        FirstMove.PLAIN: "the plain model, perhaps with class weights",
        FirstMove.CLASS_WEIGHTS: "a tuned threshold and class weights",
        FirstMove.COST_WEIGHTS: "a tuned threshold and cost weights",
        FirstMove.LOW_THRESHOLD: "a very low threshold; resampling adds little",
        FirstMove.HIGH_THRESHOLD: "a very high threshold; resampling adds little",
    }[move]


_MOVE_THE_POINT = "Choose an operating point that flags some rows and not others, or check the costs."
# Each with what to do about it, which the gap's finding says.
OBSTACLES: dict[Obstacle, tuple[str, str]] = {
    Obstacle.ONE_GROUP: (
        "Fewer than two groups have this rate, so there is nothing to compare.",
        "Name a column with two or more groups of some size.",
    ),
    Obstacle.SELECTIVE_LABELS: (
        "Whether a row has an outcome depends on the decision, so equal error rates would prove nothing.",
        "Get outcomes for a random sample of flagged rows and of the others.",
    ),
    Obstacle.FLAGS_NOBODY: (
        "The model flags almost nobody, so equal rates between groups mean nothing.",
        _MOVE_THE_POINT,
    ),
    Obstacle.FLAGS_EVERYBODY: (
        "The model flags almost everybody, so equal rates between groups mean nothing.",
        _MOVE_THE_POINT,
    ),
}


@spell.register
def _obstacle(obstacle: Obstacle) -> str:
    return OBSTACLES[obstacle][0]


@spell.register
def _cause(cause: reasons.Cause) -> str:
    group, other = cause.group, cause.other
    name, other_name = words.quoted(group.name), words.quoted(other.name)
    match cause.kind:
        case "outcome_rates":
            assert group.outcome_rate and other.outcome_rate
            return (
                f"Outcome rates differ: {phrases.percent(group.outcome_rate.value)} for {name} and "
                f"{phrases.percent(other.outcome_rate.value)} for {other_name}. Where they do, even true "
                "probabilities give unequal error rates at one threshold."
            )
        case "ranking":
            assert group.roc_auc and other.roc_auc
            return (
                f"The scores rank less well within {name} (ROC AUC {group.roc_auc.value:.2f}, against "
                f"{other.roc_auc.value:.2f} for {other_name}), so something that drives its outcomes may be "
                "missing from the features."
            )
        case "calibration":
            found = "; ".join(
                f"{words.quoted(g.name)} would have an outcome rate of {phrases.percent(g.expected_rate)} and has "
                f"{phrases.percent(g.outcome_rate.value)}"
                for g in (group, other)
                if g.outcome_rate
            )
            return f"The scores mean different things in the two groups (calibration). Going by its scores, {found}."
        case "missing":
            return (
                f"More feature values are missing for {name}: {phrases.percent(group.missing_share)}, "
                f"against {phrases.percent(other.missing_share)} for {other_name}."
            )


@spell.register
def _refusal(refusal: Refusal) -> str:
    return {
        Refusal.FREE_ERRORS: "In one training fold, the errors of one class all cost nothing.",
        Refusal.CLASSES_APART: "It adds rows where the classes mix, and here they do not mix.",
        Refusal.CLASSES_EVEN: "The classes are so nearly even that it has no rows to add.",
        Refusal.ONE_CLASS_LEFT: "It left only one class to learn from.",
    }[refusal]


@spell.register
def _too_few_rare_rows(rows: reasons.TooFewRareRows) -> str:
    return f"It needs {rows.needed} rows of the rarer class in each training fold, and one has {rows.found}."


@spell.register
def _takes_no_weights(refusal: reasons.TakesNoWeights) -> str:
    return f"{refusal.learner} takes no weights."


@spell.register
def _choice(choice: reasons.Choice) -> str:
    rivals, saving = words.listing(choice.rivals), phrases.percent(choice.saving)
    reason = {
        "no_skill": (
            "The model shows no skill, so no strategy is worth using. Weights and resampling only move recall from "
            "one class to the other."
        ),
        "only_one": "It is the only strategy that was run.",
        "cheaper": (
            f"It costs {saving} less than {choice.simplest} with a tuned threshold, which is beyond noise, and it "
            "is the simplest strategy that does as well."
        ),
        "fixed_threshold": (
            f"The threshold that you set applies to it. At their own tuned thresholds, {rivals} would cost less, "
            "beyond noise."
        ),
        "sample_only": f"On the sample, {rivals} cost less, but that did not hold when trained on all rows.",
        "none_cheaper": "With every strategy at its own tuned threshold, none is cheaper.",
        "within_noise": (
            f"With every strategy at its own tuned threshold, none is cheaper beyond noise. The lowest, {rivals}, "
            f"costs {saving} less, which chance can explain."
        ),
    }[choice.kind]
    if choice.on_earlier_rows:
        return f"{reason} That was judged on the earlier rows; the later ones, in the table, choose nothing."
    return reason


@spell.register
def _notation(notation: reasons.Notation) -> str:
    columns = words.names(notation.columns, 3)
    if notation.kind == "percent":
        return f"Percentages in {columns} were read as fractions: 20% is 0.2."
    how = {
        "decimal_point": "a decimal point",
        "decimal_comma": "a decimal comma",
        "day_first": "day-first dates",
        "month_first": "month-first dates",
    }[notation.kind]
    return f"Values in {columns} were read with {how}."


@spell.register
def _skipped_empty(empty: reasons.SkippedEmpty) -> str:
    skipped = (words.counted(n, f"empty {what}") for n, what in ((empty.rows, "row"), (empty.columns, "column")) if n)
    return f"Skipped {words.listing(skipped)}."


@spell.register
def _read_as_missing(missing: reasons.ReadAsMissing) -> str:
    return f"Read as missing on request: {words.names(missing.tokens)}."


@spell.register
def _reading_note(note: reasons.ReadingNote) -> str:
    return {reasons.ReadingNote.COARSE_BINS: "Some score bins are coarse, so AUC-PR may be off by more than 0.001."}[
        note
    ]


@spell.register
def _wider_tolerance(way: reasons.WiderTolerance) -> str:
    wider, default = phrases.points(way.tolerance), phrases.in_points(way.default)
    return f"the tolerance for {METRIC_NAMES[way.metric]} is {wider}, not {default}"


@spell.register
def _unjudged_metric(way: reasons.UnjudgedMetric) -> str:
    return f"gaps in {METRIC_NAMES[way.metric]} get no verdict"


@spell.register
def _lowered_status(way: reasons.LoweredStatus) -> str:
    return f"{way.code} counts as {way.status}, not {way.default}"


@spell.register
def _accepted_findings(way: reasons.AcceptedFindings) -> str:
    return f"{words.counted(way.number, 'finding')} {words.agree(way.number, 'was', 'were')} accepted"


@spell.register
def _not_screened(_: reasons.NotScreened) -> str:
    return "protected columns that were not named are not screened"


@spell.register
def _lower_ratio(way: reasons.LowerRatio) -> str:
    return f"the limit for ratios is {way.limit:g}, not 0.8"


@spell.register
def _worse_off_reference(way: reasons.WorseOffReference) -> str:
    return f"ratios by {words.short(way.attribute)} are against {words.quoted(way.group)}, which is itself far behind"
