"""Impact ratios: how much of the favourable side each group gets, against the reference."""

import math
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.evidence import Evidence
from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.analyses.groups.standards import judges_error_rates
from auditor.analyses.groups.views import View
from auditor.arrays import Array, ratio_of
from auditor.counting.counts import Counts
from auditor.metrics.estimates import as_estimate
from auditor.metrics.rates import RATES, RateName, Rates, rates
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
        flagged = np.zeros(len(counts), bool) if flagged is None else flagged
        among, counted = (part(counts.outcome, flagged) for part in RATES[name])
        rows, favoured = (grouping.sum(counts.table_rows * cells).round() for cells in (among, among & counted))
        return cls(grouping.names, rows, favoured, rates(counts, name, flagged, grouping.codes, len(grouping.names)))

    def on(self, side: Side) -> "Shares":
        if side == "positive":
            return self
        return replace(
            self, favoured=self.rows - self.favoured, rates=replace(self.rates, values=1 - self.rates.values)
        )


def above_median(counts: Counts) -> Array:
    return counts.flagged_at(ThresholdRule("above_median").threshold(counts.curve()))


def comparisons_in(views: list[View], evidence: Evidence) -> float:
    """Every pair could have given the reference, unless the user named it. Then only one side counts, too."""
    sizes = [(view, sum(not is_unknown(name) for name in view.groups.decisions.names)) for view in views]
    named = evidence.data.spec.reference.keys()
    return max(sum((size - 1) / 2 if set(view.columns) <= named else math.comb(size, 2) for view, size in sizes), 1)


def four_fifths(evidence: Evidence, view: View, level: float) -> list[FourFifths]:
    """`level` is each comparison's chance of a false alarm."""
    spec, model, counts, (decisions, outcomes) = evidence.data.spec, evidence.model, view.counts, view.groups
    is_column = len(view.columns) == 1 and not view.part
    allocates = bool(spec.favourable or (model and spec.supplied and (is_column or not judges_error_rates(evidence))))
    bases: dict[Basis, tuple[Counts, Pooled, Array | None]] = (
        {"outcomes": (counts, outcomes, None)} if counts.labelled.any() else {}
    )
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
    tables = []
    for basis, (rows, grouping, flagged) in bases.items():
        shares = Shares.of(rows, grouping, flagged)
        for side in (spec.favourable,) if spec.favourable else ("positive", "negative"):
            in_detail = bool(spec.favourable) or (allocates and basis != "outcomes")
            if table := _table(evidence, view, basis, side, shares.on(side), ~grouping.withheld, level * in_detail):
                tables.append(_with_smds(table, rows, grouping, spec.score_sign) if basis == "above_median" else table)
    return tables


def _scoring(evidence: Evidence, view: View) -> dict[Basis, tuple[Counts, Pooled, Array | None]]:
    """The median is that of all rows with a score."""
    model = evidence.audited
    assert model.with_scores
    median = ThresholdRule("above_median").threshold(model.with_scores.curve())
    if model.with_scores is model.scored.judged:
        return {"above_median": (view.counts, view.groups.decisions, view.counts.flagged_at(median))}
    if view.in_segment or len(view.columns) > 1:
        return {}
    own = next(shown.decisions for shown in model.with_scores.shown_groups if shown.decisions.attribute == view.name)
    return {"above_median": (model.with_scores, own, model.with_scores.flagged_at(median))}


def _table(
    evidence: Evidence, view: View, basis: Basis, side: Side, shares: Shares, may_show: Array, level: float
) -> FourFifths | None:
    spec, names, values = evidence.data.spec, shares.names, shares.rates.values
    shown = np.flatnonzero(may_show & (shares.rates.effective > 0)).tolist()
    known = [at for at in shown if not is_unknown(names[at])]
    # A tiny group's rate is mostly noise, so it is never the one that all others are measured against.
    sizeable = [at for at in known if shares.rows[at] >= SMALL_SHARE * shares.rows.sum()]
    if len(compared := sizeable if len(sizeable) > 1 else known) < 2:
        return None
    wanted = [spec.reference[column] for column in view.columns if column in spec.reference]
    named = [at for at in known if wanted and names[at] != POOL and _has_parts(names[at], view.columns, spec.reference)]
    own = [at for at in compared if names[at] != POOL]  # a pool is nobody's group, and may hold unknown people
    eligible = (
        [at for at in named if at in compared] or named * (not view.in_segment) or (own if len(own) > 1 else compared)
    )
    reference = max(eligible, key=values.__getitem__)
    if not values[reference]:
        return None
    limit, each = (
        spec.policy.min_ratio,
        intervals.wilson(np.nan_to_num(values), np.maximum(shares.rates.effective, 1e-9)),
    )
    ratios = intervals.ratio(each, each.take(np.full(len(names), reference)))
    under = ratios.value < limit * (1 - 1e-9)

    def impact(at: int) -> Impact:
        plain = Impact(
            group=names[at],
            rows=shares.rows[at],
            favoured=shares.favoured[at],
            rate=as_estimate(each.take(np.array(at))),
        )
        if at == reference or at not in known:
            return plain
        by_chance = fisher(values[at], shares.rates.effective[at], values[reference], shares.rates.effective[reference])
        figures = {
            "ratio": as_estimate(intervals.Interval(*(np.minimum(part[at], _LARGEST_RATIO) for part in ratios))),
            "p_value": by_chance,
            "shortfall": round(max(values[reference] - values[at], 0) * shares.rows[at]),
            "below": bool(under[at] and by_chance < level),
        }
        return plain.model_copy(update=figures)

    impacts = {at: impact(at) for at in shown} if level else {}
    # A small group has the lowest ratio only where noise cannot explain that.
    far_below = [at for at in known if each.high[at] < limit * each.low[reference] or (impacts and impacts[at].below)]
    lowest = min([*compared, *far_below, reference], key=values.__getitem__)
    return FourFifths(
        basis=basis,
        favourable=side,
        reference_group=names[reference],
        ratios={names[at]: ratios.value[at] for at in shown},
        lowest_group=names[lowest],
        lowest_ratio=ratios.value[lowest],
        unknown=sum(rows for name, rows in zip(names, shares.rows, strict=True) if is_unknown(name)),
        limit=None if limit == FOUR_FIFTHS else limit,
        term=_term(evidence, basis, side),
        impacts=list(impacts.values()),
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
