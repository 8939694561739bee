"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from functools import reduce
from itertools import groupby, islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from auditor import words
from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import ROWS_SEARCHED, Header, find_header, name_key
from auditor.reading.headerless import names_and_start
from auditor.reading.raw import RawColumn, RawTable

_MOST_EMPTY_CELLS = 5_000_000


def read_workbook(content: bytes, sheet: str | None, wanted: list[str], given: list[str]) -> RawTable:
    wanted = [] if given else wanted
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
        names = [name for name in book.sheet_names if name_key(name) == name_key(sheet)] if sheet else visible
        is_ods = b"opendocument" in content[:200]  # whose merged cells the library cannot list
        if _is_sparse(content):
            sheets = _sparse_sheets(content, names)
        else:
            sheets = {name: _rows(book.get_sheet_by_name(name, load_merged_cells=not is_ods), is_ods) for name in names}
    except CalamineError as error:
        raise InputError(f"The workbook cannot be opened ({error}). Save it again, without a password.") from None
    if not sheets:
        raise InputError(
            f"--sheet names {words.quoted(sheet or '')}, but the sheets are {words.names(book.sheet_names, 12)}."
        )

    headers = {name: header for name, rows in sheets.items() if (header := find_header(_top(rows), wanted))}
    name = _choose_sheet(headers, {name: len(rows) for name, rows in sheets.items()})
    limits.check_width(len(sheets[name][0]))
    titles, start = names_and_start(_top(sheets[name]), headers[name], wanted, given)
    cells = list(zip(*sheets[name][start:], strict=True)) or [()] * len(titles)
    top = f"the names in --columns and data from row {start + 1} on" if given else f"the header in row {start}"
    return RawTable(
        list(map(_cells, titles, cells)),
        [f"Read from the sheet {words.quoted(name)}, with {top}."],
        locate=lambda row: f"row {row + start + 1} of the sheet {words.quoted(name)}",
    )


def _top(rows: list[list[Any]]) -> list[list[str]]:
    return [list(map(_text, row)) for row in rows[:ROWS_SEARCHED]]


def _is_sparse(content: bytes) -> bool:
    """Whether an xlsx sheet spans far more cells than it holds. calamine would keep room for every one."""
    if not content.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for part in (part for part in archive.infolist() if part.filename.startswith("xl/worksheets/")):
            if corner := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(part).read(4_096)):
                columns = reduce(lambda number, letter: 26 * number + letter - ord("@"), corner[1], 0)
                if columns * int(corner[2]) > max(part.file_size, _MOST_EMPTY_CELLS):
                    return True
    return False


def _sparse_sheets(content: bytes, names: list[str]) -> dict[str, list[list[Any]]]:
    """Without the columns that hold nothing, and with long runs of empty rows cut short."""
    import openpyxl

    book, sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True), {}
    for sheet in (sheet for sheet in book.worksheets if sheet.title in names):
        sheet.reset_dimensions()
        cells = ({at: cell for at, cell in enumerate(row) if cell is not None} for row in sheet.values)
        rows = [row for filled, run in groupby(cells, bool) for row in islice(run, None if filled else ROWS_SEARCHED)]
        used = sorted({at for row in rows for at in row})
        sheets[sheet.title] = [[row.get(at, "") for at in used] for row in rows]
    return sheets


def _rows(sheet: CalamineSheet, is_ods: bool) -> list[list[Any]]:
    """A cell that is merged down several rows is the value of each."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _choose_sheet(headers: dict[str, Header], lengths: dict[str, int]) -> str:
    if not headers:
        raise InputError("The workbook is empty. It needs a header row and one row for each case.")
    fit = {name: (header.names_found, header.at_top) for name, header in headers.items()}
    fitting = [name for name in headers if fit[name] == max(fit.values())]
    sizes = {name: lengths[name] * headers[name].width for name in fitting}
    tables = [name for name in fitting if 10 * sizes[name] >= max(sizes.values())]
    if len(tables) > 1:
        raise InputError(f"The sheets {words.names(tables)} could each be the data. Choose one with --sheet.")
    return tables[0]


def _cells(name: str, values: tuple[object, ...]) -> RawColumn:
    if all(type(value) in (int, float) or value == "" for value in values):
        return RawColumn.of(name, pa.array([None if value == "" else value for value in values], pa.float64()))
    return RawColumn.of(name, pa.array(list(map(_text, values)), pa.string()))


def _text(value: object) -> str:
    return words.exact(value) if isinstance(value, float) else str(value)
