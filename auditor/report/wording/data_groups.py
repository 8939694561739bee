"""Data checks of the groups."""

from auditor import words
from auditor.report.wording.evidence import each, high_against_low
from auditor.report.wording.family import Family, Text, titled
from auditor.report.wording.ratios import low_ratio
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.facts.data import Banded, GroupAbsence, OutcomeRates, Proxies, SmallGroups
from auditor.results.facts.model import LowRatio

FAMILY = Family()


@FAMILY.check(
    "missing-by-group", "missing values by group", "Missing values are no commoner in one group than in another."
)
def missing_by_group(facts: GroupAbsence) -> Text:
    return titled(
        f"Values of {words.names(facts.spreads, 3)} are missing more often for some groups of "
        f"{words.short(facts.attribute)}.",
        f"Share missing: {each(facts.spreads, high_against_low, 3)}.",
        "Find out why. A model knows less about a group with more gaps, and can read the group from them.",
    )


@FAMILY.check("outcome-rates-differ", "outcome rates by group", "No outcome rate is shown to differ between groups.")
def outcome_rates(facts: OutcomeRates | LowRatio) -> Text:
    if isinstance(facts, LowRatio):
        return low_ratio(facts)
    evidence = f"Positive: {high_against_low(facts.spread)}."
    return titled(
        f"The outcome rate differs by {words.short(facts.attribute)}.",
        evidence,
        "Ask whether the difference is real or comes from how outcomes were decided and recorded. A model will "
        "learn it either way.",
    )


@FAMILY.check("group-proxy", "features that stand in for a group", "No single feature stands in for a group column.")
def proxies(facts: Proxies) -> Text:
    areas = each(facts.columns, lambda proxy: f"{proxy.roc_auc:.2f}, for {words.quoted(proxy.group)}")
    return titled(
        f"{words.names(facts.columns, 3)} can stand in for {words.short(facts.attribute)}.",
        f"ROC AUC for telling one group from the rest: {areas}.",
        "Leaving the group column out does not hide the group. Be ready to justify each of these features "
        "on its own merits.",
    )


@FAMILY.check("small-groups", "the size of groups", "Every group is large enough to show its rates.")
def small_groups(facts: SmallGroups) -> Text:
    what = "positives or negatives" if facts.of_a_class else "rows"
    evidence = [f"Fewer than {facts.fewest} {what}: {words.names(facts.names, 6)}."] if facts.names else []
    if pool := facts.pool:
        evidence.append(
            f"Groups under {SMALLEST_SHOWN} people are pooled, unnamed, as {pool.value}: "
            f"{words.counted(pool.rows, 'row')}."
        )
    if joined := facts.joined:
        evidence.append(
            f"Groups under {SMALLEST_SHOWN} people are not named, and too few to pool: their "
            f"{words.counted(joined.rows, 'row counts', 'rows count')} in {words.quoted(str(joined.value))}."
        )
    return titled(
        f"Some groups of {words.short(facts.attribute)} are too small to say much about.",
        " ".join(evidence),
        "Do not read silence as equal treatment. Collect more rows for the groups that matter.",
    )


@FAMILY.check("banded-groups", "bands for groups", "No group column that might hold codes was put into bands.")
def banded_groups(facts: Banded) -> Text:
    return titled(
        f"The {facts.values:,} values of {words.quoted(facts.column)} were put into bands, as a quantity.",
        "If they are codes, a band mixes unrelated groups and can hide a gap.",
        f"To keep each value as a group, add --bins {words.short(facts.column)}=none.",
    )
