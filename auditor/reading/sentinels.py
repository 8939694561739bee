"""Numbers that stand for "no value", such as 999 or -1."""

from auditor.arrays import Array

_SENTINELS = {sign * nines for sign in (1, -1) for nines in (99, 999, 9_999, 99_999, 999_999, 9_999_999)} | {-1, -9}


def find_sentinels(values: Array, counts: Array) -> list[int]:
    """Their positions among a column's sorted values: at one end, and apart from the rest."""
    if len(values) < 4:
        return []
    found = []
    for end, inner, other in ((0, 1, -1), (len(values) - 1, -2, 0)):
        if values[end] in _SENTINELS and counts[end] >= 3:
            apart = abs(values[end] - values[inner]) > abs(values[inner] - values[other]) / 2
            if apart or (end == 0 and values[0] < 0 <= values[1]):
                found.append(end)
    return found
