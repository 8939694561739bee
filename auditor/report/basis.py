"""What the figures rest on: which rows, what weights, and any sample. A sentence is empty where all is usual."""

from auditor import words
from auditor.results import Result
from auditor.results.groups import POOL, Attribute

UNRELIABLE = "Error rates describe only the rows that have an outcome, and cannot be relied on."


def selection_leads(result: Result) -> bool:
    """There are decisions, but no error rates to rely on."""
    return result.selection is not None and (result.operating_point is None or result.selective_labels)


def one_decision(result: Result) -> bool:
    """Flagging nobody or everybody gives ratios of 1 that mean nothing."""
    return bool(result.selection and result.selection.flagged in (0, result.selection.rows))


def partly_labelled(result: Result) -> bool:
    """Selection rates then count more rows than error rates do."""
    selection = result.selection
    shares = (selection.unlabelled_if_flagged, selection.unlabelled_if_not) if selection else ()
    return any(share and share.value for share in shares)


def is_weighted(result: Result) -> bool:
    return bool(result.data.weighting and result.data.weighting.kind == "weight")


def unit(result: Result) -> str:
    is_counted = result.data.weighting and result.data.weighting.kind == "count"
    return "case" if is_counted or (result.validation and result.validation.unit == "person") else "row"


def rows_or_people(result: Result) -> str:
    if not ((validation := result.validation) and validation.unit):
        return ""
    column = words.quoted(str(validation.id_column))
    if validation.unit == "row":
        return f"The figures count rows, not people: a {column} with several rows counts several times."
    by = (
        "by its highest score"
        if result.provenance.options.get("score") or result.provenance.file("model")
        else "as flagged if any of its rows is"
    )
    positive = ", and as positive if any of its rows is" * bool(result.imbalance)
    return f"The figures count people, not rows: each {column} is one case, judged {by}{positive}."


def _labelled(result: Result, rows: int) -> str:
    return words.counted(rows, unit(result)) + " with an outcome" * partly_labelled(result)


def weighting(result: Result) -> str:
    if not (by := result.data.weighting):
        return ""
    column, rows = words.quoted(by.column), _labelled(result, result.data.rows_audited)
    if by.kind == "count":
        return (
            f"By the counts in {column} there are {rows} in {words.counted(by.lines, 'line')}; "
            "every number of rows here is of cases."
        )
    costs = ", and costs are totals over the weights" if result.economics and not result.selective_labels else ""
    return (
        f"Rates are weighted by {column}{costs}. The {rows} are as precise as "
        f"{words.count(by.effective_rows)} of equal weight (effective rows)."
    )


def counts_and_rates(result: Result) -> str:
    """For under a table that has both, as weighted rates do not follow from the counts beside them."""
    if not (by := result.data.weighting):
        return ""
    if by.kind == "count":
        return "Counts are of cases."
    return f"Counts are of rows, unweighted; all other figures are weighted by {words.quoted(by.column)}."


def denominators(result: Result) -> str:
    if not (partly_labelled(result) and result.selection and result.validation):
        return ""
    return (
        f"Shares flagged count all {words.counted(result.selection.rows, unit(result))} with a decision; error rates "
        f"and costs count the {words.count(result.validation.rows_judged)} with an outcome."
    )


def costed_rows(result: Result) -> str:
    """What a total cost is over."""
    assert result.validation
    rows = _labelled(result, result.validation.rows_judged)
    weight = result.validation.weight_judged
    return f"{rows}, weighted to {words.count(weight)}" if is_weighted(result) else rows


def exclusions(result: Result) -> str:
    data = result.data
    if not data.exclusions:
        return ""
    rules = words.listing((f"{words.short(each.rule, 80)} ({words.count(each.rows)})" for each in data.exclusions), 4)
    unmatched = [value for each in data.exclusions for value in each.unmatched]
    share = f"{words.count(data.rows_excluded)} of {words.counted(data.rows, unit(result))}"
    rules = words.short(data.exclusions[0].rule, 120) if len(data.exclusions) == 1 else rules
    absent = f" No row has {words.listing(map(words.quoted, unmatched), 4, 'or')}." * bool(unmatched)
    return f"Excluded on request, {share}: {rules}.{absent}"


def joined(attribute: Attribute) -> str:
    """The footnote to a table of groups."""
    said = []
    for join in attribute.joined:
        rows, group = words.counted(join.rows, "row"), words.quoted(join.group)
        said.append(
            f"Figures that need an outcome count {rows} of other groups in {group}: too few people there have one."
            if join.only_outcomes
            else f"{group} includes {rows} of groups too small to name or to pool."
        )
    if len(attribute.columns) > 1 and any(group.name == POOL for group in attribute.groups):
        said.append("The pool may hold larger groups too, where small ones would follow from them by subtraction.")
    return " ".join(said)


def left_out(result: Result) -> str:
    by_reason, total = result.data.rows_left_out, result.data.rows
    unlabelled = by_reason.get("no label", 0) if partly_labelled(result) else 0
    said = []
    meant = result.data.rows_excluded + by_reason.get("same id", 0)
    total -= meant
    if rows := sum(by_reason.values()) - unlabelled - meant:
        said.append(f"{words.counted(rows, unit(result))} of {total:,} {words.agree(rows, 'was', 'were')} left out.")
    if unlabelled:
        have, they_count = ("has", "It still counts") if unlabelled == 1 else ("have", "They still count")
        said.append(
            f"{words.counted(unlabelled, unit(result))} of {total:,} {have} no outcome, and so no part in error rates "
            f"or costs. {they_count} in selection rates."
        )
    return " ".join(said)


def sampled_checks(result: Result) -> str:
    """For beside the verdict. A check that has several findings counts once."""
    checks = len({finding.code for finding in result.findings if finding.sampled})
    if not (checks and result.data.sample_rows):
        return ""
    model = ", and so does the reference model" if result.subject == "reference_model" else ""
    return (
        f"{words.counted(checks, 'check rests', 'checks rest')} on a sample of {words.count(result.data.sample_rows)} "
        f"of the {_labelled(result, result.data.rows_audited)}{model}."
    )


def sample(result: Result) -> str:
    """What the sample leaves exact. Some stored results do not say which checks it affects: there, all of them."""
    if not result.data.sample_rows:
        return ""
    weighted_back = "the model's counts and costs are weighted back to the whole table"
    trained = result.subject == "reference_model"
    if sampled_checks(result):
        rest = f", and {weighted_back}" if trained else ", and so do the counts and rates"
        return f"A check of the data that used the sample says so. The others cover every row{rest}."
    rows = f"a random sample of {words.count(result.data.sample_rows)} rows"
    if trained:
        return f"The checks and the reference model used {rows}; {weighted_back}."
    return f"The data-quality checks used {rows}; counts and rates are for the whole table."
