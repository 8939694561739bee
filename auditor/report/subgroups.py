"""Sentences about the search for weak subgroups."""

from auditor import words
from auditor.report import phrases
from auditor.results import Result


def opening(result: Result) -> str:
    finding = next((finding for finding in result.findings if finding.code == "weak-subgroup"), None)
    if finding is None:
        return missed(result)
    return finding.message if finding.status == "pass" else finding.title


def missed(result: Result) -> str:
    assert result.subgroups and result.ranking
    return " ".join(
        f"Rows where {phrases.rule(each)} hold {phrases.percent(each.share_of_misses)} of the misses: the model finds "
        f"{phrases.percent(each.recall.value)} of their positives. Their risk really is lower, at "
        f"{phrases.percent(each.outcome_rate.value)} against {phrases.percent(result.ranking.chance)} in all, "
        "so this calls for no review."
        for each in result.subgroups.of_kind("missed")
        if each.recall
    )


def method(result: Result) -> str:
    search = result.subgroups
    assert search
    sample = " of a sample" * bool(result.data.sample_rows)
    return (
        f"The search covered {words.counted(search.rows, 'row')}{sample}, and its tests allow for all "
        f"{words.counted(search.rules, 'rule')} of one or two conditions. Finding none does not rule out a small one."
    )
