"""Files whose first row is data, and the names that --columns gives them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from auditor import words
from auditor.errors import InputError
from auditor.reading.column import OPPOSITES, PLACEHOLDERS, is_not_told
from auditor.reading.header import Header, name_key, unique_names

_YES_OR_NO = {*OPPOSITES, *OPPOSITES.values()}
_NUMBER_OR_DATE = re.compile(r"[-+$€£<>≤≥~]{0,2} ?[\d.,]*\d\.?([eE][-+]?\d+|[%+])?|\d+[-/.]\d+[-/.]\d+([ T]\d+:.*)?")


def names_and_start(
    rows: Sequence[Sequence[str]], header: Header, wanted: Sequence[str], given: Sequence[str]
) -> tuple[list[str], int]:
    """The columns' names, and the first row of data. `given` are the user's names, for a file without any."""
    if not given:
        if _holds_data(rows[header.row :], wanted):
            raise InputError(
                f"The file seems to have no header: its first row is like the others. Name its "
                f"{words.counted(len(rows[header.row]), 'column')} in order, as in --columns age,sex,outcome."
            )
        return unique_names(rows[header.row]), header.row + 1
    if not any(cell.strip() for row in rows for cell in row[len(given) :]):  # each line ends in a separator
        given = [*given, *[""] * (len(rows[header.row]) - len(given))]
    if len(given) != len(rows[header.row]):
        raise InputError(
            f"--columns gives {words.counted(len(given), 'name')}, but the rows have "
            f"{words.counted(len(rows[header.row]), 'field')}."
        )
    first = next(at for at, row in enumerate(rows) if len(row) == len(given) and "".join(row).strip())
    scales = [column[0] for column in _filled_columns(rows[header.row :]) if all(map(_is_value, column[1:]))]
    repeated = list(map(name_key, rows[header.row])) == list(map(name_key, given))
    return unique_names(given), header.row + 1 if repeated or 2 * sum(map(_is_value, scales)) < len(scales) else first


def _is_value(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))


def _filled_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Those with a first cell and some under it, without their gaps."""
    columns = zip(*(row for row in rows if len(row) == len(rows[0])), strict=True)
    filled = ([cell.strip() for cell in column if _is_filled(cell)] for column in columns if _is_filled(column[0]))
    return [column for column in filled if len(column) > 1]


def _is_filled(cell: str) -> bool:
    key = cell.strip().lower()
    return key[-1:].isdigit() or (bool(key) and key not in PLACEHOLDERS and not is_not_told(key))


def _holds_data(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> bool:
    """Whether the first row is a case like those under it."""
    numbers, familiar, strange, named, keys = [], 0, 0, 0, set(map(name_key, wanted)) - _YES_OR_NO
    for first, *below in _filled_columns(rows):
        if name_key(first) in map(name_key, wanted) and first not in below:
            return False
        if _is_value(first):
            numbers.append(first)
        elif all(map(_is_value, below)):
            named += 1
        elif 1 < len(set(below)) <= len(below) / 3:  # a tick box holds only its own name
            familiar, strange = familiar + (first in below), strange + (first not in below)
    unlike_names = len(numbers) * (not _is_a_series(numbers, fewest=3 if named else 6))
    if keys & set(map(name_key, rows[0])) and (named or not unlike_names):
        return False
    return familiar + unlike_names > strange + 2 * named


def _is_a_series(cells: list[str], fewest: int) -> bool:
    """Columns can be headed 0, 1, 2, or by years, months or wavelengths."""
    ranks = [(len(cell.partition(".")[0]), cell) for cell in cells]
    if not all(re.fullmatch(r"[\d.-]*\d", cell) for cell in cells) or any(a >= b for a, b in pairwise(ranks)):
        return False
    are_years = len(cells) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    in_a_row = len(cells) > 2 and all(map(str.isdecimal, cells)) and int(cells[-1]) - int(cells[0]) < len(cells)
    return are_years or in_a_row or len(cells) >= fewest
