"""The four-fifths table: how much of the favourable side each group gets, against the group that gets most."""

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.population.groups import is_unknown
from auditor.results.basics import FOUR_FIFTHS, Estimate
from auditor.results.groups import Basis, FourFifths, Group, Side


def four_fifths(groups: list[Group], favourable: Side | None, of_flags: Basis) -> list[FourFifths]:
    bases: dict[Basis, dict[str, Estimate]] = {
        "outcomes": {g.name: g.outcome_rate for g in groups if g.outcome_rate},
        of_flags: {g.name: g.selection for g in groups if g.selection},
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
            favoured = {name: rate if side == "positive" else _complement(rate) for name, rate in rates.items()}
            reference = max(compared, key=lambda name: favoured[name].value)
            best = favoured[reference]
            # It is the lowest, though, where noise cannot explain that.
            far_below = [name for name in known if favoured[name].high < FOUR_FIFTHS * best.low]
            if best.value:
                ratios = {name: rate.value / best.value for name, rate in favoured.items()}
                lowest = min(compared + far_below, key=ratios.__getitem__)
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


def _complement(rate: Estimate) -> Estimate:
    return Estimate(value=1 - rate.value, low=1 - rate.high, high=1 - rate.low)
