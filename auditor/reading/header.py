"""Finding the header among a file's first rows, and matching the user's column names to it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auditor import words
from auditor.errors import InputError

ROWS_SEARCHED = 100
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")


class Header(NamedTuple):
    """A candidate header. The greatest one wins, which also settles the separator or the sheet."""

    names_found: int
    at_top: bool
    regular: bool
    width: int
    row: int


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).strip().strip('"\ufeff').split()).casefold()


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> Header | None:
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        return None
    widths = Counter(len(row) for row, cells in zip(rows, filled, strict=True) if cells)
    usual_width, rows_that_wide = max(widths.items(), key=lambda item: (item[0] > 1, item[1]))
    fullest = max(cells for row, cells in zip(rows, filled, strict=True) if len(row) == usual_width)
    full = [at for at, cells in enumerate(filled) if 2 * cells > fullest]
    top = next(at for at in full if len(rows[at]) == usual_width)
    if _is_banner(rows[top : top + 3]):
        top += 1

    keys = {name_key(name) for name in wanted}
    found = [len(keys & {name_key(cell) for cell in row}) for row in rows]
    row = top
    if max(found):
        naming = [at for at, count in enumerate(found) if count == max(found)]
        row = next((at for at in naming if at in full), naming[0])
        # One short name proves nothing: a column "y" may well hold the value "y".
        if row + 1 in naming and len("".join(keys)) > 4 and row + 2 not in naming:
            row += 1
    return Header(found[row], row <= top, 2 * rows_that_wide > sum(widths.values()), filled[row], row)


def _is_banner(rows: Sequence[Sequence[str]]) -> bool:
    """A row of gaps or repeats, over a row of words, over a row with numbers: the upper of two header rows."""
    if len(rows) < 3:
        return False
    upper, lower, data = ([cell.strip() for cell in row] for row in rows)
    return (
        len(set(filter(None, upper))) < len(set(filter(None, lower))) - 1
        and not any(map(_NUMBER.fullmatch, lower))
        and any(map(_NUMBER.fullmatch, data))
    )


def unique_names(header: Sequence[str]) -> list[str]:
    """Blank names become "column 3" and repeated ones "age (2)"."""
    stated = [cell.strip().strip('"\ufeff') for cell in header]
    reserved, names = set(stated), dict[str, None]()
    for position, name in enumerate(stated, start=1):
        unique = base = name or f"column {position}"
        copy = 1
        while unique in names or (unique != name and unique in reserved):
            copy += 1
            unique = f"{base} ({copy})"
        names[unique] = None
    return list(names)


def match_column(name: str, columns: Sequence[str], option: str) -> str:
    """The file's spelling of a column that the user named."""
    matches = [name] if name in columns else [column for column in columns if name_key(column) == name_key(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{option} {words.quoted(name)} could be {words.names(matches)}. Spell it exactly.")
    hint = words.nearest(name, columns) or f" The columns are {words.names(columns, 12)}."
    if not name.isascii() and not "".join(columns).isascii():
        hint += " If those look garbled, name the file's encoding with --encoding, such as cp1251 or shift_jis."
    raise InputError(f"{option} names {words.quoted(name)}, but the table has no such column.{hint}")
