"""Data checks of the rows: those left out, those that repeat, and their order."""

from typing import cast

from auditor import words
from auditor.report import phrases
from auditor.report.wording.evidence import each
from auditor.report.wording.family import Family, Text, titled
from auditor.results.basics import METRIC_NAMES, Metric
from auditor.results.facts.data import (
    Conflicts,
    Copies,
    GroupLoss,
    LabelChanges,
    NearDuplicates,
    Subjects,
    Unaudited,
    Unlabelled,
    UnusedWeights,
)

FAMILY = Family()


@FAMILY.check("missing-labels", "missing labels", "Every row has a label.")
def missing_labels(facts: Unlabelled) -> Text:
    if facts.share == 1:
        return titled(
            "No row has an outcome.",
            "The target column is empty, so there are no error rates.",
            "Check that it is the right column. If the outcomes are not known yet, leave out --target.",
        )
    if facts.recent == facts.rows:
        return titled(
            f"The latest {words.counted(facts.rows, 'row')} ({phrases.percent(facts.share)}) have no outcome yet.",
            f"They count in drift{' and in selection rates' * facts.still_selected}, and not in error rates.",
            "Audit them again once their outcomes are known.",
        )
    fate = f"{words.agree(facts.rows, 'was', 'were')} left out" + " of the error rates" * facts.still_selected
    return titled(
        f"{words.counted(facts.rows, 'row')} ({phrases.percent(facts.share)}) had no label and {fate}.",
        " ".join(map(_loss, facts.losses)),
        "Find out why these outcomes are unknown. Unless it is by chance, every error rate here is skewed.",
    )


@FAMILY.check("rows-left-out", "rows left out", "No row was left out for want of a score, decision or time.")
def rows_left_out(facts: Unaudited) -> Text:
    rows = sum(facts.reasons.values())
    by_reason = "; ".join(f"{reason}, {count:,}" for reason, count in facts.reasons.items())
    return titled(
        f"{words.counted(rows, 'row')} could not be audited and {words.agree(rows, 'was', 'were')} left out.",
        " ".join([f"By reason: {by_reason}.", *map(_loss, facts.losses)]),
        "Confirm that these rows are meant to count for nothing."
        if set(facts.reasons) == {"zero weight"}
        else "Fill in what is missing, or confirm that these rows are like the rest.",
    )


def _loss(loss: GroupLoss) -> str:
    by_group = each(loss.lost, lambda counts: f"{counts[0]:,} of {counts[1]:,}")
    return f"By {words.short(loss.attribute)}{', unevenly beyond chance' if loss.uneven else ''}: {by_group}."


@FAMILY.check("unused-weights", "weights that were not named", "No unnamed weight or count was found.")
def unused_weights(facts: UnusedWeights) -> Text:
    column, shift = words.quoted(facts.column), facts.shift
    what = "a sampling weight" if facts.kind == "weight" else "a count of cases"
    effect = "Using it would move no rate by more than noise and 2 points."
    if shift:
        rate = "the outcome rate" if shift.rate == "outcome" else METRIC_NAMES[cast(Metric, shift.rate)]
        whose = f" for {words.quoted(shift.group)} ({words.short(shift.attribute)})" if shift.attribute else ""
        effect = (
            f"With it, {rate}{whose} would be {phrases.percent(shift.weighted)}, not {phrases.percent(shift.without)}."
        )
    return titled(
        f"{column} looks like {what}, but each row was counted once.",
        f"{effect} It is not taken for a feature.",
        f"If it is one, add --{facts.kind} {words.short(facts.column)}. If it is a feature, say so with --keep.",
    )


@FAMILY.check("duplicate-rows", "copied rows", "No row is a copy of another, beyond chance matches.")
def duplicate_rows(copies: Copies) -> Text:
    differences = f" but {words.names(copies.apart_from)}" if copies.apart_from else ""
    return titled(
        f"{words.counted(copies.rows, 'row')} {words.agree(copies.rows, 'is a copy', 'are copies')} of other rows.",
        f"That is {phrases.percent(copies.share)} of the table, alike in every column{differences}. Copies "
        "stay in the audit.",
        "If a join or an export made them, remove them: they count twice in every rate.",
    )


@FAMILY.check(
    "conflicting-labels", "conflicting labels", "No identical rows have different labels, beyond chance matches."
)
def conflicting_labels(facts: Conflicts) -> Text:
    return titled(
        f"{words.counted(facts.rows, 'row')} have identical features but different labels.",
        f"They form {words.counted(facts.sets, 'set')}, {phrases.percent(facts.share)} of the table. No model can "
        "get them all right.",
        "Check whether they are one case labelled twice, or cases that the features cannot tell apart.",
    )


@FAMILY.check("repeated-subjects", "repeated people", "No person or machine seems to have several rows.")
def repeated_subjects(facts: Subjects | NearDuplicates) -> Text:
    if isinstance(facts, NearDuplicates):
        return titled(
            "Most rows repeat others in all but their finest measurements.",
            "Each such set is taken to be one person or machine: the audit never parts it, and intervals count it as "
            "one unit.",
            "Add the column that marks a person, and name it with --id.",
        )
    folds = {
        "trained_forward": "Folds follow time, so a model may have seen the earlier rows of those it is judged on",
        "periods": "Rows that share it may fall in several periods",
        "by_subject": "The audit never parts rows that share it",
    }[facts.folds]
    return titled(
        f"{words.quoted(facts.column)} repeats: {facts.subjects:,} values account for {facts.rows:,} rows.",
        f"Each is taken to be one person or machine. {folds}, and intervals count them as one unit.",
        "Split by this column whenever you test a model on this data."
        + ("" if facts.declared else " If another column marks a person, name it with --id."),
    )


@FAMILY.check("sorted-by-target", "the order of rows", "The rows are not sorted by the target.")
def sorted_by_target(changes: LabelChanges) -> Text:
    return titled(
        "The rows are sorted by the target.",
        f"The label changes {words.counted(changes.seen, 'time')} down the file, where about {changes.expected:,.0f} "
        "changes are expected. The audit does not depend on the order.",
        "Shuffle before any split of your own, and check that the classes came from the same source.",
    )
