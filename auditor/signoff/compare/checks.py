"""Checks that the old audit ran and the new one does not. What they would find is now unknown."""

from collections.abc import Iterator

from auditor.results import Result
from auditor.results.codes import CODES, GAP_CODES
from auditor.results.facts.changes import RawChange
from auditor.signoff.compare.shifts import asked

_OF_THE_POLICY = {name for name, code in CODES.items() if code.on_request} - set(GAP_CODES.values())


def dropped_checks(old: Result, new: Result) -> Iterator[RawChange]:
    # With the same options and columns, only the data keeps a check from running, and a finding says so.
    columns = [{column.name for column in result.data.columns} for result in (old, new)]
    if asked(old) == asked(new) and old.subject == new.subject and columns[0] <= columns[1]:
        return
    skipped = {finding.code for finding in new.findings if finding.status == "skipped"} - set(GAP_CODES.values())
    before, after = _run(old), _run(new)
    dropped = [
        (code, column)
        for code, column in before
        if (code, column) not in after and (column or code in skipped or code in _OF_THE_POLICY)
    ]
    if dropped:
        yield RawChange("findings", "checks", dropped, [], "worse", when_worse="review")


def _run(result: Result) -> dict[tuple[str, str], None]:
    """Each by its code, and by its column if it compares groups."""
    found = [("gap-within", result.segments.column)] if result.segments else []
    for attribute in (each for each in result.fairness if each.is_column):
        found += [(GAP_CODES[gap.metric], attribute.attribute) for gap in attribute.gaps if gap.verdict]
        found += [("four-fifths", attribute.attribute)] * bool(asked(result)["favourable"])
    return dict.fromkeys(found + [(finding.code, "") for finding in result.findings if finding.status != "skipped"])
