"""Impact ratios: how much of the favourable side each group gets, against the reference."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.analyses.groups.standards import judges_error_rates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.estimates import as_estimate
from auditor.metrics.rates import RATES, RateName, Rates, rates_by
from auditor.metrics.thresholds import ThresholdRule
from auditor.population.groups import Grouping, is_unknown
from auditor.population.pooling import Pooled
from auditor.reading import names as column_names
from auditor.results.basics import FOUR_FIFTHS
from auditor.results.groups import POOL, Basis, FourFifths, Impact, Side
from auditor.stats import intervals
from auditor.stats.tests import fisher

_LARGEST_RATIO = 1e6  # JSON has no infinity


@dataclass(frozen=True)
class Shares:
    """Each group's share of one side."""

    names: list[str]
    rows: Array
    favoured: Array  # rows
    rates: Rates

    @classmethod
    def of(cls, counts: Counts, grouping: Grouping, flagged: Array | None) -> "Shares":
        """Of the flagged rows; or without any decisions, of the positive ones."""
        name: RateName = "outcome" if flagged is None else "selection"
        flags = np.zeros(len(counts), bool) if flagged is None else flagged
        among, counted = (part(counts.outcome, flags) for part in RATES[name])
        rows, favoured = (grouping.sum(counts.table_rows * cells).round() for cells in (among, among & counted))
        return cls(grouping.names, rows, favoured, rates_by(counts, name, flagged, grouping))

    @cached_property
    def bounds(self) -> intervals.Interval:
        return intervals.wilson(np.nan_to_num(self.rates.values), np.maximum(self.rates.effective, 1e-9))

    def by_chance(self, group: int, other: int) -> float:
        values, effective = self.rates.values, self.rates.effective
        return fisher(values.item(group), effective.item(group), values.item(other), effective.item(other))

    def on(self, side: Side) -> "Shares":
        if side == "positive":
            return self
        return replace(
            self, favoured=self.rows - self.favoured, rates=replace(self.rates, values=1 - self.rates.values)
        )


def median_of(counts: Counts) -> float | None:
    return ThresholdRule("above_median").threshold(counts.curve())


def above_median(counts: Counts) -> Array:
    return counts.flagged_at(median_of(counts))


@dataclass(frozen=True)
class Ratios:
    """What is found for one basis and side, over all groups."""

    basis: Basis
    side: Side
    in_detail: bool
    reference: str
    lowest: str
    below: set[str]  # the limit, beyond chance
    lower_still: set[str]  # than the lowest, but unknown or too few to tell
    unknown: int  # rows

    @property
    def telling(self) -> set[str]:
        """The groups that a report may speak of."""
        return {self.reference, self.lowest, *self.below, *(self.lower_still if self.in_detail else ())}


def comparisons_in(views: list[View], evidence: Evidence) -> float:
    """Every pair could have given the reference, unless the user named it. Then only one side counts, too."""
    sizes = [(view, int(_are_known(view.groups.decisions.names).sum())) for view in views]
    named = evidence.data.spec.reference.keys()
    return max(sum((size - 1) / 2 if set(view.columns) <= named else math.comb(size, 2) for view, size in sizes), 1)


def _are_known(names: list[str]) -> Array:
    return ~np.fromiter(map(is_unknown, names), bool, len(names))


def judge_ratios(evidence: Evidence, view: View, level: float) -> list[Ratios]:
    """`level` is each comparison's chance of a false alarm."""
    spec, found = evidence.data.spec, []
    is_column = len(view.columns) == 1 and not view.part
    allocates = bool(evidence.model and spec.supplied and (is_column or not judges_error_rates(evidence)))
    for basis, (rows, grouping, flagged) in _bases(evidence, view).items():
        shares, in_detail = (
            Shares.of(rows, grouping, flagged),
            bool(spec.favourable) or (allocates and basis != "outcomes"),
        )
        for side in (spec.favourable,) if spec.favourable else ("positive", "negative"):
            found.append(_judged(evidence, view, basis, side, shares.on(side), ~grouping.withheld, level * in_detail))
    return [ratios for ratios in found if ratios]


