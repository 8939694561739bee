"""Features that stand in for a group column, so that leaving the column out does not hide the group."""

from collections.abc import Iterator

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.results.facts.data import Proxies


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    for attribute, found in data.proxies.items():
        if proxies := {proxy.column: proxy for proxy in found}:
            yield Problem("note", [*proxies, attribute], Proxies(attribute, proxies))


CHECK = Check("group-proxy", find, ("groups",), lacks=without_features)
