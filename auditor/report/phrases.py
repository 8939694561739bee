"""Figures as they read in the report and on the terminal."""

import math

from auditor.results.basics import FOUR_FIFTHS, METRIC_NAMES, Metric
from auditor.results.data import CheckedRule
from auditor.results.groups import FourFifths
from auditor.results.stability import HIGH_PSI, NOTED_PSI
from auditor.results.subgroups import Condition, Subgroup
from auditor.words import UNDEFINED, count, listing, quoted, short


def percent(share: float | None, decimals: int | None = None) -> str:
    """Whole percent, with more digits near the ends so that only none reads 0% and only all reads 100%."""
    if share is None:
        return UNDEFINED
    edge = 100 * min(abs(share), abs(1 - share))
    if edge < 1e-9:
        return f"{100 * share:.0f}%"
    if decimals is None:
        decimals = 1 if abs(share) < 0.0995 else 0
    if edge < 0.95:
        decimals = max(decimals, -math.floor(math.log10(float(f"{edge:.1g}"))))
    return f"{100 * share:.{decimals}f}%"


def change(share: float) -> str:
    """A relative change, with its sign."""
    text = f"{share:+.{1 if abs(share) < 0.0995 else 0}%}".replace("-", "−")
    return "±0%" if text[1:] == "0.0%" else text


def in_points(difference: float | None, limit: float | None = None) -> str:
    """A difference that would round to the limit that it is held against keeps a decimal."""
    if difference is None:
        return UNDEFINED
    value = 100 * difference
    whole = abs(value) >= 9.95 and round(value) != round(100 * (limit or 0))
    text = f"{value:.0f}" if whole else f"{value:.1f}".removesuffix(".0")
    return "0" if text == "-0" else text.replace("-", "−")


def points(difference: float | None, limit: float | None = None) -> str:
    figure = in_points(difference, limit)
    return f"{figure} point" if figure == "1" else f"{figure} points"


def gap(value: float | None, low: float | None, high: float | None, tolerance: float | None) -> str:
    return f"a gap of {points(value, tolerance)} (95% interval {in_points(low, tolerance)} to {in_points(high)})"


def figure(value: float | None, decimals: int = 2) -> str:
    """Fixed decimals, with more for a small value that would otherwise lose its digits."""
    if value is None:
        return UNDEFINED
    if 1e-9 < abs(value) < 0.1:
        decimals = max(decimals, 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}".replace("-", "−")


def thousandths(value: float, signed: bool = False) -> str:
    """A bound keeps its side of zero."""
    decimals = 4 if 5e-5 <= abs(value) < 5e-4 else 3
    return f"{round(value, decimals) + 0.0:{'+' * signed}.{decimals}f}".replace("-", "−")


def psi(value: float | None) -> str:
    """One that is under a limit never reads as the limit."""
    if value is None:
        return UNDEFINED
    return next((impact_ratio(value, limit) for limit in (NOTED_PSI, HIGH_PSI) if value < limit), f"{value:.2f}")


def gap_name(attribute: str, metric: Metric, is_ratio: bool) -> str:
    return f"{'gap in the impact ratio' if is_ratio else METRIC_NAMES[metric] + ' gap'} by {short(attribute)}"


def gap_as_stated(gap: float, is_ratio: bool) -> str:
    """The figure that a reader knows: the ratio itself, or the points."""
    return impact_ratio(1 - gap) if is_ratio else in_points(gap)


def gap_change(change: float, is_ratio: bool, signed: bool = False) -> str:
    """A bound that is not zero never reads as zero."""
    text = f"{change:.2f}".replace("-", "−") if is_ratio else in_points(change)
    if not text.strip("−0."):
        text = f"{change * (1 if is_ratio else 100):.1g}".replace("-", "−") if abs(change) > 1e-4 else "0"
    return "+" * (signed and change > 0 and text != "0") + text


def baseline(periods: list[str]) -> str:
    """What a shift is from."""
    ends = [name for period in periods for name in period.split(" to ")]
    return " to ".join(dict.fromkeys((ends[0], ends[-1]))) if ends else "the training rows"


def amount(value: float | None, currency: str = "") -> str:
    if value is None:
        return UNDEFINED
    size = abs(value)
    if size >= 1e15:
        text = f"{size:.3g}"
    else:
        text = count(size) if size >= 100 or size == round(size) else figure(size)
    sign = "−" if value < 0 else ""
    return f"{sign}{text} {currency}" if currency[-1:].isalpha() else f"{sign}{currency}{text}"


