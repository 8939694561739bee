"""The four-fifths table: how much of the favourable side each group gets, against the group that gets most."""

from typing import Literal

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.results.groups import FourFifths, Group, Side


def four_fifths(groups: list[Group], favourable: Side | None) -> list[FourFifths]:
    bases: dict[Literal["outcomes", "decisions"], dict[str, float]] = {
        "outcomes": {group.name: group.outcome_rate.value for group in groups if group.outcome_rate},
        "decisions": {group.name: group.selection.value for group in groups if group.selection},
    }
    rows = sum(group.n for group in groups)
    # A tiny group's rate is mostly noise, so it is never the one that all others are measured against.
    sizeable = [group.name for group in groups if group.outcome_rate and group.n >= SMALL_SHARE * rows]
    sides: tuple[Side, ...] = (favourable,) if favourable else ("positive", "negative")
    tables = []
    for basis, rates in bases.items():
        for side in sides if len(rates) > 1 else ():
            favoured = {name: rate if side == "positive" else 1 - rate for name, rate in rates.items()}
            compared = sizeable if len(sizeable) > 1 else list(favoured)
            reference, lowest = (max(compared, key=favoured.__getitem__), min(compared, key=favoured.__getitem__))
            if favoured[reference]:
                ratios = {name: rate / favoured[reference] for name, rate in favoured.items()}
                tables.append(
                    FourFifths(
                        basis=basis,
                        favourable=side,
                        reference_group=reference,
                        ratios=ratios,
                        lowest_group=lowest,
                        lowest_ratio=ratios[lowest],
                    )
                )
    return tables
