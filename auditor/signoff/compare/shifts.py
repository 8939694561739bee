"""Whether a figure moved beyond noise."""

from dataclasses import dataclass

import numpy as np
from pydantic import JsonValue

from auditor.metrics.estimates import as_estimate
from auditor.results import Result
from auditor.results.basics import Estimate
from auditor.results.followups import Reading
from auditor.signoff.provenance import recorded_options
from auditor.spec import Spec
from auditor.stats import intervals

# The chance of a false regression is at most this: each family of tests spends half of it on the bad side.
LEVEL = 0.02
_Z = intervals.z_for(0.95)


@dataclass(frozen=True)
class Shift:
    """Two estimates of one figure, from independent rows."""

    old: Estimate
    new: Estimate
    is_rate: bool = True

    @property
    def values(self) -> tuple[float, float]:
        return self.old.value, self.new.value

    def direction(self, level: float) -> int:
        """+1 or -1 where the new figure is higher or lower beyond noise, else 0."""
        if self.is_rate:
            old, new = (
                intervals.wilson_with_exact_ends(np.array(e.value), np.array(rows_behind(e)), 1 - level)
                for e in (self.old, self.new)
            )
        else:
            stretch = intervals.z_for(1 - level) / _Z
            old, new = (
                intervals.Interval(*(e.value + stretch * (np.array([e.value, e.low, e.high]) - e.value)))
                for e in (self.old, self.new)
            )
        change = intervals.difference(new, old)
        return int(change.low > 0) - int(change.high < 0)

    def in_log_odds(self) -> tuple[float, float]:
        """The change and its variance, on the scale where moving a threshold moves all groups about alike."""
        cells = np.array(
            [[e.value * n + 0.5, (1 - e.value) * n + 0.5] for e in (self.old, self.new) for n in [rows_behind(e)]]
        )
        old, new = np.log(cells[:, 0] / cells[:, 1])
        return float(new - old), float((1 / cells).sum())


def rows_behind(rate: Estimate) -> float:
    """The effective number of rows, recovered from a Wilson interval."""
    value, low, high = (
        (rate.value, rate.low, rate.high) if rate.value >= 0.5 else (1 - rate.value, 1 - rate.high, 1 - rate.low)
    )
    return _Z**2 / max(value**2 / (low * high) - 1, 1e-15)


def aim(result: Result) -> list[object]:
    return [
        result.provenance.options.get(name)
        for name in ("cost_fn", "cost_fp", "threshold", "target_recall", "capacity", "best_f1")
    ]


def reading_of(direction: int, good: int) -> Reading:
    """`good` is the direction that is better, or 0 if neither is."""
    return "noise" if not direction else "changed" if not good else "better" if direction == good else "worse"


def share_shift(old: Result, new: Result, shares: tuple[float, float]) -> Shift:
    """For a share of each audit's rows."""
    pairs = zip(shares, (old, new), strict=True)
    before, after = (as_estimate(intervals.wilson(share, _effective_rows(result))) for share, result in pairs)
    return Shift(before, after)


def _effective_rows(result: Result) -> float:
    weighting = result.data.weighting
    return weighting.effective_rows if weighting else result.data.rows_audited


def asked(result: Result) -> dict[str, JsonValue]:
    """The options. One that did not exist when the report was written had its default."""
    return recorded_options(Spec()) | result.provenance.options


def positive_rates(old: Result, new: Result) -> Shift | None:
    if not (old.imbalance and new.imbalance):
        return None
    return share_shift(old, new, (old.imbalance.positive_rate, new.imbalance.positive_rate))
