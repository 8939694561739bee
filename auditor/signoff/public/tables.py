"""The public tables by group: one for each named column, and none that crosses two."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product

from auditor.results.groups import Attribute, FourFifths, Gap, Group
from auditor.signoff.public.allowed import only
from auditor.signoff.public.cells import Counts, is_small, safe_counts
from auditor.signoff.public.plan import CONFUSION, Plan

Table = Mapping[str, Counts]  # by group
_BY_CHANCE = 0.001


def public_tables(plan: Plan) -> Iterator[Attribute]:
    published: list[tuple[Attribute, Table]] = []
    for column in plan.full.named_columns:
        table = _safe_table(plan, column)
        if any(_follows(plan, earlier, (column, table)) for earlier in published):
            table = {name: {} for name in table}
        published.append((column, table))
        groups = {group.name: _group(plan, group, table[group.name]) for group in column.groups}
        yield only(
            column,
            "attribute columns screened protected",
            groups=list(groups.values()),
            gaps=[_gap(plan, gap, groups) for gap in column.gaps if gap.verdict],
            four_fifths=[found for ratios in column.four_fifths if (found := _ratios(plan, ratios, groups))],
        )


def _safe_table(plan: Plan, column: Attribute) -> Table:
    groups, total = {group.name: plan.counts_of(group) for group in column.groups}, plan.total
    if plan.estimated:  # each count is rounded, and what that leaves over is nobody
        whole = [name for name in total if all(name in counts for counts in groups.values())]
        total = {**total, **{name: sum(counts[name] for counts in groups.values()) for name in whole}}
    wanted = {ratios.reference_group for ratios in column.allocations if ratios.impacts and plan.leads_with_ratios}
    wanted |= {gap.harm.group for gap in column.gaps if gap.harm and gap.is_detected}
    return safe_counts(groups, total, plan.steps, plan.enough, wanted)


def _follows(plan: Plan, earlier: tuple[Attribute, Table], later: tuple[Attribute, Table]) -> bool:
    """Whether one column's groups may lie within the other's, as towns do in regions. Then tables can be subtracted."""
    (first, first_table), (second, second_table) = earlier, later
    if not any(first_table.values()):
        return False
    crossings = (each for each in plan.full.fairness if each.columns == first.columns + second.columns)
    sizes = {cell.name: _size(cell) for crossing in crossings for cell in crossing.groups}
    pairs = {(a.name, b.name): (a, b) for a, b in product(first.groups, second.groups)}
    shared = {pair: size for pair in pairs if (size := sizes.get(" × ".join(pair)))}
    partners = Counter(side for pair in shared for side in enumerate(pair))
    rows = sum(map(_size, first.groups))
    for pair, groups in pairs.items():
        inner, outer = sorted(map(_size, groups))
        if shared.get(pair) == inner and (outer / rows) ** inner < _BY_CHANCE:
            return True
        # The full report withholds small cells too, so what it does not rule out is taken to be so.
        side = int(_size(groups[1]) == inner)
        is_spread = partners[side, pair[side]] > (pair in shared)
        if not is_spread and _nearly_within(first_table[pair[0]], second_table[pair[1]], plan.enough):
            return True
    return False


def _size(group: Group) -> int:
    return group.decided or group.n


def _nearly_within(one: Counts, other: Counts, enough: int) -> bool:
    """One could be a part of the other, and taking it away would leave a small count."""
    differences = [one[name] - other[name] for name in one.keys() & other.keys()]
    return any(is_small(each, enough) for each in differences) and not min(differences) < 0 < max(differences)


def _group(plan: Plan, group: Group, counts: Counts) -> Group:
    labelled = counts.get("rows")
    if plan.by_decisions and plan.partly_labelled:
        labelled = group.n if counts.keys() >= set(CONFUSION) else None
    return only(
        group,
        " ".join(["name", *plan.rates(counts)]),
        n=labelled,
        decided=counts.get("rows") if plan.has_decisions else None,
        flagged=counts.get("flagged") if plan.has_decisions else None,
        **{name: counts.get(name) for name in ("positives", *CONFUSION)},
    )


def _gap(plan: Plan, gap: Gap, groups: Mapping[str, Group]) -> Gap:
    """A gap would give away a rate that is withheld, and the default tolerance follows the overall rate."""
    pair = [groups.get(name or "") for name in (gap.lower_group, gap.higher_group)]
    is_shown = all(group and group.rate(gap.metric) for group in pair)
    return only(gap, "metric verdict" + " tolerance value low high lower_group higher_group" * is_shown)


def _ratios(plan: Plan, ratios: FourFifths, groups: Mapping[str, Group]) -> FourFifths | None:
    selection = plan.full.selection
    if ratios.basis == "above_median" and not (selection and selection.rule == "above_median"):
        return None  # a second way to divide the rows
    rate = "outcome_rate" if ratios.basis == "outcomes" else "selection"
    shown = [name for name in ratios.ratios if getattr(groups[name], rate)]
    if ratios.reference_group not in shown:
        return None
    return only(
        ratios,
        "basis favourable reference_group limit term" + " lowest_group lowest_ratio" * (ratios.lowest_group in shown),
        ratios={name: ratios.ratios[name] for name in shown},
        impacts=[only(each, "group rows favoured rate ratio below") for each in ratios.impacts if each.group in shown],
    )
