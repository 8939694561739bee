"""Where two results of one audit differ."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from auditor.results import Result
from auditor.results.groups import POOL

# Names and times differ between two runs of one audit.
_NOT_FIGURES: dict[str, Any] = {
    "migrated_from": True,
    "provenance": True,
    "digest": True,
    "data": {"name", "sha256"},  # the hash has a check of its own
    "recommendation": {"recipe"},
}
# Lists whose items are paired by name, so that one more item does not hide the rest. Each gives an item's name,
# and what a path calls it.
_NAMED: dict[str, Callable[[Any], tuple[str, str]]] = {
    "findings": lambda f: (" ".join([f["code"], *f["columns"]]), f".{f['section']}.{f['code']}"),
    "strategies": lambda strategy: (strategy["name"], f".{strategy['name']}"),
    "fairness": lambda attribute: (
        attribute["attribute"],
        ".unasked" if attribute["screened"] or attribute["part"] else "",
    ),
    "fairness.groups": lambda group: (group["name"], ".pool" if group["name"] == POOL else ".named"),
    "fairness.gaps": lambda gap: (gap["metric"], f".{gap['metric']}"),
    "fairness.four_fifths": lambda table: (f"{table['basis']}, {table['favourable']}", f".{table['basis']}"),
}


class Difference(NamedTuple):
    path: str  # the kind of figure: fairness.gaps.recall.low
    place: str  # this one: fairness[sex].gaps[recall].low
    stated: Any
    now: Any

    def is_in(self, patterns: Iterable[str]) -> bool:
        return any(fnmatchcase(self.path, pattern) for pattern in patterns)


def differences(stated: Result, again: Result) -> list[Difference]:
    before, after = (result.model_dump(mode="json", exclude=_NOT_FIGURES) for result in (stated, again))
    return [found for key in before for found in _between(before[key], after[key], key, key)]


def _between(before: Any, after: Any, path: str, place: str) -> Iterator[Difference]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _between(before.get(key), after.get(key), f"{path}.{key}", f"{place}.{key}")
    elif path in _NAMED:
        first, second = _by_name(before, path), _by_name(after, path)
        for key in first | second:
            name, called, _ = key
            yield from _between(first.get(key), second.get(key), path + called, f"{place}[{name}]")
        orders = [[key[0] for key in items if key in first and key in second] for items in (first, second)]
        if orders[0] != orders[1]:
            yield Difference(f"{path}.order", f"the order of {place}", *orders)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for at, (one, other) in enumerate(zip(before, after, strict=True)):
            yield from _between(one, other, path, f"{place}[{at}]")
    elif before != after and not _are_close(before, after):
        yield Difference(path, place, before, after)


def _by_name(items: list[Any], path: str) -> dict[tuple[str, str, int], Any]:
    seen: Counter[tuple[str, str]] = Counter()
    named = {}
    for item in items:
        seen[key := _NAMED[path](item)] += 1
        named[(*key, seen[key])] = item
    return named


def _are_close(before: Any, after: Any) -> bool:
    both_floats = isinstance(before, float) and isinstance(after, float)
    return both_floats and math.isclose(before, after, rel_tol=1e-6, abs_tol=1e-9)
