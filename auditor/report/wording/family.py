"""How a file of sentence functions ties them to finding codes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar


class Text(NamedTuple):
    title: str
    message: str
    action: str | None = None


def titled(title: str, evidence: str, action: str | None = None) -> Text:
    """For a message that opens with its title."""
    return Text(title, f"{title} {evidence}".strip(), action)


Say = TypeVar("Say", bound=Callable[[Any], Text])


@dataclass(frozen=True)
class Entry:
    say: Callable[[Any], Text]  # from a finding's facts
    # Data checks share their wording for a skip and a pass, and give only these two.
    subject: str | None = None  # completes "Not checked: ..."
    all_clear: str | None = None


@dataclass
class Family:
    entries: dict[str, Entry] = field(default_factory=dict)

    def finding(self, *codes: str) -> Callable[[Say], Say]:
        """The function words these codes, whatever their status."""

        def register(say: Say) -> Say:
            self.entries |= dict.fromkeys(codes, Entry(say))
            return say

        return register

    def check(self, code: str, subject: str, all_clear: str) -> Callable[[Say], Say]:
        """The function words only the problems that a data check finds."""

        def register(say: Say) -> Say:
            self.entries[code] = Entry(say, subject, all_clear)
            return say

        return register
