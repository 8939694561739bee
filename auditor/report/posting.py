"""The words of the summary that an employer posts."""

from auditor import words
from auditor.report import selection
from auditor.results import Result
from auditor.results.posting import Lack, PostedTable, Posting

LACKS: dict[Lack, str] = {
    "own_tool": "The tool's own output: name it with --prediction or --score.",
    "sex": "A column for sex: name it with --group.",
    "race": "A column for race or ethnicity: name it with --group.",
    "favourable": "Which side is the selected one. Positive was assumed: confirm it with --favourable.",
    "audit_date": "The date of the audit: audit_date in audit.toml.",
    "distribution_date": "The date on which you began to use the tool: distribution_date in audit.toml.",
    "data_source": "The source of the data and an explanation of it: data_source in audit.toml. For test data, say why "
    "historical data was not used, and how the test data was made.",
    "exclusion_reason": "The auditor's reason for leaving categories under 2% out of the ratios: exclusion_reason in "
    "audit.toml.",
}


def basis(result: Result) -> list[tuple[str, str]]:
    """What a reader needs to know of whom the figures count, and how."""
    assert result.posting
    data, said = result.data, []
    if any(table.measure == "selection" for table in result.posting.tables) and (meaning := selection.meaning(result)):
        said.append(("Who counts as selected", meaning))
    if data.exclusions:
        rules = (f"{words.count(each.rows)} where {each.rule}" for each in data.exclusions)
        said.append(("Records that the audit leaves out", f"{'; '.join(rules)}."))
    if undecided := sum(data.rows_left_out.get(why, 0) for why in ("no prediction", "no score") if not data.target):
        said.append(("Records with no result from the tool", f"{words.count(undecided)}, which have no part here."))
    if data.weighting and data.weighting.kind == "weight":
        said.append(("Weights", "Rates are weighted, so they do not follow from the counts."))
    return said


def not_included(posting: Posting, table: PostedTable) -> str:
    said = [f"Not included, as their category is unknown: {words.count(table.unknown)}."]
    if (unscored := posting.assessed - table.unknown - sum(each.applicants for each in table.categories)) > 0:
        said.append(f"Not included, as they have no score: {words.count(unscored)}.")
    if any(each.is_small for each in table.categories):
        said.append("A category with under 2% of these applicants is left out of the ratios.")
    return " ".join(said)


def subject(posting: Posting, table: PostedTable) -> str:
    """In the rule's words, since the public does not know the columns' names."""
    columns = [each.holds[0] for each in posting.tables if each.measure == table.measure and len(each.holds) == 1]
    if len(set(columns)) < len(columns):
        return table.attribute
    origins = {"race", "ethnicity"} & set(columns)
    return " and ".join("race or ethnicity" if origins == {kind} else kind for kind in table.holds)


def better_scores(result: Result) -> str:
    options = result.provenance.options
    is_flagged, is_lower = options.get("favourable") != "negative", bool(options.get("lower_is_positive"))
    return {(True, False): "above", (True, True): "below", (False, False): "at or below", (False, True): "at or above"}[
        is_flagged, is_lower
    ]
