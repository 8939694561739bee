"""The sentences of a public result. They are made from its own figures, and never from the full report's text."""

from auditor import words
from auditor.report import phrases
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Finding
from auditor.results.codes import GAP_CODES

# What each code stands for, as a clause that can follow "whether". {} is its columns.
CLAUSES = {
    "selective-labels": "having an outcome depends on the decision, so error rates cannot be judged",
    "train-overlap": "some of the audited rows or people were also used for training",
    "no-skill": "the model fails to beat chance",
    "no-benefit": "the model costs no less than using no model",
    "too-good": "the model scores so well that it may have seen the outcomes",
    "skill-decay": "the model ranks worse in the latest period",
    "score-drift": "the model's scores or decisions have shifted",
    "training-drop": "the model ranks worse than on its training rows",
    "calibration-drift": "the same score has come to mean another risk",
    "beaten": "another model does better",
    "four-fifths": "an impact ratio by {} is under the limit",
    "unnamed-group": "there is a gap by {}, which the audit was not asked to compare",
    "group-no-skill": "the scores fail to rank within a group of {}",
    "group-calibration": "the same score means another risk for a group of {}",
    "withheld-gap": "there is a gap between combinations of {}",
    "segment-no-skill": "the scores fail to rank within a segment",
    "gap-within": "there is a gap between groups within segments",
    "weak-subgroup": "the model does worse for a subgroup",
    "missed-aim": "the threshold misses the capacity or the recall that it was set for",
    "no-features": "no column is left to train a model on",
    "miscalibration": "the scores are off as probabilities",
    "assumed-costs": "the threshold rests on assumed costs, as none were given",
    "learner-warning": "the learner gave a warning",
    **{code: f"the {METRIC_NAMES[metric]} differs by {{}}" for metric, code in GAP_CODES.items()},
    "min-recall": "recall is under the policy's minimum",
    "min-precision": "precision is under the policy's minimum",
    "min-auc-pr": "AUC-PR is under the policy's minimum",
    "target-leak": "the outcome seems to leak through {}",
    "unused-weights": "weights or counts in {} seem to have gone unused",
    "broken-expectation": "some rows break a rule that was set for {}",
    "near-perfect-predictor": "the outcome follows almost perfectly from {}",
    "model-output": "another model's output seems to be among the features",
    "missing-labels": "some rows have no outcome",
    "mixed-negatives": "several different outcomes count as negative",
    "rows-left-out": "some rows could not be audited",
    "duplicate-rows": "some rows are copies of others",
    "conflicting-labels": "identical rows have different outcomes",
    "few-positives": "the rarer outcome has too few rows",
    "outcome-drift": "the outcome rate changes over time",
    "feature-drift": "the values of some columns have shifted",
    "repeated-subjects": "some people or machines have several rows",
    "outcome-ruled-out": "a value of {} rules out the rarer outcome",
    "missing-by-class": "missing values fall unevenly by outcome",
    "missing-by-group": "missing values fall unevenly by group",
    "hidden-missing": "some values of {} seem to stand for missing ones",
    "missing-values": "some values are missing",
    "stray-text": "there is text among the numbers or dates of {}",
    "category-spellings": "a category of {} is spelled in several ways",
    "infinite-values": "some values of {} are infinite",
    "extreme-values": "some values of {} are extreme",
    "outcome-rates-differ": "the outcome rate differs by {}",
    "group-proxy": "a feature gives away a person's group",
    "small-groups": "some groups are too small to judge",
    "banded-groups": "the numbers in {} were put into bands",
    "identifier-column": "identifiers were found in {}",
    "free-text": "free text was found in {}",
    "constant-column": "there is no variation in {}",
    "near-copy-columns": "some columns are nearly copies of each other",
    "sorted-by-target": "the rows are sorted by the outcome",
}
_WANTS_OF_DATA = ("few-positives", "small-groups", "no-features")  # certain, though they leave the verdict open
_WITHHELD = [
    "Every count from 1 to 10, and every rate or interval that rests on one.",
    "Further counts and rates, where a small count would follow from them by subtraction.",
    "Tables that cross two columns, or are by segment, period or subgroup, or by a column that was not named.",
    "Which rows were left out, and how many were counted with another group.",
    "Curves, costs, other thresholds, other models, the checklist and the summaries of columns.",
    "The evidence for each finding, the notes, the checks that passed, the options and the sign-off.",
]
_NO_RATES = "The rates behind this are withheld."
_LOOSER = "This audit asks less than the default policy does. The full report says where."


def word_public(draft: Result, is_looser: bool) -> Result:
    assert draft.public
    return draft.model_copy(
        update={
            "findings": [_worded(finding, draft) for finding in draft.findings],
            "looser_policy": [_LOOSER] * is_looser,
            "public": draft.public.model_copy(update={"withheld": _WITHHELD}),
        }
    )


def _worded(finding: Finding, draft: Result) -> Finding:
    code, status = finding.code, finding.default_status or finding.status
    columns = words.quoted(finding.attribute) if finding.attribute else words.names(finding.columns, 12)
    clause = CLAUSES[code].format(columns or "a column")
    if code in GAP_CODES.values() and status != "review":
        clause += " beyond the tolerance"
    if (finding.unsettled or status == "inconclusive") and code not in _WANTS_OF_DATA:
        clause = f"the data does not settle whether {clause}"
        evidence = ""
    else:
        evidence = _gap(finding, draft) if code in GAP_CODES.values() else _low_ratios(finding, draft)
    if columns and "{}" not in CLAUSES[code]:
        evidence = f"This concerns {columns}."
    title = f"{clause[0].upper()}{clause[1:]}."
    return finding.model_copy(update={"title": title, "message": f"{title} {evidence}".strip()})


def _gap(finding: Finding, draft: Result) -> str:
    column = next((each for each in draft.fairness if each.attribute == finding.attribute), None)
    if not (column and finding.metric and (gap := column.gap(finding.metric))):
        return _NO_RATES
    rates = {group.name: rate.value for group in column.groups if (rate := group.rate(gap.metric))}
    if len(rates) < 2 or not (gap.lower_group or len(set(map(phrases.percent, rates.values()))) > 1):
        return _NO_RATES
    pair = (gap.higher_group or max(rates, key=rates.__getitem__), gap.lower_group or min(rates, key=rates.__getitem__))
    higher, lower = (f"{phrases.percent(rates[name])} for {words.quoted(name)}" for name in pair)
    if gap.lower_group:
        return f"It is {higher} and {lower}."
    return f"A group behind this is withheld. Among the others it runs from {lower} to {higher}."


def _low_ratios(finding: Finding, draft: Result) -> str:
    if finding.code != "four-fifths":
        return ""
    tables = [table for each in draft.fairness if each.attribute == finding.attribute for table in each.allocations]
    if not (table := next((table for table in tables if table.below), None)):
        return _NO_RATES
    ratios = [
        f"{phrases.impact_ratio(table.ratios[each.group], table.least_ratio)} for {words.quoted(each.group)}"
        for each in table.below
    ]
    return f"Against {words.quoted(table.reference_group)}, it is {words.listing(ratios, 4)}."
