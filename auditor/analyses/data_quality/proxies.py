"""Features that stand in for a group column, so that leaving the column out does not hide the group."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset


def find(data: Dataset) -> Iterator[Problem]:
    for attribute, found in data.proxies.items():
        if proxies := {proxy.column: proxy for proxy in found}:
            yield Problem(
                "note",
                [*proxies, attribute],
                f"{words.names(proxies, 3)} can stand in for {words.short(attribute)}.",
                "ROC AUC for telling one group from the rest: "
                f"{each(proxies, lambda p: f'{p.roc_auc:.2f}, for {words.quoted(p.group)}')}.",
                "Leaving the group column out does not hide the group. Be ready to justify each of these features "
                "on its own merits.",
            )


CHECK = Check(
    "group-proxy",
    "features that stand in for a group",
    "No single feature stands in for a group column.",
    find,
    ("groups",),
)
