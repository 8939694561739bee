"""Findings about parts of the data in which the scores do not work."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.family import Family, Text, titled
from auditor.results.facts.model import WithinGroups
from auditor.results.groups import Attribute, Group
from auditor.results.subgroups import Subgroup, SubgroupSearch

FAMILY = Family()


def _column(attribute: Attribute) -> str:
    return words.short(attribute.attribute) + ", which was not named" * bool(attribute.screened)


@FAMILY.finding("group-no-skill")
def no_skill(facts: WithinGroups) -> Text:
    attribute, ranking = facts
    groups = sorted(map(attribute.group, attribute.unskilled or attribute.skill_in_doubt), key=lambda group: -group.n)
    areas = (
        f"{area.value:.2f} for {words.quoted(group.name)} (95% interval {area.low:.2f} to {area.high:.2f})"
        for group in groups
        if (area := group.roc_auc)
    )
    whom = f"{words.names((group.name for group in groups), 3)} ({_column(attribute)})"
    evidence = (
        f"ROC AUC is {words.listing(areas, 3)}, against {ranking.roc_auc.value:.2f} for all rows; chance is 0.50."
    )
    if not attribute.unskilled:
        return titled(f"The scores may have no skill for {whom}.", evidence, "Judge them on more of this group's rows.")
    return titled(
        f"The scores show no skill for {whom}.",
        evidence,
        "Do not act on these scores for this group. Find what predicts its outcomes, or decide its cases another way.",
    )


@FAMILY.finding("group-calibration")
def calibration(facts: WithinGroups) -> Text:
    attribute = facts.attribute
    # Those whose risk is understated come first: they are the ones who get missed.
    groups = sorted(map(attribute.group, attribute.miscalibrated), key=lambda group: -_excess(group))
    way = "higher" if _excess(groups[0]) > 0 else "lower"
    rates = (
        f"{words.quoted(group.name)} would have an outcome rate of {phrases.percent(group.expected_rate)} and has "
        f"{phrases.percent(group.outcome_rate.value)}"
        for group in groups[:3]
        if group.outcome_rate
    )
    return titled(
        f"The same score means a {way} risk for {words.quoted(groups[0].name)} ({_column(attribute)}).",
        f"Going by all rows with the same scores, {'; '.join(rates)}.",
        "Find what the scores miss about this group, and do not read a score as the same risk for everybody.",
    )


def _excess(group: Group) -> float:
    return group.n * ((group.outcome_rate.value if group.outcome_rate else 0) - (group.expected_rate or 0))


@FAMILY.finding("weak-subgroup")
def weak_subgroup(search: SubgroupSearch) -> Text:
    if not (found := search.of_kind("mispredicted")):
        return titled(
            "No subgroup is shown to be mispredicted.",
            f"The search covered {words.counted(search.columns, 'column')}, alone and in pairs.",
        )
    first, *others = found
    more = f" {words.counted(len(others), 'other subgroup is', 'other subgroups are')} mispredicted too." * bool(others)
    return titled(
        f"The scores {'understate' if _is_riskier(first) else 'overstate'} the risk where {phrases.rule(first)}.",
        f"Of those {words.counted(first.rows, 'row')}, {phrases.percent(first.outcome_rate.value)} are positive, "
        f"against {phrases.percent(first.expected_rate)} of all rows with the same scores.{more}",
        "Check that these columns are known at the moment of decision. If so, teach them to the model, or review "
        "these cases another way.",
    )


def _is_riskier(subgroup: Subgroup) -> bool:
    return subgroup.outcome_rate.value > (subgroup.expected_rate or 0)
