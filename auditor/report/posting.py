"""The words of the summary that an employer posts."""

from auditor import words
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


def basis(result: Result) -> str:
    """Whatever makes these other than all applicants, each counted once."""
    said = []
    if result.data.exclusions:
        said.append(f"{words.counted(result.data.rows_excluded, 'record was', 'records were')} left out on request.")
    if undecided := sum(
        result.data.rows_left_out.get(why, 0) for why in ("no prediction", "no score") if not result.data.target
    ):
        said.append(
            f"{words.counted(undecided, 'record has', 'records have')} no result from the tool, and no part here."
        )
    if result.data.weighting and result.data.weighting.kind == "weight":
        said.append("Rates are weighted, so they do not follow from the counts.")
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
