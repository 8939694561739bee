"""Comma-, semicolon-, tab- and pipe-separated text."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import pyarrow as pa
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


@dataclass(frozen=True)
class TextRows:
    """The rows under a header. Read at once or block by block, they pass the same guards."""

    layout: TextLayout
    open: Callable[[], BinaryIO]  # UTF-8, from the first data row

    def read(self) -> pa.Table:
        with self._refusing():
            table = pyarrow.csv.read_csv(self.open(), **self._options(self.layout.names))
        if _breaks_lines(chunk for column in table.columns for chunk in column.chunks):
            refuse_malformed(self.open(), self.layout)
        return table

    def batches(self, names: list[str], guarded: bool) -> Iterator[pa.RecordBatch]:
        """One `guarded` pass over all columns is enough."""
        with self._refusing():
            strictly_read = False
            for batch in pyarrow.csv.open_csv(self.open(), **self._options(names)):
                if guarded and not strictly_read and (strictly_read := _breaks_lines(batch.columns)):
                    refuse_malformed(self.open(), self.layout)
                for name in names if guarded else []:
                    limits.check_cells(name, batch[name])
                yield batch

    def locate(self, position: int) -> str:
        records = _records(self.open(), self.layout, strict=False)
        lines = (line for line, cells in records if len(cells) == len(self.layout.names))
        return f"line {next(islice(lines, position, None))}"

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError) as error:  # only a stream can be cut short, or change its encoding on the way
            raise InputError(
                f"The file cannot be read to its end ({error}). Copy it again, or check --encoding."
            ) from None
        except pa.ArrowInvalid as error:
            refuse_malformed(self.open(), self.layout)
            raise InputError(f"The file cannot be read as a table: {str(error).splitlines()[0][:200]}") from None

    def _options(self, names: list[str]) -> dict[str, object]:
        separator = self.layout.separator

        def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
            return "error" if row.text.replace(separator, "").strip(" \t\r\n\x1a") else "skip"

        return {
            "read_options": pyarrow.csv.ReadOptions(column_names=self.layout.names, block_size=HEAD_BYTES),
            "parse_options": pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=skip_if_blank
            ),
            "convert_options": pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), include_columns=names
            ),
        }


def _breaks_lines(arrays: Iterable[pa.Array]) -> bool:
    """A stray quote swallows the lines after it, and only a strict reading tells that from a real line break."""
    texts = (array.buffers()[2].to_pybytes() for array in arrays if array.buffers()[2])
    return any(b"\n" in text or b"\r" in text for text in texts)


def read_delimited(content: bytes, encoding: str, wanted: list[str]) -> RawTable:
    """`content` is UTF-8; `encoding` is what the file had."""
    layout = find_layout(content[:HEAD_BYTES], wanted)
    body = pa.py_buffer(content).slice(layout.data_offset)
    if not body.size:
        raise InputError("The file has a header but no rows under it.")
    rows = TextRows(layout, lambda: pa.BufferReader(body))
    columns = encoded_columns(layout.names, rows.read().columns)
    return RawTable(columns, layout.notes(encoding), layout.loader(encoding), layout.separator, rows.locate)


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
