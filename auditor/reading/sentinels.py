"""Numbers and dates that stand for "no value", such as 999, -1 or 1900-01-01."""

from itertools import product

from auditor.arrays import Array

_USUAL = {sign * (10**digits - less) for sign in (1, -1) for digits in range(2, 10) for less in (1, 2, 3)}
_USUAL |= {-1, -2, -3, -7, -8, -9}
# How many values at the low end and at the high end to try, most first: 999 may have 997 and 998 beside it.
_ENDS = sorted(product(range(5), repeat=2), key=sum, reverse=True)
_HEAP = 10  # rows


def find_sentinels(values: Array, counts: Array) -> list[int]:
    """Their positions among a column's sorted values: repeated, at an end, and apart from the rest."""
    if len(values) < 4 or max(counts[0], counts[-1]) < 3:
        return []
    for lows, highs in _ENDS:
        rest = values[lows : max(len(values) - highs, 0)]
        chosen = [*range(lows), *range(len(values) - highs, len(values))]
        if len(rest) >= 3 and all(_stands_in(values[at], counts[at], rest) for at in chosen):
            return chosen
    return []


def _stands_in(value: float, rows: float, rest: Array) -> bool:
    if rows < 3:
        return False
    gap, width = max(rest[0] / 2 - value / 2, value / 2 - rest[-1] / 2), rest[-1] / 2 - rest[0] / 2
    if value in _USUAL:
        # A scale such as -3 to 3 is as wide on both sides of zero.
        return bool(gap > width / 2 + 0.5 or (value < 0 <= rest[0] and rest[-1] > -2 * value))
    if value in (8, 9) and rest[0] >= 0 and rest[-1] <= 5:  # "no answer" after a short scale
        return bool(rows >= _HEAP and (rest % 1 == 0).all())
    return bool(rows >= _HEAP and len(rest) > 12 and gap > (width / 4 if value == 0 else width))
