"""Spreadsheets: xlsx, xls and ods."""

import io
from itertools import zip_longest
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from auditor import words
from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import ROWS_SEARCHED, Header, find_header, name_key, unique_names
from auditor.reading.raw import RawColumn, RawTable


def read_workbook(content: bytes, sheet: str | None, wanted: list[str]) -> RawTable:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
        names = [name for name in book.sheet_names if name_key(name) == name_key(sheet)] if sheet else visible
        is_ods = b"opendocument" in content[:200]  # whose merged cells the library cannot list
        sheets = {name: _rows(book.get_sheet_by_name(name, load_merged_cells=not is_ods), is_ods) for name in names}
    except CalamineError as error:
        raise InputError(f"The workbook cannot be opened ({error}). Save it again, without a password.") from None
    if not sheets:
        raise InputError(
            f"--sheet names {words.quoted(sheet or '')}, but the sheets are {words.names(book.sheet_names, 12)}."
        )

    headers = {
        name: header
        for name, rows in sheets.items()
        if (header := find_header([list(map(_text, row)) for row in rows[:ROWS_SEARCHED]], wanted))
    }
    name = _choose_sheet(headers, {name: len(rows) for name, rows in sheets.items()})
    at = headers[name].row
    limits.check_width(len(sheets[name][at]))
    columns = [
        _cells(title, values[1:])
        for title, values in zip(
            unique_names([_text(cell) for cell in sheets[name][at]]),
            zip_longest(*sheets[name][at:], fillvalue=""),
            strict=False,
        )
    ]
    return RawTable(
        columns,
        [f"Read from the sheet {words.quoted(name)}, with the header in row {at + 1}."],
        f"pd.read_excel({{path}}, sheet_name={name!r}, skiprows={at}, dtype=str, keep_default_na=False, "
        "engine='calamine')",
        locate=lambda row: f"row {row + at + 2} of the sheet {words.quoted(name)}",
    )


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
