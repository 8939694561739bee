"""Data checks of the outcome: what gives it away, how it is labelled, and how it moves."""

import shlex

from auditor import words
from auditor.report import phrases
from auditor.report.wording.evidence import each, high_against_low
from auditor.report.wording.family import Family, Text, titled
from auditor.results.facts.data import Leak, Leaks, ModelOutput, Negatives, OutcomeDrift, RareClass, RuledOut, Spread

FAMILY = Family()


@FAMILY.check("target-leak", "columns that give the outcome away", "No column gives the outcome away.")
def target_leak(leaks: Leaks) -> Text:
    it, gives, was = ("it", "gives", "was") if len(leaks.columns) == 1 else ("they", "give", "were")
    ending, action = {
        "kept": (
            f", and {was} kept on request",
            "Confirm that each value is known before the decision. If not, the model's figures are too good.",
        ),
        "supplied_model": ("", "Confirm that your model did not use what is only known after the outcome."),
        "left_out": (
            f", so {it} {was} left out",
            "Find out when each value is recorded. If it is known before the decision, put it back with --keep.",
        ),
    }[leaks.handling]
    evidence = " ".join(_giveaway(name, leak) for name, leak in list(leaks.columns.items())[:8])
    return titled(f"{words.names(leaks.columns, 8)} {gives} the outcome away{ending}.", evidence, action)


def _giveaway(name: str, leak: Leak) -> str:
    column = words.quoted(name)
    if leak.kind == "copy":
        return f"{column} matches the target in {phrases.percent(leak.agreeing / leak.rows)} of rows."
    side = "positive" if leak.label else "negative"
    value = words.quoted(leak.value) if leak.value else "one value"
    states = {"value": value, "filled": "filled in", "empty": "empty", "unusual": f"anything but {value}"}
    return f"Where {column} is {states[leak.kind]}, {leak.agreeing:,} of {leak.rows:,} rows are {side}."


@FAMILY.check("near-perfect-predictor", "near-perfect predictors", "No feature separates the classes by itself.")
def near_perfect_predictor(areas: dict[str, float]) -> Text:
    return titled(
        f"{words.names(areas)} alone {words.agree(len(areas), 'separates', 'separate')} the classes almost perfectly.",
        f"ROC AUC without any model: {each(areas, lambda area: f'{area:.3f}')}.",
        "Confirm that the target was not derived from it. If it was, leave it out with --ignore.",
    )


@FAMILY.check("model-output", "columns that hold a model's output", "No feature looks like a model's output.")
def model_output(facts: ModelOutput) -> Text:
    option = f"{'--prediction' if facts.decides else '--score'} {words.short(facts.column)}"
    return titled(
        f"{words.quoted(facts.column)} looks like a model's output.",
        f"It was treated as an ordinary column, so that model was not audited; {option} would audit it.",
        f"To audit that model, add {option}. If it is an input, say so with --keep.",
    )


@FAMILY.check("mixed-negatives", "what counts as negative", "The negative class is a single value.")
def mixed_negatives(facts: Negatives) -> Text:
    parts = [each(facts.shown, lambda rows: words.counted(rows, "row"))] * bool(facts.shown)
    parts += [f"rare values ({words.counted(facts.rare_rows, 'row')})"] * bool(facts.rare_rows)
    return titled(
        f"{facts.values:,} different values of the target count as negative.",
        f"They are {', and '.join(parts)}.",
        "Confirm that each means that the outcome did not happen. Leave out one that is not yet known with --missing.",
    )


@FAMILY.check(
    "few-positives", "the size of the rarer class", "The rarer class has enough rows for the number of features."
)
def few_positives(rare: RareClass) -> Text:
    among = f" for {words.counted(rare.features, 'feature')}" if rare.features else ""
    return titled(
        f"There {words.agree(rare.rows, 'is', 'are')} only {words.counted(rare.rows, rare.side + ' row')}{among}.",
        f"Figures are unsteady with fewer than {rare.fewest} in all, or {rare.per_feature} for each feature."
        + f" A verdict needs {rare.lacking:,} more." * bool(rare.lacking),
        "Read the intervals, not the point figures, and collect more rows if you can.",
    )


@FAMILY.check("outcome-drift", "drift in the outcome rate", "No timeline shows a drifting outcome rate.")
def outcome_drift(drift: OutcomeDrift) -> Text:
    evidence = f"Positive: {high_against_low(drift.spread)}."
    if drift.others:
        evidence += f" It also drifts over {words.names(drift.others, 4)}."
    action = "Expect the threshold to go stale: choose it on recent rows, and review it on a schedule."
    if not drift.declared:
        evidence += " Figures that mix past and future are likely better than the future will be."
        action = f"If this column is when each case arose, run again with --time {words.short(drift.time)}."
    return titled(f"The outcome rate drifts over {words.quoted(drift.time)}.", evidence, action)


@FAMILY.check("outcome-ruled-out", "values that rule the outcome out", "No common value rules the outcome out.")
def outcome_ruled_out(facts: RuledOut) -> Text:
    values = words.listing(
        (
            f"the {sum(rows.values()):,} rows where {words.quoted(column)} is "
            f"{words.listing(map(words.quoted, rows), 4, 'or')}"
            for column, rows in facts.values.items()
        ),
        3,
        "or",
    )
    rules = (f"{column}={words.comma_joined(rows)}" for column, rows in list(facts.values.items())[:3])
    return titled(
        f"Some rows are never {facts.side}, going by {words.names(facts.values, 3)}.",
        f"None is {facts.side} among {values}.",
        "If the outcome cannot happen for such rows, they make any model look better than it is. Leave them out with "
        + " ".join(f"--exclude {shlex.quote(rule)}" for rule in rules),
    )


@FAMILY.check(
    "missing-by-class", "missing values by class", "Missing values are no commoner in one class than in the other."
)
def missing_by_class(spreads: dict[str, Spread]) -> Text:
    return titled(
        f"Whether {words.names(spreads, 3)} {words.agree(len(spreads), 'is', 'are')} missing depends on the outcome.",
        f"Share missing: {each(spreads, high_against_low, 3)}.",
        "Confirm that the gaps exist at the moment of decision, and did not arise from the outcome.",
    )
