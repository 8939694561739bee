"""Gaps in cells that are large, and still not shown, as a few people's figures would follow from theirs."""

from auditor.results.facts.model import JudgedGap, LowRatio, Withheld

_STEP = 0.05  # too coarse to give a count away


def coarsely(facts: JudgedGap | LowRatio) -> Withheld:
    attribute = facts.attribute.attribute
    if isinstance(facts, LowRatio):
        table, impact = facts.table, facts.impact
        assert impact.ratio
        ratio = _rounded(impact.ratio.value)
        return Withheld(attribute, impact.group, table.reference_group, "selection", ratio, table, facts.side_is_named)
    harm = facts.gap.harm
    assert harm
    return Withheld(attribute, harm.group, harm.against, facts.gap.metric, _rounded(harm.rate - harm.other_rate))


def size_of(facts: Withheld) -> float:
    return round(1 - facts.figure if facts.table else abs(facts.figure), 2)


def _rounded(value: float) -> float:
    return round(round(value / _STEP) * _STEP, 2)
