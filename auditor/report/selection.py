"""Sentences about who is flagged, or gets the favourable side."""

from auditor import words
from auditor.report import basis, group_gaps, harms, lead, phrases
from auditor.results import Result
from auditor.results.basics import Estimate
from auditor.results.groups import Attribute, FourFifths


def term(result: Result, table: FourFifths) -> str:
    return phrases.favoured(table, bool(result.provenance.options.get("favourable")))


def _judged(result: Result) -> FourFifths | None:
    return next(filter(None, (lead.impact_table(result, attribute) for attribute in result.fairness)), None)


def overall(result: Result) -> tuple[Estimate | None, float, str]:
    """The share of all rows that get the favourable side, or else are flagged; and the word for that."""
    table = _judged(result)
    is_negative = bool(table and table.favourable == "negative")
    word = term(result, table) if table else "flagged"
    if not result.selection:
        assert result.imbalance
        return None, abs(is_negative - result.imbalance.positive_rate), word
    rate = on_side(result, result.selection.rate)
    return rate, rate.value, word


def on_side(result: Result, flagged: Estimate) -> Estimate:
    table = _judged(result)
    if not (table and table.favourable == "negative"):
        return flagged
    return harms.opposite(flagged)


def meaning(result: Result) -> str:
    """What makes a row flagged, or hired."""
    table, chosen = _judged(result), result.selection
    word = term(result, table) if table else "flagged"
    when = "unless" if table and table.favourable == "negative" else "when"
    if not chosen:
        values = words.listing(map(words.quoted, result.data.positive_values), 4, "or")
        is_named = table and table.term and result.data.target
        return f"A row counts as {word} {when} {words.quoted(str(result.data.target))} is {values}." if is_named else ""
    if table and not result.provenance.options.get("favourable"):
        word, when = "flagged", "when"
    if result.operating_point and not basis.selection_leads(result) and word != "flagged":
        other = "not " * (when == "unless")
        return f"A row is flagged when {_condition(result)}, and counts as {word} when it is {other}flagged."
    lacking = "No threshold was given. " * (chosen.rule == "above_median")
    return f"{lacking}A row {'is' if word == 'flagged' else 'counts as'} {word} {when} {_condition(result)}."


def rules(result: Result) -> str:
    policy = result.provenance.options.get("policy")
    limit = policy.get("min_ratio") if isinstance(policy, dict) else None
    rule = (
        f"The policy looks for a ratio under {limit}" if limit else "The four-fifths rule looks for a ratio under 0.8"
    )
    return (
        f"{meaning(result)} {rule} on the favourable side. Unless you named it, the reference is the best-off known "
        "group with 2% of the rows or more. Each p is Fisher's, for that group alone; a finding allows for the number "
        "of comparisons."
    ).strip()


def _condition(result: Result) -> str:
    chosen, options = result.selection, result.provenance.options
    assert chosen
    if chosen.threshold is None:
        values = words.listing(map(words.quoted, chosen.flagged_values), 4, "or") or "positive"
        return f"{words.quoted(str(options.get('prediction')))} is {values}"
    score = words.quoted(str(options["score"])) if options.get("score") else "its score"
    cut = f"{words.exact(chosen.threshold)} or {'less' if chosen.lower_is_positive else 'more'}"
    if chosen.rule == "above_median":
        return f"{score} is {'below' if chosen.lower_is_positive else 'above'} the median: {cut}"
    capacity = f", to fit a capacity of {phrases.percent(chosen.rule_value)}" if chosen.rule == "capacity" else ""
    return f"{score} is {cut}{capacity}"


def headline(result: Result) -> list[str]:
    _, share, word = overall(result)
    in_all = f"In all, {phrases.percent(share)} of {basis.unit(result)}s are {word}."
    if not basis.selection_leads(result):
        return [in_all, by_group(result)]
    errors = (
        f"Having an outcome depends on the decision. {basis.UNRELIABLE}"
        if result.selective_labels
        else "There are no outcomes, so no error rate could be computed."
    )
    return [in_all, by_group(result), errors]


