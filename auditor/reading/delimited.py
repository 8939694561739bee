"""Comma-, semicolon-, tab- and pipe-separated text."""

import codecs
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from statistics import mode
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.csv

from auditor import words
from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import ROWS_SEARCHED, Header, find_header
from auditor.reading.headerless import names_and_start
from auditor.reading.raw import RawTable, encoded_columns, release_memory

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
HEAD_BYTES = 4 * 2**20
_MARKS = SEPARATORS | {" ": "spaces"}  # those count only where nothing else parts the columns


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module has one limit for the whole process."""
    usual = csv.field_size_limit(2 * HEAD_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


@dataclass(frozen=True)
class TextLayout:
    separator: str
    names: list[str]
    rows_above: int  # of the data, with the header
    header_line: int  # the last line above the data
    is_named_by_user: bool
    data_offset: int  # bytes before the first data row

    def notes(self, encoding: str) -> list[str]:
        label = {"ascii": "UTF-8", "utf-8-sig": "UTF-8", "cp1252": "Windows-1252"}.get(
            codecs.lookup(encoding).name, encoding.upper()
        )
        header = f", with the header on line {self.header_line}" if self.rows_above > 1 else ""
        if self.is_named_by_user:
            header = f", with the names in --columns and data from line {self.header_line + 1} on"
        return [f"Read as {label} text, separated by {_MARKS[self.separator]}{header}."]


@long_cells()
def find_layout(head: bytes, wanted: list[str], given: list[str]) -> TextLayout:
    """`head` is the start of the file, in UTF-8. `given` are the user's names for its columns."""
    lines = list(islice(io.StringIO(head.decode(errors="ignore"), newline=""), 20 * ROWS_SEARCHED))
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", head[:10_000])) > len(head[:10_000]) / 50:
        raise InputError("The file is not text, nor in a format that auditor knows. Export it as CSV or Parquet.")
    wanted = [] if given else wanted
    candidates = [found for separator in SEPARATORS if (found := _split(lines, separator, wanted))]
    if not candidates:
        raise InputError("The file is empty. It needs a header row and one row for each case.")
    best = max(candidates, key=lambda split: split.rank)
    if max(map(len, best.rows)) == 1 or not best.header.regular:
        best = _by_spaces(lines, wanted) or best
    limits.check_width(len(best.rows[best.header.row]))
    names, start = names_and_start(best.rows, best.header, wanted, given)
    line = best.last_lines[start - 1] if start else 0
    return TextLayout(best.separator, names, start, line, bool(given), len("".join(lines[:line]).encode()))


class _Split(NamedTuple):
    separator: str
    header: Header
    rows: list[list[str]]
    last_lines: list[int]

    @property
    def rank(self) -> tuple[int, ...]:
        header = self.header
        return header.width > 1, header.names_found, header.regular, -header.row, header.width


def _split(lines: list[str], separator: str, wanted: list[str]) -> _Split | None:
    reader = csv.reader(lines, delimiter=separator)
    read = [(row, reader.line_num) for row in islice(reader, ROWS_SEARCHED)]
    rows, last_lines = [row for row, _ in read], [line for _, line in read]
    return _Split(separator, header, rows, last_lines) if (header := find_header(rows, wanted)) else None


def _by_spaces(lines: list[str], wanted: list[str]) -> _Split | None:
    """None unless they part every line alike."""
    split = _split(lines, " ", wanted)
    widths = [sum(map(bool, row)) for row in split.rows if any(row)] if split else []
    if not split or len(widths) < 3 or mode(widths) < 2 or widths.count(mode(widths)) < 0.9 * len(widths):
        return None
    if any("" in row[:-1] for row in split.rows[split.header.row :]):
        raise InputError(
            "The file's columns are lined up with spaces (fixed width), which cannot be told from spaces inside "
            "values. Save it as CSV."
        )
    return split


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
        release_memory()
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
        except (OSError, EOFError, UnicodeError, zlib.error, zipfile.BadZipFile) as error:
            # Only a stream can be cut short, or change its encoding on the way.
            raise InputError(
                f"The file cannot be read to its end ({error}). Copy it again, or check --encoding."
            ) from None
        except pa.ArrowInvalid as error:
            refuse_malformed(self.open(), self.layout)
            raise InputError(f"The file cannot be read as a table: {words.without_values(str(error))}.") from None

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


def read_delimited(content: bytes, encoding: str, wanted: list[str], given: list[str]) -> RawTable:
    """`content` is UTF-8; `encoding` is what the file had."""
    layout = find_layout(content[:HEAD_BYTES], wanted, given)
    body = pa.py_buffer(content).slice(layout.data_offset)
    if not body.size:
        raise InputError("The file has a header but no rows under it.")
    rows = TextRows(layout, lambda: pa.BufferReader(body))
    columns = encoded_columns(layout.names, rows.read().columns)
    return RawTable(columns, layout.notes(encoding), layout.separator, rows.locate)


def refuse_malformed(file: BinaryIO, layout: TextLayout) -> None:
    """Raise for the first row that has a broken quote, a huge cell or the wrong number of fields."""
    for line, cells in _records(file, layout, strict=True):
        if max(map(len, cells), default=0) > limits.CELL_CHARACTERS:
            raise _too_long(line)
        if swallowed := max((_rows_inside(cell, at, layout) for at, cell in enumerate(cells)), default=0):
            raise InputError(
                f'Line {line} has a quote (") that makes one cell of the next {words.counted(swallowed, "row")}. '
                'Remove it, or put quotes around the value and write the inner one as "".'
            )
        if len(cells) != len(layout.names) and "".join(cells).strip():
            raise InputError(
                f"Line {line} has {words.counted(len(cells), 'field')}, but the header has {len(layout.names)}. "
                f"Put quotes around values that contain {_MARKS[layout.separator]}, or mend or remove the line."
            )


def _too_long(line: int) -> InputError:
    return InputError(
        f"Line {line} has a cell longer than the limit of {limits.CELL_CHARACTERS:,} characters. "
        "Look for an unclosed quote, or drop the column."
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
    text, line = io.TextIOWrapper(file, "utf-8", "replace", newline=""), layout.header_line + 1
    lines = iter(lambda: text.readline(4 * HEAD_BYTES), "")  # a file may be one huge line
    reader = csv.reader(lines, delimiter=layout.separator, strict=strict)
    try:
        with long_cells():
            for cells in reader:
                yield line, cells
                line = layout.header_line + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error) and layout.header_line + reader.line_num == line:
            raise _too_long(line) from None
        raise InputError(
            f'Line {line} has a quote (") that is not closed. Close it, or write a quote inside a value as "".'
        ) from None
