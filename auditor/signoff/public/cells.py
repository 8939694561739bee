"""Which counts of a table by group may be published.

Rows are divided step by step: into groups, then by the outcome (or the decision), then each side by the other. Each
step is a two-way table of groups by parts, whose totals are public. A group's parts are shown together or not at all,
and only where the step before is shown. What the totals leave of each part is zero or large, so a withheld count can
be moved between two withheld groups without changing anything that is shown.
"""

from collections.abc import Collection, Mapping, Sequence

Counts = Mapping[str, int]  # under the names that `Group` has for them, and those of the steps below
Step = tuple[str | None, tuple[str, ...]]  # a count, and its parts

SIZES: list[Step] = [(None, ("rows",))]
OUTCOMES: list[Step] = [*SIZES, ("rows", ("positives", "negatives"))]
DECISIONS: list[Step] = [*SIZES, ("rows", ("flagged", "unflagged"))]
OUTCOMES_FIRST: list[Step] = [*OUTCOMES, ("positives", ("tp", "fn")), ("negatives", ("fp", "tn"))]
DECISIONS_FIRST: list[Step] = [
    *DECISIONS,
    ("flagged", ("tp", "fp", "flagged_unlabelled")),
    ("unflagged", ("fn", "tn", "unflagged_unlabelled")),
]
_SUMS = {"positives": ("tp", "fn"), "negatives": ("fp", "tn"), "flagged": ("tp", "fp"), "unflagged": ("fn", "tn")}


def is_small(count: int, enough: int) -> bool:
    return 0 < abs(count) < enough


def safe_total(total: Counts, steps: Sequence[Step], enough: int) -> dict[str, int]:
    return safe_counts({"": total}, total, steps, enough)[""]


def safe_counts(
    groups: Mapping[str, Counts], total: Counts, steps: Sequence[Step], enough: int, wanted: Collection[str] = ()
) -> dict[str, dict[str, int]]:
    """`total` has only what is published. The `wanted` groups are the last to be withheld to cover for another."""
    safe: dict[str, dict[str, int]] = {name: {} for name in groups}
    for whole, parts in (step for step in steps if total.keys() >= set(step[1])):
        shown = [
            name
            for name, counts in groups.items()
            if (whole is None or whole in safe[name])
            and all(part in counts and not is_small(counts[part], enough) for part in parts)
        ]
        shown.sort(key=lambda name: (name in wanted, groups[name]["rows"]))
        while shown and (short := [p for p in parts if is_small(total[p] - sum(groups[g][p] for g in shown), enough)]):
            shown.remove(next((name for name in shown if any(groups[name][part] for part in short)), shown[0]))
        for name in shown:
            safe[name] |= {part: groups[name][part] for part in parts}
    for counts in safe.values():
        sums = {whole: counts[a] + counts[b] for whole, (a, b) in _SUMS.items() if a in counts and b in counts}
        counts |= sums | counts
    return safe