def by_group(result: Result) -> str:
    if not (leading := lead.selection(result)):
        return group_gaps.groups(result)
    attribute, table = leading
    if table is None:
        why = "every row gets the same decision" if basis.one_decision(result) else "there are too few known groups"
        return f"Groups of {words.short(attribute.attribute)} cannot be compared: {why}."
    return f"{_lowest_ratio(result, attribute, table)} {_judgement(result, attribute, table)}".strip()


def _is_low(table: FourFifths) -> bool:
    return table.is_under(table.lowest_ratio)


def _lowest_ratio(result: Result, attribute: Attribute, table: FourFifths) -> str:
    column, side = words.short(attribute.attribute), term(result, table)
    ratio = phrases.impact_ratio(table.lowest_ratio, table.least_ratio)
    if table.lowest_group == table.reference_group:
        return f"By {column}, no group compared is {side} less often than {words.quoted(table.reference_group)}."
    lowest, reference = (
        f"{phrases.percent(rate.value if table.favourable == 'positive' else 1 - rate.value)} of {words.quoted(name)}"
        for name in (table.lowest_group, table.reference_group)
        if (
            rate := attribute.group(name).outcome_rate if table.basis == "outcomes" else attribute.group(name).selection
        )
    )
    return (
        f"By {column}, {lowest} are {side}, against {reference}: the lowest ratio is {ratio}, "
        f"{'under' if _is_low(table) else 'not under'} {phrases.limit_of(table)}."
    )


def _judgement(result: Result, attribute: Attribute, table: FourFifths) -> str:
    """A pass must not read as a judgement of selection where none was made."""
    gap = attribute.gap("selection")
    if gap and gap.is_detected:
        pair = words.names([str(gap.lower_group), str(gap.higher_group)])
        return f"Between {pair} there is {phrases.gap(gap.value, gap.low, gap.high, gap.tolerance)}."
    if gap and gap.verdict == "pass":
        return f"The gap is within the tolerance of {phrases.points(gap.tolerance)}."
    if gap and gap.verdict:
        return group_gaps.unsettled_gap(attribute, gap)
    raised = [finding for finding in lead.findings_about(result, attribute) if finding.code in lead.SELECTION_CODES]
    said = ["That could be chance."] if _is_low(table) and not (raised or table.below) else []
    if not result.provenance.options.get("favourable") and not any(f.is_open or f.accepted for f in raised):
        said.append("No side was named as favourable, so the verdict does not judge this.")
    return " ".join(said)


def chart_title(result: Result, attribute: Attribute) -> str:
    table = None if basis.one_decision(result) else lead.lowest_ratio(attribute)
    column = words.short(attribute.attribute)
    if table and lead.impact_table(result, attribute):
        behind = table.below[0].group if table.below else table.lowest_group
        less = f": {words.quoted(behind)} less often" if _is_low(table) else ""
        return f"Who is {term(result, table)}, by {column}{less}"
    if table is None or not _is_low(table):
        return f"Selection rate by {column}"
    way = "lower" if table.favourable == "positive" else "higher"
    return f"Selection rate by {column} is {way} for {words.quoted(table.lowest_group)}"


def outside_the_ratio(attribute: Attribute) -> str:
    """Who has no part in the lowest ratio, though the table shows them."""
    tables = attribute.allocations
    said = []
    if tables and (unknown := tables[0].unknown):
        said.append(f"The group is not known for {words.counted(unknown, 'row')}, which the lowest ratio leaves out.")
    lowest = min((table.lowest_ratio for table in tables), default=0)
    if lower := {name: None for table in tables for name, ratio in table.ratios.items() if ratio < lowest}:
        said.append(f"Lower still, but unknown or too few to tell: {words.names(lower, 3)}.")
    return " ".join(said)
