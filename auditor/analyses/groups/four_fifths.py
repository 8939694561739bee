"""The four-fifths table: how much of the favourable side each group gets, against the group that gets most."""

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.population.groups import is_unknown
from auditor.results.groups import Basis, FourFifths, Group, Side


def four_fifths(groups: list[Group], favourable: Side | None, of_flags: Basis) -> list[FourFifths]:
    bases: dict[Basis, dict[str, float]] = {
        "outcomes": {g.name: g.outcome_rate.value for g in groups if g.outcome_rate},
        of_flags: {g.name: g.selection.value for g in groups if g.selection},
    }
    sides: tuple[Side, ...] = (favourable,) if favourable else ("positive", "negative")
    tables = []
    for basis, rates in bases.items():
        sizes = {g.name: g.n if basis == "outcomes" else g.decided or g.n for g in groups}
        known = [name for name in rates if not is_unknown(name)]
        # A tiny group's rate is mostly noise, so it is never the one that all others are measured against.
        sizeable = [name for name in known if sizes[name] >= SMALL_SHARE * sum(sizes.values())]
        compared = sizeable if len(sizeable) > 1 else known
        for side in sides if len(compared) > 1 else ():
            favoured = {name: rate if side == "positive" else 1 - rate for name, rate in rates.items()}
            reference, lowest = max(compared, key=favoured.__getitem__), min(compared, key=favoured.__getitem__)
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
                        unknown=sum(rows for name, rows in sizes.items() if is_unknown(name)),
                    )
                )
    return tables
