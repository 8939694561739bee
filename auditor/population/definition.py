"""What makes a row a case: learned once, and applied to all the rows, to a sample or to one block of a stream."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor import words
from auditor.arrays import Array, shared
from auditor.errors import InputError
from auditor.population.calendar import Calendar
from auditor.population.cohort import cohort_of
from auditor.population.data_rows import DataRows
from auditor.population.groups import Bands, GroupRule
from auditor.population.periods import Periods
from auditor.population.population import AUDITED, UNKNOWN, ModelOutput, Population
from auditor.population.target import Target, decision_classes, find_target, has_values, read_decisions
from auditor.reading.raw import RawTable, amounts
from auditor.reading.schema import Schema
from auditor.results.data import Reason

MOST_SPELLED = 500  # values of a group column, past which its bands are fixed at the first look


@dataclass(frozen=True)
class Cuts:
    """Where the columns with too many values to count one by one are cut. A sample is enough to tell."""

    bands: dict[str, Bands]
    periods: Periods | None = None
    calendar: Calendar | None = None

    @classmethod
    def learn(cls, rows: DataRows) -> "Cuts":
        spec = rows.schema.spec
        many = [name for name in spec.dividing_columns if len(rows.table[name].values) > MOST_SPELLED]
        bands = {name: Bands.learn(rows.read(name), spec.bins.get(name)) for name in many}
        banded = {name: found for name, found in bands.items() if found}
        if not spec.time:
            return cls(banded)
        time = rows.read(spec.time, "time")
        return cls(banded, Periods.learn(time, spec), Calendar.learn(time, spec.period))


@dataclass(frozen=True)
class Selection:
    population: Population
    at: Array  # where its entries are in the table
    left_out: dict[Reason, int]
    lost: dict[Reason, Array]  # which of the data rows each reason took


@dataclass(frozen=True)
class Definition:
    schema: Schema
    totals_row: int | None
    target: Target | None  # None where no row has an outcome
    decided: Target | None  # and then, which decisions count as flagged
    decision_classes: dict[str, int]
    groups: list[GroupRule]
    segments: GroupRule | None
    periods: Periods | None

    @classmethod
    def learn(cls, rows: DataRows, cuts: Cuts, totals_row: int | None) -> "Definition":
        """`rows` are all there are, merged or not."""
        spec, groups = rows.schema.spec, []
        if spec.count and not len(rows.everyone or rows):
            raise InputError(f"--count {words.quoted(spec.count)} is zero in every row, so there are no cases.")
        if rows.everyone and not len(rows):
            raise InputError("--exclude leaves no row. A rule says which rows to leave out, not which to keep.")
        for column in map(rows.read, spec.dividing_columns):
            bands = cuts.bands.get(column.name) or Bands.learn(column, spec.bins.get(column.name))
            groups.append(GroupRule.learn(column, bands))
        weight = _sums(rows, {})["weight"]
        target = decided = None
        if spec.target and (not spec.supplied or has_values(rows.raw(spec.target))):
            target = find_target(rows.raw(spec.target), spec.positive, weight, partial(rows.listed, spec.target))
        elif spec.prediction:
            # Which side is favourable means nothing if the flagged one was picked for being the rarer.
            decisions, by_rarity = rows.raw(spec.prediction), not spec.favourable
            listed = partial(rows.listed, spec.prediction)
            decided = find_target(decisions, spec.positive, weight, listed, "column of decisions", by_rarity)
        classes = decided.classes if decided else {}
        if spec.prediction and target:
            classes = decision_classes(rows.raw(spec.prediction), target)
        segments = groups.pop() if spec.by else None
        return cls(rows.schema, totals_row, target, decided, classes, groups, segments, cuts.periods)

    def select(self, table: RawTable) -> Selection:
        return self.apply(cohort_of(table, self.schema, self.totals_row))

    def apply(self, rows: DataRows) -> Selection:
        spec = self.schema.spec
        grouped = list(zip(self.groups, map(rows.read, spec.groups), strict=True))
        outcome = (
            self.target.labels(rows.raw(self.target.name)) if self.target else np.full(len(rows), UNKNOWN, np.int8)
        )
        output = self.output(rows)
        time = rows.strict(spec.time, "time", "--time") if spec.time else None

        nowhere = np.zeros(len(rows), bool)
        lacking: dict[Reason, Array] = {
            "same id": nowhere if rows.table.stands_for is None else rows.table.stands_for[rows.at] == 0,
            "zero weight": row_weights(rows) == 0,
            "no label": outcome == UNKNOWN if self.target else nowhere,
            "no score": nowhere if output.scores is None else np.isnan(output.scores),
            "no prediction": nowhere if output.decisions is None else output.decisions == UNKNOWN,
            "no time": time.missing if time else nowhere,
        }
        # Whatever else a row lacks, it counts in selection rates if it has a decision.
        undecided = (
            lacking["no prediction" if spec.prediction else "no score"] | lacking["zero weight"] | lacking["same id"]
        )
        decided = ~undecided & ~(lacking["no time"] & bool(spec.test_from)) & spec.supplied
        remaining, lost = ~nowhere, {}
        for reason, lacks in lacking.items():
            lost[reason] = remaining & lacks & (bool(self.target) | ~decided)
            remaining &= ~lost[reason]
        outcome = np.where(remaining, outcome, UNKNOWN).astype(np.int8)

        sums = _sums(rows, self._costs(rows, outcome))
        cost, squared_cost = (
            _by_outcome(outcome, *(sums.get(f"{power}{name}", sums[f"{power}weight"]) for name in _COSTS))
            for power in ("", "squared_")
        )
        population = Population(
            positions=rows.table.positions[rows.at],
            outcome=outcome,
            rows=rows.sizes,
            weight=sums["weight"],
            squared_weight=sums["squared_weight"],
            fourth_weight=sums["fourth_weight"],
            cost=cost,
            squared_cost=squared_cost,
            groups=[rule.apply(column) for rule, column in grouped],
            tails=[tails for rule, column in grouped for tails in rule.tails(column)],
            segments=[self.segments.apply(rows.read(str(spec.by)))] if self.segments else [],
            outputs={AUDITED: output} if spec.supplied else {},
            time=time,
            period=self.periods.of(time) if self.periods and time else None,
            clusters=None if rows.table.clusters is None else rows.table.clusters[rows.at],
        )
        left_out: dict[Reason, int] = {"repeats the header": rows.headers, "a row of totals": rows.totals}
        left_out["excluded"] = round(rows.everyone.sizes.sum() - rows.sizes.sum()) if rows.everyone else 0
        left_out |= {reason: round(rows.sizes[where].sum()) for reason, where in lost.items()}
        kept = np.flatnonzero(remaining | decided)
        return Selection(
            population if len(kept) == len(rows) and rows.cases is None else population.take(kept),
            rows.at[kept],
            {reason: count for reason, count in left_out.items() if count},
            lost,
        )

    def output(self, rows: DataRows) -> ModelOutput:
        return ModelOutput(*self._scores(rows), self._decisions(rows))

    def _scores(self, rows: DataRows) -> tuple[Array | None, Array | None]:
        spec, merged = self.schema.spec, rows.table.merged
        if not spec.score:
            return None, None
        scores = rows.strict(spec.score, "number", "--score").numbers
        if not (merged and merged.score_range):
            return spec.score_sign * scores, None
        lowest, highest = (spec.score_sign * end[rows.at] for end in merged.score_range[:: spec.score_sign])
        return lowest, highest

    def _decisions(self, rows: DataRows) -> Array | None:
        if not (name := self.schema.spec.prediction):
            return None
        decisions, unreadable = read_decisions(rows.raw(name), self.decision_classes)
        fix = (
            f"is neither 0, 1 nor a value of {words.quoted(self.target.name if self.target else name)}. Mend it, or "
            "use --score if the column holds scores"
        )
        rows.refuse(name, unreadable, "--prediction", fix)
        return decisions

    def _costs(self, rows: DataRows, outcome: Array) -> dict[str, Array]:
        """A miss is costed only for positive rows, and a false alarm only for the others."""
        spec = self.schema.spec
        given = zip(_COSTS, (spec.cost_fn, spec.cost_fp), ("--cost-fn", "--cost-fp"), (1, 0), strict=True)
        return {
            role: rows.amount(column, option, "is no cost. Give a number", needed=outcome == label)
            for role, column, option, label in given
            if isinstance(column, str) and self.target
        }


_COSTS = ("miss_cost", "alarm_cost")


def _by_outcome(outcome: Array, positive: Array, negative: Array) -> Array:
    if positive is negative and (outcome != UNKNOWN).all():
        return positive
    return np.select([outcome == 1, outcome == 0], [positive, negative])


def row_weights(rows: DataRows) -> Array:
    name = rows.schema.spec.weight
    return rows.amount(name, "--weight", "is no weight. Give a number") if name else np.ones(len(rows))


def _sums(rows: DataRows, costs: dict[str, Array]) -> dict[str, Array]:
    own = amounts(rows.sizes, row_weights(rows), costs)
    if rows.table.merged:
        own = {name: rows.table.merged.amounts[name][rows.at] for name in own}
    return {name: shared(amount, rows.sizes) for name, amount in own.items()}
