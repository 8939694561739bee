"""Phrases that the wording of several data checks shares."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from auditor import words
from auditor.report import phrases
from auditor.results.facts.data import Period, Spread

Detail = TypeVar("Detail")


def each(details: Mapping[str, Detail], spell: Callable[[Detail], str], most: int = 5) -> str:
    return words.listing((f"{words.quoted(name)} ({spell(detail)})" for name, detail in details.items()), most)


def high_against_low(spread: Spread) -> str:
    return (
        f"{phrases.percent(spread.high)} for {_named(spread.high_name)} against {phrases.percent(spread.low)} for "
        f"{_named(spread.low_name)}"
    )


def _named(name: str | Period) -> str:
    if isinstance(name, Period):
        name = name.first if name.first == name.last else f"{name.first} to {name.last}"
    return words.quoted(name)
