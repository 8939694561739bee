"""Comma-, semicolon-, tab- and pipe-separated text."""

import codecs
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from auditor import words
from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import ROWS_SEARCHED, find_header, unique_names
from auditor.reading.raw import RawTable, encoded_columns

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
HEAD_BYTES = 4 * 2**20
# Length is checked per cell later, with a message that names the column.
csv.field_size_limit(max(csv.field_size_limit(), 2**30))


@dataclass(frozen=True)
class TextLayout:
    separator: str
    names: list[str]
    rows_above: int
    header_line: int
    data_offset: int  # bytes before the first data row

    def notes(self, encoding: str) -> list[str]:
        label = {"ascii": "UTF-8", "utf-8-sig": "UTF-8", "cp1252": "Windows-1252"}.get(
            codecs.lookup(encoding).name, encoding.upper()
        )
        header = f", with the header on line {self.header_line}" if self.rows_above else ""
        return [f"Read as {label} text, separated by {SEPARATORS[self.separator]}{header}."]

    def loader(self, encoding: str) -> str:
        options = {
            "sep": (self.separator, ","),
            "skiprows": (self.rows_above, 0),
            "encoding": (encoding.replace("ascii", "utf-8"), "utf-8"),
        }
        stated = "".join(f", {name}={value!r}" for name, (value, usual) in options.items() if value != usual)
        return f"pd.read_csv({{path}}{stated}, dtype=str, keep_default_na=False)"


def find_layout(head: bytes, wanted: list[str]) -> TextLayout:
    """`head` is the start of the file, in UTF-8."""
    lines = list(islice(io.StringIO(head.decode(errors="ignore"), newline=""), 20 * ROWS_SEARCHED))
    candidates = []
    for separator in SEPARATORS:
        reader = csv.reader(lines, delimiter=separator)
        rows = [(row, reader.line_num) for row in islice(reader, ROWS_SEARCHED)]
        if header := find_header([row for row, _ in rows], wanted):
            rank = (header.width > 1, header.names_found, header.regular, -header.row, header.width)
            candidates.append((rank, separator, header.row, *rows[header.row]))
    if not candidates:
        raise InputError("The file is empty. It needs a header row and one row for each case.")
    _, separator, row, cells, line = max(candidates, key=lambda candidate: candidate[0])
    limits.check_width(len(cells))
    return TextLayout(separator, unique_names(cells), row, line, len("".join(lines[:line]).encode()))


def read_delimited(content: bytes, encoding: str, wanted: list[str]) -> RawTable:
    """`content` is UTF-8; `encoding` is what the file had."""
    layout = find_layout(content[:HEAD_BYTES], wanted)
    body = pa.py_buffer(content).slice(layout.data_offset)
    if not body.size:
        raise InputError("The file has a header but no rows under it.")
    try:
        table = pyarrow.csv.read_csv(pa.BufferReader(body), **arrow_options(layout))
    except pa.ArrowInvalid as error:
        refuse_malformed(pa.BufferReader(body), layout)
        raise InputError(f"The file cannot be read as a table: {str(error).splitlines()[0][:200]}") from None
    arrays = table.columns
    del table
    columns = encoded_columns(layout.names, arrays)
    # A stray quote swallows the lines after it, and only a strict reading tells that from a real line break.
    if b'"' in content and any(pc.any(pc.match_substring_regex(c.values, "[\r\n]")).as_py() for c in columns):
        refuse_malformed(pa.BufferReader(body), layout)

    def locate(row: int) -> str:
        rows = (
            line for line, cells in _records(pa.BufferReader(body), layout, strict=False) if len(cells) == len(columns)
        )
        return f"line {next(islice(rows, row, None))}"

    return RawTable(columns, layout.notes(encoding), layout.loader(encoding), layout.separator, locate)


def arrow_options(layout: TextLayout) -> dict[str, object]:
    def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
        return "error" if row.text.replace(layout.separator, "").strip(" \t\r\n\x1a") else "skip"

    return {
        "read_options": pyarrow.csv.ReadOptions(column_names=layout.names, block_size=HEAD_BYTES),
        "parse_options": pyarrow.csv.ParseOptions(
            delimiter=layout.separator, newlines_in_values=True, invalid_row_handler=skip_if_blank
        ),
        "convert_options": pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(layout.names, pa.string())),
    }


def refuse_malformed(file: BinaryIO, layout: TextLayout) -> None:
    """Raise for the first row that has a broken quote, a huge cell or the wrong number of fields."""
    for line, cells in _records(file, layout, strict=True):
        if max(map(len, cells), default=0) > limits.CELL_CHARACTERS:
            raise InputError(
                f"Line {line} has a cell longer than the limit of {limits.CELL_CHARACTERS:,} characters. "
                "Look for an unclosed quote, or drop the column."
            )
        if swallowed := max((_rows_inside(cell, at, layout) for at, cell in enumerate(cells)), default=0):
            raise InputError(
                f'Line {line} has a quote (") that makes one cell of the next {words.counted(swallowed, "row")}. '
                'Remove it, or put quotes around the value and write the inner one as "".'
            )
        if len(cells) != len(layout.names) and "".join(cells).strip():
            raise InputError(
                f"Line {line} has {words.counted(len(cells), 'field')}, but the header has {len(layout.names)}. "
                f"Put quotes around values that contain {SEPARATORS[layout.separator]}, or mend or remove the line."
            )


def _rows_inside(cell: str, position: int, layout: TextLayout) -> int:
    """Two stray quotes can pair up into a valid cell, but its lines then have exactly the fields of rows."""
    if "\n" not in cell or cell.count(f"{layout.separator} ") == cell.count(layout.separator):  # as in prose
        return 0
    between = len(layout.names) - 1
    found = [line.count(layout.separator) for line in cell.split("\n")]
    whole_rows = found[0] == between - position and found[-1] == position and set(found[1:-1]) <= {between, 0}
    return len(found) - 1 if whole_rows and sum(found) >= 3 else 0


def _records(file: BinaryIO, layout: TextLayout, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each data row, with the line on which it starts. `file` stands at the first one."""
    reader = csv.reader(
        io.TextIOWrapper(file, "utf-8", "replace", newline=""), delimiter=layout.separator, strict=strict
    )
    line = layout.header_line + 1
    try:
        for cells in reader:
            yield line, cells
            line = layout.header_line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'Line {line} has a quote (") that is not closed. Close it, or write a quote inside a value as "".'
        ) from None