def ratio_tables(evidence: Evidence, view: View, merged: View, found: list[Ratios]) -> list[FourFifths]:
    """`merged` has the groups of `view`, on cells that may hold several scores."""
    tables, bases = [], _bases(evidence, merged)
    for ratios in found:
        rows, grouping, flagged = bases[ratios.basis]
        table = _table(evidence, ratios, Shares.of(rows, grouping, flagged).on(ratios.side), ~grouping.withheld)
        if ratios.basis == "above_median" and table.impacts:
            if rows is merged.counts:
                each_score = view.with_each_score()
                rows, grouping = each_score.counts, each_score.groups.decisions
            table = _with_smds(table, rows, grouping, evidence.data.spec.score_sign)
        tables.append(table)
    return tables


def _bases(evidence: Evidence, view: View) -> dict[Basis, tuple[Counts, Pooled, Array | None]]:
    spec, model, counts, (decisions, outcomes) = evidence.data.spec, evidence.model, view.counts, view.groups
    bases: dict[Basis, tuple[Counts, Pooled, Array | None]] = {}
    if counts.labelled.any():
        bases["outcomes"] = counts, outcomes, None
    if model:
        by_median = model.scored.rule.name == "above_median"
        bases["above_median" if by_median else "decisions"] = (
            counts,
            decisions,
            counts.flagged_at(model.scored.threshold),
        )
        has_scores = model.with_scores is not None and not view.part and view.columns[0] in spec.groups
        if has_scores and not by_median and (spec.favourable or not judges_error_rates(evidence)):
            bases |= _scoring(evidence, view)
    return bases


def _scoring(evidence: Evidence, view: View) -> dict[Basis, tuple[Counts, Pooled, Array | None]]:
    """The median is that of all rows with a score."""
    model = evidence.audited
    assert model.with_scores
    median = median_of(model.with_scores)
    if model.with_scores is model.scored.judged:
        return {"above_median": (view.counts, view.groups.decisions, view.counts.flagged_at(median))}
    if view.in_segment or len(view.columns) > 1:
        return {}
    own = next(shown.decisions for shown in model.with_scores.shown_groups if shown.decisions.attribute == view.name)
    return {"above_median": (model.with_scores, own, model.with_scores.flagged_at(median))}


def _judged(
    evidence: Evidence, view: View, basis: Basis, side: Side, shares: Shares, may_show: Array, level: float
) -> Ratios | None:
    spec, names, values = evidence.data.spec, shares.names, shares.rates.values
    is_shown, is_known = may_show & (shares.rates.effective > 0), _are_known(names)
    known = np.flatnonzero(is_shown & is_known)
    # A tiny group's rate is mostly noise, so it is never the one that all others are measured against.
    sizeable = known[shares.rows[known] >= SMALL_SHARE * shares.rows.sum()]
    if len(compared := sizeable if len(sizeable) > 1 else known) < 2:
        return None
    eligible = _possible_references(view, names, known, compared, spec.reference)
    if not values[reference := eligible[values[eligible].argmax()]]:
        return None
    limit, each = spec.policy.min_ratio, shares.bounds
    under = known[values[known] / values[reference] < limit * (1 - 1e-9)].tolist() if level else []
    below = [at for at in under if shares.by_chance(at, reference) < level]
    # A small group has the lowest ratio only where noise cannot explain that.
    far_below = np.union1d(known[each.high[known] < limit * each.low[reference]], np.array(below, np.intp))
    candidates = np.concatenate([compared, far_below, [reference]])
    lowest = candidates[values[candidates].argmin()]
    return Ratios(
        basis,
        side,
        in_detail=bool(level),
        reference=names[reference],
        lowest=names[lowest],
        below={names[at] for at in below},
        lower_still={names[at] for at in np.flatnonzero(is_shown & (values < values[lowest])).tolist()},
        unknown=round(shares.rows[~is_known].sum()),
    )


