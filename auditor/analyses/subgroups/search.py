"""The two questions about a subgroup: is it mispredicted, and is it missed?"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from auditor.analyses import budget
from auditor.analyses.subgroups.conditions import LEAST_SHARE, Splits
from auditor.analyses.subgroups.scan import Rule, scan
from auditor.arrays import Array, total_by_code
from auditor.counting.counts import Counts
from auditor.metrics.expected import LEAST_RATIO, Expected
from auditor.metrics.rates import rates
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.subgroups import Kind, Subgroup

_MOST_REPORTED = 3
_MOST_TESTED = 12  # of a scan's rules
_HOPELESS = -4  # a strength under which no test would confirm a rule
_MOST_OVERLAP = 0.25  # of the smaller
_LEAST_EXCESS = 0.005  # of the rarer class, so that a large table raises nothing on a few rows
_MANY_MISSES = 0.15
_AS_EXPECTED = 1.1


@dataclass(frozen=True)
class Search:
    counts: Counts  # a cell a row
    flagged: Array
    columns: list[Splits]
    shown_groups: list[Array]  # each row's code, in each table of groups that the report shows
    scanned: Array  # the rows that propose rules. All rows test them
    has_scores: bool

    @cached_property
    def expected(self) -> Expected:
        return Expected.by_score(self.counts)

    def mispredicted(self, explained: list[Array]) -> Iterator[Subgroup]:
        """`explained` are groups whose departure is a finding already. Each subgroup that is found joins them."""
        expected = self.expected
        found: list[Array] = []
        for codes in explained:
            expected = expected.given(codes)
        while len(found) < _MOST_REPORTED and (rule := self._most_mispredicted(expected, found)):
            found.append(rule.members)
            expected = expected.given(rule.members)
            yield self._described("mispredicted", rule)

    def _most_mispredicted(self, expected: Expected, earlier: list[Array]) -> Rule | None:
        counts, rows, variance, rate = self.counts, self.scanned, expected.variance, expected.rate
        if expected.correlation:
            rows_each = np.append(total_by_code(counts.cluster_codes, 0, counts.rows), 1)[counts.cluster_codes]
            variance = variance * (1 + expected.correlation * (rows_each - 1))
        residual = counts.weight * expected.residual
        # In units of one event, which is what the scan's exponent is about.
        unit = variance.sum() / max((counts.weight * rate * (1 - rate)).sum(), 1e-300) or 1
        rules = scan(self.columns, rows, residual[rows] / unit, variance[rows] / unit**2)
        least_excess = _LEAST_EXCESS * (counts.weight * expected.is_rare).sum()
        for rule in (rule for rule in rules[:_MOST_TESTED] if rule.strength > _HOPELESS):
            members = rule.members
            if any((members & other).sum() > _MOST_OVERLAP * min(members.sum(), other.sum()) for other in earlier):
                continue
            if abs((residual * members).sum()) < least_excess:
                continue
            now = expected.departures(members, 2)
            is_clear = now.matters[1] and now.by_chance[1] / 2 < budget.SUBGROUPS * rule.share
            if is_clear and self.expected.departures(members, 2).matters[1] and self._may_show(members):
                return self._simplified(rule, expected)
        return None

    def _simplified(self, rule: Rule, expected: Expected) -> Rule:
        """Without a condition that only leaves out rows which depart the same way, or a few people."""
        for single in (rule._replace(parts=(part,)) for part in rule.parts if len(rule.parts) > 1):
            rest = single.members & ~rule.members
            found = expected.departures(np.where(rule.members, 1, 2 * rest), 3)
            own, other = found.observed[1:] - found.expected[1:]
            alike = (
                found.matters[2]
                and own * other > 0
                and abs(other) / found.expected[2] > abs(own) / found.expected[1] / 2
            )
            if (alike or not self.counts.people.are_enough(rest)) and self._may_show(single.members):
                return single
        return rule

    def missed(self, groups: Collection[str]) -> Iterator[Subgroup]:
        """One whose positives are clearly found less than half as often as all are, and whose risk really is low.

        Its rule names none of these `groups`, whose recall has verdicts of its own.
        """
        counts, overall = self.counts, float(rates(self.counts, "recall", self.flagged).values[0])
        columns = [splits for splits in self.columns if splits.conditions[0].column not in groups]
        if not (columns and 0 < overall < 1):
            return
        rows = self.scanned[counts.positive[self.scanned]]
        weight = counts.weight[rows] * counts.weight[rows].sum() / counts.squared_weight[rows].sum()
        rules = scan(columns, rows, weight * (overall - self.flagged[rows]), weight * overall * (1 - overall), 1)
        for rule in (rule for rule in rules[:_MOST_TESTED] if rule.strength > -np.log(budget.SUBGROUPS)):
            trimmed = (self.counts.people.count(splits.members(at) & ~rule.members) for splits, at in rule.parts)
            if not self._may_show(rule.members) or any(0 < people < SMALLEST_SHOWN for people in trimmed):
                continue
            found = self._described("missed", rule)
            is_missed = (
                found.recall and found.recall.high < overall / 2 and (found.share_of_misses or 0) >= _MANY_MISSES
            )
            is_low = LEAST_RATIO * found.outcome_rate.high < counts.positive_rate
            is_expected = found.expected_rate is None or found.outcome_rate.low < _AS_EXPECTED * found.expected_rate
            if is_missed and is_low and is_expected:
                yield found
                return

    def _may_show(self, members: Array) -> bool:
        """It is no trifle, and nothing about too few people follows from it and a table of groups."""
        people = self.counts.people
        if members.mean() < LEAST_SHARE or min(map(people.count, (members, ~members))) < SMALLEST_SHOWN:
            return False
        for codes in self.shown_groups:
            mostly_in = 2 * np.bincount(codes, members) > np.bincount(codes)
            if 0 < people.count(members != mostly_in[codes]) < SMALLEST_SHOWN:
                return False
        return True

    def _described(self, kind: Kind, rule: Rule) -> Subgroup:
        counts, members = self.counts, rule.members
        inside = members.astype(np.intp)
        missed = counts.positives * ~self.flagged
        expected = self.expected.as_outcome_rate(self.expected.departures(members, 2).expected[1])
        outcome_rate = rates(counts, "outcome", group=inside, groups=2).estimate(1)
        assert outcome_rate
        return Subgroup(
            kind=kind,
            conditions=[splits.conditions[at] for splits, at in rule.parts],
            rows=round(counts.rows[members].sum()),
            share=counts.weight[members].sum() / counts.weight.sum(),
            positives=round(counts.rows[members & counts.positive].sum()),
            outcome_rate=outcome_rate,
            expected_rate=expected if self.has_scores else None,
            recall=rates(counts, "recall", self.flagged, inside, 2).estimate(1),
            share_of_misses=missed[members].sum() / missed.sum() if missed.any() else None,
        )