def rounded(value: float, symbol: str) -> str:
    """Three digits are all that a cost's interval supports."""
    size, suffix = next(((size, suffix) for size, suffix in ((1e9, "bn"), (1e6, "m")) if size <= value < 1e15), (1, ""))
    figure = float(f"{value / size:.3g}")
    if not suffix:
        return amount(round(figure) if figure >= 10 else figure, symbol)
    digits = f"{figure:,.{2 if figure < 10 else 1 if figure < 100 else 0}f}{suffix}"
    return f"{digits} {symbol}" if symbol[-1:].isalpha() else f"{symbol}{digits}"


def ratio(value: float) -> str:
    if value < 1:
        return "1:" + ratio(1 / value).removesuffix(":1") if value else "0:1"
    return f"{value:,.0f}:1" if value >= 19.95 else f"{value:.1f}".removesuffix(".0") + ":1"


def dearer(ratio_of_costs: float) -> str:
    """A miss against a false alarm, in words."""
    more, less = ("a miss", "a false alarm")[:: 1 if ratio_of_costs >= 1 else -1]
    times = ratio(max(ratio_of_costs, 1 / ratio_of_costs)).removesuffix(":1")
    return f"{more} costs {'' if times == '1' else f'{times} times '}as much as {less}"


SIDES = {"positive": "flagged", "negative": "not flagged"}


def impact_ratio(value: float, limit: float = FOUR_FIFTHS) -> str:
    """One that is under the limit never reads as the limit."""
    return f"{math.floor(value * 1_000) / 1_000:.3f}" if limit - 0.005 <= value < limit - 1e-9 else f"{value:.2f}"


def limit_of(table: FourFifths) -> str:
    return f"the limit of {table.limit:g}" if table.limit else "four-fifths"


def favoured(table: FourFifths, side_is_named: bool) -> str:
    """Completes "They are"."""
    if table.basis == "above_median":
        return "in the better half" if side_is_named else SIDES[table.favourable]
    if table.basis == "outcomes":
        return table.term or table.favourable
    named = "selected" if table.favourable == "positive" else "approved"
    return table.term or (named if side_is_named else SIDES[table.favourable])


def p_value(chance: float | None) -> str:
    return UNDEFINED if chance is None else "<0.001" if chance < 0.001 else f"{chance:.{3 if chance < 0.1 else 2}f}"


def more_rows(growth: float | None) -> str:
    """What would settle an inconclusive figure."""
    if growth is None:
        return "It lies too near the limit to say how many rows would settle it."
    times = f"{math.ceil(10 * growth) / 10:g}" if growth < 3 else f"{growth:.0f}"
    return f"If it holds, about {times} times as many rows would settle it."


def rule(subgroup: Subgroup) -> str:
    return " and ".join(map(_condition, subgroup.conditions))


def _condition(condition: Condition) -> str:
    value = condition.value or ""
    number = value.replace("-", "−")
    state = {
        "=": quoted(value),
        "!=": f"not {quoted(value)}",
        "<": f"under {number}",
        ">=": f"{number} or more",
        "missing": "missing",
        "present": "filled in",
    }[condition.relation]
    return f"{short(condition.column)} is {state}"


def expectation(rule: CheckedRule) -> str:
    """Completes "It should be"."""
    if isinstance(rule.limit, list):
        return "one of " + listing(map(quoted, rule.limit), 6, "or")
    if isinstance(rule.limit, float):
        return f"missing in at most {100 * rule.limit:g}% of rows" if rule.limit else "never missing"
    after = f"at or after {quoted(str(rule.limit))}"
    return {"min": f"at least {rule.limit}", "max": f"at most {rule.limit}", "not_before": after}.get(
        rule.rule, "unique"
    )


def breach(rule: CheckedRule) -> str:
    rows, one = (
        f"{count(rule.breaking)} of {count(rule.rows)} rows ({percent(rule.breaking / rule.rows)})",
        rule.breaking == 1,
    )
    if rule.rule == "unique":
        return f"{rows} {'repeats' if one else 'repeat'} another"
    return f"{rows} {'is' if one else 'are'} {'missing' if rule.rule == 'max_missing' else 'not'}"


def on_a_scale(value: float | str | None) -> str:
    """A column's own number, to three digits or more; or its date. A year gets no comma."""
    if value is None or isinstance(value, str):
        return value or UNDEFINED
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3g}".replace("-", "−")
    text = count(value) if abs(value) >= 10_000 else f"{value:.{3 + (abs(value) >= 100) + (abs(value) >= 9_999)}g}"
    return text.replace("-", "−")