def _possible_references(
    view: View, names: list[str], known: Array, compared: Array, references: dict[str, str]
) -> Array:
    is_own = np.arange(len(names)) != (names.index(POOL) if POOL in names else -1)
    if references.keys() & set(view.columns):
        named = known[[bool(is_own[at]) and _has_parts(names[at], view.columns, references) for at in known]]
        if len(among := np.intersect1d(named, compared)):
            return among
        if len(named) and not view.in_segment:
            return np.asarray(named)
    own = compared[is_own[compared]]  # a pool is nobody's group, and may hold unknown people
    return own if len(own) > 1 else compared


def _table(evidence: Evidence, found: Ratios, shares: Shares, may_show: Array) -> FourFifths:
    names, values, limit = shares.names, shares.rates.values, evidence.data.spec.policy.min_ratio
    shown, reference = np.flatnonzero(may_show & (shares.rates.effective > 0)).tolist(), names.index(found.reference)
    ratios = intervals.ratio(shares.bounds, shares.bounds.take(np.full(len(names), reference)))

    def impact(at: int) -> Impact:
        rate = as_estimate(shares.bounds.take(np.array(at)))
        plain = Impact(group=names[at], rows=shares.rows[at], favoured=shares.favoured[at], rate=rate)
        if at == reference or is_unknown(names[at]):
            return plain
        figures = {
            "ratio": as_estimate(intervals.Interval(*(np.minimum(part[at], _LARGEST_RATIO) for part in ratios))),
            "p_value": shares.by_chance(at, reference),
            "shortfall": round(max(values[reference] - values[at], 0) * shares.rows[at]),
            "below": names[at] in found.below,
        }
        return plain.model_copy(update=figures)

    return FourFifths(
        basis=found.basis,
        favourable=found.side,
        reference_group=found.reference,
        ratios={names[at]: ratios.value[at] for at in shown},
        lowest_group=found.lowest,
        lowest_ratio=ratios.value[names.index(found.lowest)],
        unknown=found.unknown,
        limit=None if limit == FOUR_FIFTHS else limit,
        term=_term(evidence, found.basis, found.side),
        impacts=[impact(at) for at in shown if found.in_detail],
    )


def _has_parts(name: str, columns: list[str], references: dict[str, str]) -> bool:
    if len(columns) == 1:
        return name == references[columns[0]]
    first, second = map(references.get, columns)
    return (not first or name.startswith(f"{first} × ")) and (not second or name.endswith(f" × {second}"))


def _with_smds(table: FourFifths, counts: Counts, grouping: Pooled, sign: int) -> FourFifths:
    """Cohen's d, with the pooled standard deviation of the group and the reference."""
    score = counts.typical_score / (np.abs(counts.typical_score).max() or 1)
    weight, squared = grouping.sum(counts.weight), grouping.sum(counts.squared_weight)
    mean = ratio_of(grouping.sum(counts.weight * score), weight, 0)
    squares = grouping.sum(counts.weight * (score - mean[grouping.codes]) ** 2)
    freedom, reference = weight - ratio_of(squared, weight, 0), grouping.names.index(table.reference_group)
    spread = np.sqrt(ratio_of(squares + squares[reference], freedom + freedom[reference], 0))
    smds = dict(zip(grouping.names, ratio_of(sign * (mean - mean[reference]), spread * (spread > 1e-12)), strict=True))
    impacts = [
        each.model_copy(update={"smd": float(smds[each.group])})
        if each.ratio and np.isfinite(smds[each.group])
        else each
        for each in table.impacts
    ]
    return table.model_copy(update={"impacts": impacts})


def _term(evidence: Evidence, basis: Basis, side: Side) -> str | None:
    """Such as "hired", from the option, the value or the column's name."""
    data, spec = evidence.data, evidence.data.spec
    is_given_out = basis == "decisions" or (basis == "outcomes" and not evidence.model)
    if not (spec.favourable and is_given_out):
        return None
    if spec.favoured or side == "negative":
        return spec.favoured
    values = data.target.positive_values if basis == "outcomes" and data.target else data.flagged_values
    column = (spec.target if basis == "outcomes" else spec.prediction) or ""
    candidates = [column_names.tokens(text) for text in (*values[: len(values) == 1], column)]
    plain = (words[-1] for words in candidates if not {"not", "no", "non"} & set(words))
    return next((word for word in plain if word.endswith("ed") and len(word) > 4 and word != "predicted"), None)
