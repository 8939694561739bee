"""Does running the audit again give the report's figures?"""

from collections.abc import Iterator
from typing import Any

from auditor import words
from auditor.results import Result
from auditor.results.basics import worst
from auditor.results.followups import Verified
from auditor.signoff.differences import Difference, differences
from auditor.signoff.provenance import is_one_release
from auditor.signoff.releases import ADDED_AFTER, COUNTS, unlike_in
from auditor.signoff.run_pair import RunPair
from auditor.signoff.verify import checked, not_checked


def check_figures(pair: RunPair) -> Iterator[Verified]:
    """The figures that must agree; then, for each reason, those that differ and may."""
    added, rows = ADDED_AFTER.get(pair.stated.written_as, []), unlike_in(pair)
    wrong = list(_unearned_verdict(pair.stated))
    explained: dict[str, list[Difference]] = {}
    for found in differences(pair.stated, pair.again):
        if found.stated in (None, []) and found.is_in(added):
            continue
        reason = next((row.reason for row in rows if found.is_in(row.paths)), None)
        (explained.setdefault(reason, []) if reason else wrong).append(found)
    versions = [f"{name} {pair.stated.provenance.versions[name]}" for name in pair.other_software]
    software = f" The report was made with {words.listing(versions)}, which may explain it." if versions else ""
    yield checked(
        "Figures",
        not wrong,
        "Running the audit again gives the same figures, findings and verdict."
        if is_one_release(pair.stated, pair.again) and not explained
        else "Other software made the report. Running the audit again gives the same wherever both define it alike.",
        f"Running the audit again differs in {_places(wrong, 4)}.{software}",
    )
    for reason, places in explained.items():
        yield not_checked("Figures", f"{reason[0].upper()}{reason[1:]}. That leaves {_places(places, 3)}.")


def check_counts(stated: Result, at_its_threshold: Result) -> Verified:
    """Where this release would choose another threshold, the counts at the report's own can still be checked."""
    wrong = [found for found in differences(stated, at_its_threshold) if found.is_in(COUNTS)]
    return checked(
        "Counts",
        not wrong,
        "The report's own threshold gives the report's counts, error rates and cost.",
        f"At the report's own threshold, the data differs from it in {_places(wrong, 4)}.",
    )


def _unearned_verdict(stated: Result) -> Iterator[Difference]:
    """Whatever the rerun finds, a verdict is the worst of the report's own findings."""
    earned = worst(["pass", *(finding.status for finding in stated.open_findings)])
    if stated.verdict != earned:
        yield Difference("verdict", "the verdict of its own findings", stated.verdict, earned)


def _places(found: list[Difference], most: int) -> str:
    listed = [f"{each.place} ({_brief(each.stated)}, now {_brief(each.now)})" for each in found]
    return f"{words.counted(len(found), 'place')}: {words.listing(listed, most)}"


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return str(value.get("status", "present"))
    return "absent" if value is None else f"{value:.8g}" if isinstance(value, float) else words.short(str(value), 24)
